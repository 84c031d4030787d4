// SPDX-License-Identifier: MIT
/* The command stream of one dispatch, in the order that Loongson's runtime sends it. */
#include <errno.h>
#include <string.h>

#include <loonggpu-builders/dispatch.h>
#include <loonggpu-encode/dispatch.h>
#include <loonggpu-encode/field.h>

#define LOW(address)	((uint32_t)(address))
#define HIGH(address)	((uint32_t)((address) >> 32))
#define SET(first, count) \
	(LGPU_MCS_SET_LAUNCH | LGPU_FIELD_PREP(LGPU_SET_LAUNCH_FIRST, first) | \
	 LGPU_FIELD_PREP(LGPU_SET_LAUNCH_COUNT, count))
#define PRESET(sgpr, count) SET(LGPU_LAUNCH_SGPR0 + (sgpr), count)

#define AXES		3
#define KEEP_DENORMALS	(LGPU_RSRC1_DENORMALS32 | LGPU_RSRC1_DENORMALS64)

static uint32_t units(uint32_t amount, uint32_t unit)
{
	return (amount + unit - 1) / unit;
}

/* 0 if the grid is not valid. */
static uint32_t group_items(const struct lgpu_grid *grid)
{
	uint32_t items = 1;

	for (int axis = 0; axis < AXES; axis++) {
		uint32_t local = grid->local[axis], global = grid->global[axis];

		if (!local || local > LGPU_MAX_GROUP_ITEMS / items || global % local ||
		    global / local > LGPU_MAX_GROUPS)
			return 0;
		items *= local;
	}
	return items;
}

static void write_descriptor(const struct lgpu_dispatch *dispatch, uint32_t items,
			     uint32_t *descriptor)
{
	const struct lgpu_resources *resources = &dispatch->resources;
	const struct lgpu_grid *grid = &dispatch->grid;
	const uint32_t words[LGPU_DESCRIPTOR_DWORDS] = {
		[LGPU_KERNEL_FLAGS] = LGPU_KERNEL_USUAL_FLAGS,
		[LGPU_KERNEL_LOCAL_XY] = grid->local[0] | grid->local[1] << 16,
		[LGPU_KERNEL_LOCAL_Z] = grid->local[2],
		[LGPU_KERNEL_GLOBAL] = grid->global[0], grid->global[1], grid->global[2],
		[LGPU_KERNEL_SHARED_BYTES] = resources->shared_bytes,
		[LGPU_KERNEL_ENTRY] = LOW(dispatch->code), HIGH(dispatch->code),
		[LGPU_KERNEL_ARGUMENTS] = LOW(dispatch->arguments), HIGH(dispatch->arguments),
		[LGPU_KERNEL_RSRC0] =
			LGPU_FIELD_PREP(LGPU_RSRC0_VGPRS, units(resources->vgprs, LGPU_VGPR_UNIT)) |
			LGPU_FIELD_PREP(LGPU_RSRC0_SGPRS, units(resources->sgprs, LGPU_SGPR_UNIT)) |
			LGPU_FIELD_PREP(LGPU_RSRC0_SHARED,
					units(resources->shared_bytes, LGPU_SHARED_UNIT)),
		[LGPU_KERNEL_RSRC1] =
			LGPU_FIELD_PREP(LGPU_RSRC1_PRESET_SGPRS, LGPU_PRESET_SGPRS - AXES) |
			LGPU_FIELD_PREP(LGPU_RSRC1_GROUP_IDS, AXES) |
			LGPU_FIELD_PREP(LGPU_RSRC1_LOCAL_IDS, LGPU_PRESET_VGPRS - 1) |
			(resources->flags & LGPU_KERNEL_FLUSH_DENORMALS ? 0 : KEEP_DENORMALS) |
			LGPU_FIELD_PREP(LGPU_RSRC1_WAVES, units(items, LGPU_WAVE_LANES)),
	};

	memcpy(descriptor, words, sizeof(words));
}

static void write_stream(const struct lgpu_dispatch *dispatch, const uint32_t *descriptor,
			 uint32_t *stream)
{
	const uint32_t *global = dispatch->grid.global, *local = dispatch->grid.local;
	const uint32_t words[LGPU_DISPATCH_DWORDS] = {
		SET(LGPU_LAUNCH_LOCAL_SIZE, 3),
		LGPU_FIELD_PREP(LGPU_LOCAL_SIZE(0), local[0] - 1) |
		LGPU_FIELD_PREP(LGPU_LOCAL_SIZE(1), local[1] - 1) |
		LGPU_FIELD_PREP(LGPU_LOCAL_SIZE(2), local[2] - 1),
		LGPU_SHARED_APERTURE, LGPU_SCRATCH_APERTURE,
		SET(LGPU_LAUNCH_ENTRY_LO, 4), LOW(dispatch->code), HIGH(dispatch->code),
		descriptor[LGPU_KERNEL_RSRC0], descriptor[LGPU_KERNEL_RSRC1],
		PRESET(0, 4), 0, LGPU_NO_SCRATCH1, 0, LGPU_NO_SCRATCH3,
		PRESET(4, 2), LOW(dispatch->descriptor), HIGH(dispatch->descriptor),
		PRESET(6, 2), LOW(dispatch->arguments), HIGH(dispatch->arguments),
		PRESET(8, 2), 0, 0,	/* scratch base */
		PRESET(10, 1), 0,	/* scratch bytes of a work-item */
		LGPU_MCS_GROUP | LGPU_GROUP_ID_ENABLES,
		global[0] / local[0], global[1] / local[1], global[2] / local[2],
		LGPU_MCS_WAIT,
		LGPU_MCS_INVALIDATE | LGPU_INVALIDATE_CACHES,
		LGPU_MCS_SUBMIT, LOW(dispatch->signal), HIGH(dispatch->signal),
		LGPU_MCS_WRITE_BARRIER,
	};

	memcpy(stream, words, sizeof(words));
}

int lgenc_dispatch(const struct lgpu_dispatch *dispatch, uint32_t *stream, uint32_t *descriptor)
{
	const struct lgpu_resources *resources = &dispatch->resources;
	uint32_t items = group_items(&dispatch->grid);

	if (!items || resources->sgprs > LGPU_MAX_SGPRS || resources->vgprs > LGPU_MAX_VGPRS ||
	    resources->shared_bytes > LGPU_MAX_SHARED_BYTES ||
	    (resources->flags & ~LGPU_KERNEL_FLUSH_DENORMALS) || dispatch->code % 8 ||
	    dispatch->descriptor % 32 || dispatch->signal % LGPU_SIGNAL_BYTES)
		return -EINVAL;
	write_descriptor(dispatch, items, descriptor);
	write_stream(dispatch, descriptor, stream);
	return 0;
}
