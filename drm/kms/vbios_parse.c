// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses a video BIOS image, trusting nothing in it. Touches no hardware. */

#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "kms/vbios.h"

#define MAX_CLOCK_STEPS	8
#define MAX_MHZ		20000

/* A range of the image. */
struct span {
	const u8 *data;
	size_t size;
};

static bool subspan(struct span all, u32 offset, u32 size, struct span *part)
{
	if (offset > all.size || size > all.size - offset)
		return false;

	*part = (struct span){ all.data + offset, size };
	return true;
}

/* Fields that a short record lacks read as ones, which is what the vendor's driver sees. */
static u32 field(struct span record, u32 offset)
{
	struct span word;

	return subspan(record, offset, sizeof(u32), &word) ? get_unaligned_le32(word.data) : ~0U;
}

static bool record_of(struct span image, struct span desc, struct span *record)
{
	return subspan(image, field(desc, LGPU_VBIOS_DESC_RECORD_OFFSET),
		       field(desc, LGPU_VBIOS_DESC_RECORD_SIZE), record);
}

static u16 type_of(struct span desc)
{
	return get_unaligned_le16(desc.data + LGPU_VBIOS_DESC_TYPE);
}

/* These return what is wrong with the record, or NULL. */

static const char *parse_connector(struct span record, struct loonggpu_vbios_link *link)
{
	u32 hotplug = field(record, LGPU_VBIOS_CONNECTOR_HOTPLUG);
	u32 edid_source = field(record, LGPU_VBIOS_CONNECTOR_EDID_SOURCE);

	if (hotplug > LGPU_VBIOS_HOTPLUG_INTERRUPT || edid_source > LGPU_VBIOS_EDID_BRIDGE)
		return "a connector has an unknown hot-plug method or EDID source";

	link->connector = field(record, LGPU_VBIOS_CONNECTOR_KIND);
	link->hotplug = hotplug;
	link->edid_source = edid_source;
	/* The EDID lies before the fields just checked, so the record holds it. */
	memcpy(link->edid, record.data + LGPU_VBIOS_CONNECTOR_EDID, sizeof(link->edid));
	return NULL;
}

static struct loonggpu_vbios_mode parse_mode(struct span record, u32 offset)
{
	return (struct loonggpu_vbios_mode){
		.refresh = field(record, offset),
		.width = field(record, offset + 4),
		.height = field(record, offset + 8),
	};
}

static const char *parse_panel(struct span record, struct loonggpu_vbios_link *link)
{
	u32 count = field(record, LGPU_VBIOS_PANEL_REJECT_COUNT);

	if (field(record, LGPU_VBIOS_FEATURE_LEVEL)) {
		link->max_khz = field(record, LGPU_VBIOS_PANEL_MAX_KHZ);
		return NULL;
	}

	if (count > LGPU_VBIOS_PANEL_REJECT_MAX)
		return "a panel lists more than 16 modes";

	link->largest = parse_mode(record, LGPU_VBIOS_PANEL_MAX_REFRESH);
	link->rejected_count = count;
	for (u32 i = 0; i < count; i++)
		link->rejected[i] = parse_mode(record, LGPU_VBIOS_PANEL_REJECT(i));
	return NULL;
}

/* A figure out of range is dropped alone: it is no reason to doubt the wiring. */
static u32 figure(struct span record, u32 offset, u32 max)
{
	u32 value = field(record, offset);

	return value <= max ? value : 0;
}

static const char *parse_record(u16 type, struct span record, struct loonggpu_vbios *vbios,
				struct loonggpu_vbios_link *link)
{
	switch (type) {
	case LGPU_VBIOS_TYPE_ENCODER:
		link->chip = field(record, LGPU_VBIOS_ENCODER_CHIP);
		return NULL;
	case LGPU_VBIOS_TYPE_CONNECTOR:
		return parse_connector(record, link);
	case LGPU_VBIOS_TYPE_BACKLIGHT:
		link->has_backlight = true;
		return NULL;
	case LGPU_VBIOS_TYPE_PANEL:
		return parse_panel(record, link);
	case LGPU_VBIOS_TYPE_GPU:
		vbios->gpu = (struct loonggpu_vbios_gpu){
			.clock_steps = figure(record, LGPU_VBIOS_GPU_CLOCK_STEPS, MAX_CLOCK_STEPS),
			.shader_mhz = figure(record, LGPU_VBIOS_GPU_SHADER_MHZ, MAX_MHZ),
			.memory_mhz = figure(record, LGPU_VBIOS_GPU_MEMORY_MHZ, MAX_MHZ),
		};
		return NULL;
	default:
		return NULL;
	}
}

