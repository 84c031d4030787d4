// SPDX-License-Identifier: MIT
/* An engine keeps its state from one job of a file to the next, and shows another file none. */

#include "igt_draw.h"
#include "igt_recovery.h"

#define BLIT		LOONGGPU_HW_IP_BPIPE
#define BLIT_STATE	162
#define ROW_BYTES	256
#define UNTOUCHED	0x11111111
#define COLOR		0xefefcdcd
#define SAMPLES		0x400000
#define PRIMITIVES	0x2000
#define BORDER		0x11223344
/* Where each file has its border table. */
#define TABLE_VA	0x7000000000ULL

enum { BOX = 2, DESTINATION = 12, BLEND = 20, CONSTANT = 22 };

static const struct draw_shader plain = {
	.varyings = 1,
	.preloads = 0x2,
	.source = "varying v[24:27], 4\n color v[24:27]\n end_fragment\n",
};

static void emit_state(struct igt_job *job, const uint32_t *state, uint32_t first, uint32_t end)
{
	igt_job_emit(job, 1 | first << 8 | (end - first) << 20);
	for (uint32_t i = first; i < end; i++)
		igt_job_emit(job, state[i]);
}

/* Fills a row with the state up to @end, or if that is 0 with only the destination's. */
static uint32_t fill(struct igt_gpu *gpu, uint32_t end)
{
	struct igt_buf target = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_job *job = igt_job_create(gpu, BLIT);
	uint64_t address = igt_job_use(job, &target);
	const uint32_t state[BLIT_STATE] = {
		0x20, [BOX] = 0, 63,
		[DESTINATION] = address, address >> 32, 0x06880000, 0x00010040, 0x00400001,
		[BLEND] = 0x7c502271, [CONSTANT] = 0xcdcdcdcd, 0xefefefef,
	};

	memset(target.cpu, UNTOUCHED & 0xff, ROW_BYTES);
	if (end) {
		emit_state(job, state, 0, end);
	} else {
		emit_state(job, state, BOX, BOX + 2);
		emit_state(job, state, DESTINATION, BLEND);
	}
	igt_job_emit(job, 3);
	igt_job_emit(job, 0xf05);
	/* Half a state may well be a bad one. */
	if (igt_job_try_run(job))
		igt_resets(gpu);
	igt_assert_filled(target.cpu, ROW_BYTES, target.cpu[0]);
	return target.cpu[0];
}

static void test_fill(uint32_t end, uint32_t expected)
{
	struct igt_gpu *first = igt_gpu_open_for_hangs();

	igt_require_f(first->lg2, "there is no 2D engine");
	igt_assert_eq_u32(fill(first, BLIT_STATE), COLOR);
	igt_assert_eq_u32(fill(first, end), COLOR);
	igt_assert_eq_u32(fill(igt_gpu_open(), end), expected);
}

/* The model does not know what silicon makes of a zeroed control word. */
static void test_destination_only(void)
{
	uint64_t refusals;

	igt_require_f(igt_is_lg2(igt_device()), "there is no 2D engine");
	refusals = igt_emulator_get_u64(igt_emulated_gpu(), "refusals");
	test_fill(0, UNTOUCHED);
	igt_account_for_refusal(refusals);
}

static void draw(struct igt_gpu *gpu, const struct igt_draw *d)
{
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);

	igt_job_draw(job, d);
	igt_job_run(job);
}

/* After a draw with whatever state there is, if @redraw. */
static uint32_t read_counter(struct igt_gpu *gpu, uint32_t selector, bool redraw)
{
	struct igt_buf result = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	uint64_t address = igt_job_use(job, &result);

	result.cpu[0] = UNTOUCHED;
	if (redraw)
		igt_job_emit(job, 3);
	igt_job_emit(job, 0x0c | selector << 8);
	igt_job_emit(job, address);
	igt_job_emit(job, address >> 32);
	igt_job_emit(job, 0xf05);
	igt_job_run(job);
	return result.cpu[0];
}

static void test_counter(uint32_t selector, uint32_t each_draw, bool redraw)
{
	struct igt_gpu *first = igt_gpu_open_for_hangs();

	draw(first, igt_draw_create(first, &plain));
	igt_assert_eq(read_counter(first, selector, redraw), (redraw ? 2 : 1) * each_draw);
	igt_assert_eq(read_counter(igt_gpu_open(), selector, redraw), 0);
}

static uint32_t black(uint32_t level, uint32_t x, uint32_t y)
{
	return 0;
}

/* Samples outside a texture. The file has a table, which it names only if @name_table. */
static int try_border(struct igt_gpu *gpu, bool name_table, uint32_t *pixel)
{
	static const struct draw_shader fragment = {
		.varyings = 1,
		.preloads = 0x2,
		.source = "varying v[24:25], 2\n texture v[28:31], v[24:25]\n"
			  "color v[28:31]\n end_fragment\n",
	};
	static const uint32_t preamble[6] = { 0xa1, (uint32_t)TABLE_VA, TABLE_VA >> 32, 0xf05 };
	struct igt_draw *d = igt_draw_create(gpu, &fragment);
	struct igt_buf table = igt_buf_create(gpu, 4 * IGT_PAGE, IGT_GTT);
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	int result;

	table.cpu[4] = BORDER;
	igt_assert_ok(igt_try_va(gpu->fd, LOONGGPU_VA_OP_REPLACE, table.handle, TABLE_VA, 0,
				 table.size, IGT_READ_WRITE));
	igt_job_use(job, &table);
	d->draw.descriptors =
		draw_texture(&d->arena, &(struct draw_texture){ 2, 2, 1, black, false, { 6, 6 } });
	for (size_t i = 0; name_table && i < ARRAY_SIZE(preamble); i++)
		igt_job_emit(job, preamble[i]);
	igt_job_draw(job, d);
	result = igt_job_try_run(job);
	*pixel = d->pixels[0];
	return result;
}

static void test_border_table(void)
{
	struct igt_gpu *first = igt_gpu_open_for_hangs();
	uint32_t pixel;

	for (int job = 0; job < 2; job++) {
		igt_assert_ok(try_border(first, !job, &pixel));
		igt_assert_eq_u32(pixel, BORDER);
	}
	if (try_border(igt_gpu_open(), false, &pixel))
		igt_resets(first);
	igt_assert_eq_u32(pixel, 0);
}

igt_main
{
	igt_subtest("fill-destination-only")
		test_destination_only();
	igt_subtest("fill-without-colour")
		test_fill(CONSTANT, 0);
	igt_subtest("draw-samples")
		test_counter(SAMPLES, IGT_DRAW_SIDE * IGT_DRAW_SIDE, false);
	igt_subtest("draw-primitives")
		test_counter(PRIMITIVES, 1, false);
	igt_subtest("draw-without-state")
		test_counter(PRIMITIVES, 1, true);
	igt_subtest("draw-border-table")
		test_border_table();
}