static const char *parse_list(struct span image, struct loonggpu_vbios *vbios)
{
	const u32 needed = BIT(LGPU_VBIOS_TYPE_ENCODER) | BIT(LGPU_VBIOS_TYPE_CONNECTOR);
	u32 seen[LGPU_DC_PIPES] = {};
	struct span desc, record;
	u32 offset, count;

	if (!subspan(image, LGPU_VBIOS_FIRST_DESC, LGPU_VBIOS_DESC_SIZE, &desc) ||
	    type_of(desc) != LGPU_VBIOS_TYPE_HEADER || !record_of(image, desc, &record))
		return "it has no header";

	offset = field(record, LGPU_VBIOS_HEADER_LIST_OFFSET);
	/* The list size may be in bytes or entries; either way it bounds the entries. */
	count = min_t(u32, field(record, LGPU_VBIOS_HEADER_LIST_SIZE), LGPU_VBIOS_MAX_DESCS);

	for (u32 i = 0; i <= count; i++, offset += LGPU_VBIOS_DESC_SIZE) {
		const char *fault;
		u16 type;
		u8 link;

		if (!subspan(image, offset, LGPU_VBIOS_DESC_SIZE, &desc))
			return "the descriptor list leaves the image";

		type = type_of(desc);
		if (type == LGPU_VBIOS_TYPE_END)
			break;

		/* The first record of a type wins. The GPU's belongs to no link. */
		link = type == LGPU_VBIOS_TYPE_GPU ? 0 : desc.data[LGPU_VBIOS_DESC_LINK];
		if (type == LGPU_VBIOS_TYPE_HEADER || type > LGPU_VBIOS_TYPE_PANEL ||
		    desc.data[LGPU_VBIOS_DESC_VERSION] || link >= LGPU_DC_PIPES ||
		    seen[link] & BIT(type))
			continue;
		seen[link] |= BIT(type);

		if (!record_of(image, desc, &record))
			return "a record leaves the image";

		fault = parse_record(type, record, vbios, &vbios->links[link]);
		if (fault)
			return fault;
	}

	for (unsigned int link = 0; link < LGPU_DC_PIPES; link++) {
		if ((seen[link] & needed) == needed)
			vbios->links[link].present = true;
		else
			memset(&vbios->links[link], 0, sizeof(vbios->links[link]));
	}

	return NULL;
}

/**
 * loonggpu_vbios_parse() - Parse a video BIOS image
 * @image: the image, which must not change meanwhile
 * @size: its size in bytes
 * @vbios: receives the contents, or zeros on failure
 * @fault: receives, with -EINVAL, a clause that says what is wrong
 *
 * Return: 0, -ENOENT if @image is no video BIOS, or -EINVAL if it is a broken one.
 */
int loonggpu_vbios_parse(const u8 *image, size_t size, struct loonggpu_vbios *vbios,
			 const char **fault)
{
	struct span all = { image, size };

	memset(vbios, 0, sizeof(*vbios));

	if (size < LGPU_VBIOS_PREAMBLE_SIZE ||
	    memcmp(image, LGPU_VBIOS_SIGNATURE, strlen(LGPU_VBIOS_SIGNATURE)))
		return -ENOENT;

	*fault = parse_list(all, vbios);
	if (*fault) {
		memset(vbios, 0, sizeof(*vbios));
		return -EINVAL;
	}

	vbios->major = field(all, LGPU_VBIOS_VERSION_MAJOR);
	vbios->minor = field(all, LGPU_VBIOS_VERSION_MINOR);
	return 0;
}

/* Returns false if the link's panel record rules the mode out. */
bool loonggpu_vbios_allows_mode(const struct loonggpu_vbios_link *link,
				const struct loonggpu_vbios_mode *mode, u32 khz)
{
	const struct loonggpu_vbios_mode *largest = &link->largest;

	if (link->max_khz && khz > link->max_khz)
		return false;

	for (unsigned int i = 0; i < link->rejected_count; i++)
		if (!memcmp(mode, &link->rejected[i], sizeof(*mode)))
			return false;

	if (!largest->width || !largest->height || !largest->refresh)
		return true;
	if (mode->width == largest->width && mode->height == largest->height)
		return mode->refresh <= largest->refresh;

	return mode->width <= largest->width || mode->height <= largest->height;
}
