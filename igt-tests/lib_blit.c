// SPDX-License-Identifier: MIT
/* The library's 2D calls by both routes, against the CPU, and bad state that goes around them. */

#include <lgpu_blit.h>

#include "igt_lgpu.h"
#include "igt_recovery.h"

#define BLIT		LOONGGPU_HW_IP_BPIPE
#define SIZE		(2 * IGT_PAGE)
#define MAX_SIDE	24
#define ROUNDS		24

enum operation { FILL, COPY, ROTATE, NEAREST, LINEAR, CONVERT };

struct request {
	enum operation operation;
	struct lgpu_image dst, src;
	struct lgpu_rect to, from;
	uint32_t pixel, degrees;
};

static const struct {
	uint32_t bytes;
	uint8_t shift[4], bits[4];	/* of R, G, B and A */
} formats[] = {
	[LGPU_FORMAT_ARGB8888] = { 4, { 16, 8, 0, 24 }, { 8, 8, 8, 8 } },
	[LGPU_FORMAT_RGB565] = { 2, { 11, 5, 0, 0 }, { 5, 6, 5, 0 } },
	[LGPU_FORMAT_A8] = { 1, { 0, 0, 0, 0 }, { 0, 0, 0, 8 } },
};

static struct lgpu_device *device;
static struct lgpu_job *job;
static struct lgpu_bo *bo;
static uint32_t *memory;
static uint64_t seed;

static void set_up(uint64_t size)
{
	device = igt_lgpu_open();
	igt_require_f(igt_is_lg2(igt_device()), "there is no 2D engine");
	igt_assert(lgpu_device_info(device)->engines & 1U << BLIT);
	job = igt_lgpu_job(igt_lgpu_context(device), BLIT);
	bo = igt_lgpu_bo(device, size, IGT_VRAM, &memory);
	seed = igt_seed();
}

static uint32_t between(uint32_t low, uint32_t high)
{
	return low + igt_random_below(&seed, high - low + 1);
}

static size_t offset_of(const struct lgpu_image *image, uint32_t x, uint32_t y)
{
	if (image->tiled) {
		x = x / 4 * 16 + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
		y &= ~3;
	}
	return image->offset + y * image->pitch + x * formats[image->format].bytes;
}

static uint32_t largest(const struct lgpu_image *image, int channel)
{
	return (1U << formats[image->format].bits[channel]) - 1;
}

/* From 0 to 1. If they are not stored, colours read as 0 and alpha as 1. */
static double channel_at(const uint8_t *data, const struct lgpu_image *image, uint32_t x,
			 uint32_t y, int channel)
{
	uint32_t pixel = 0, most = largest(image, channel);

	memcpy(&pixel, data + offset_of(image, x, y), formats[image->format].bytes);
	return most ? (double)(pixel >> formats[image->format].shift[channel] & most) / most :
		      channel == 3;
}

static double source_at(const uint8_t *data, const struct request *r, uint32_t x, uint32_t y,
			int channel)
{
	return channel_at(data, &r->src, r->from.x + (x < r->from.width ? x : r->from.width - 1),
			  r->from.y + (y < r->from.height ? y : r->from.height - 1), channel);
}

static double expected_at(const uint8_t *data, const struct request *r, uint32_t i, uint32_t j,
			  int channel)
{
	uint32_t width = r->from.width, height = r->from.height;
	uint32_t x = i * width / r->to.width, y = j * height / r->to.height;
	double right = (double)(i * width) / r->to.width - x;
	double down = (double)(j * height) / r->to.height - y, sum = 0;

	if (r->operation == FILL)
		return channel_at((const uint8_t *)&r->pixel,
				  &(struct lgpu_image){ .format = r->dst.format }, 0, 0, channel);
	if (r->degrees == 90)
		return source_at(data, r, j, height - 1 - i, channel);
	if (r->degrees == 180)
		return source_at(data, r, width - 1 - i, height - 1 - j, channel);
	if (r->degrees == 270)
		return source_at(data, r, width - 1 - j, i, channel);
	if (r->operation != LINEAR)
		return source_at(data, r, x, y, channel);
	for (int corner = 0; corner < 4; corner++)
		sum += source_at(data, r, x + corner % 2, y + corner / 2, channel) *
		       (corner % 2 ? right : 1 - right) * (corner / 2 ? down : 1 - down);
	return sum;
}

static int call(const struct request *r)
{
	if (r->operation == FILL)
		return lgpu_blit_fill(job, &r->dst, &r->to, r->pixel);
	if (r->operation == COPY || r->operation == CONVERT)
		return lgpu_blit_copy(job, &r->dst, r->to.x, r->to.y, &r->src, &r->from);
	if (r->operation == ROTATE)
		return lgpu_blit_rotate(job, &r->dst, r->to.x, r->to.y, &r->src, &r->from,
					r->degrees);
	return lgpu_blit_scale(job, &r->dst, &r->to, &r->src, &r->from,
			       r->operation == LINEAR ? LGPU_FILTER_LINEAR : LGPU_FILTER_NEAREST);
}

/* Each channel must be the nearest value, and nothing outside the rectangle may change. */
static void run_and_check(const struct request *r, const uint8_t *before, uint8_t *after,
			  size_t size)
{
	uint8_t *rest = malloc(size);

	memcpy(memory, before, size);
	igt_assert_ok(call(r));
	igt_lgpu_run(job);
	memcpy(after, memory, size);
	memcpy(rest, before, size);
	for (uint32_t j = 0; j < r->to.height; j++) {
		for (uint32_t i = 0; i < r->to.width; i++) {
			uint32_t x = r->to.x + i, y = r->to.y + j;
			size_t at = offset_of(&r->dst, x, y);

			for (int channel = 0; channel < 4; channel++) {
				double off = channel_at(after, &r->dst, x, y, channel) -
					     expected_at(before, r, i, j, channel);

				off *= largest(&r->dst, channel);
				igt_assert_f(off > -0.501 && off < 0.501,
					     "channel %d at %u,%u: %+g", channel, i, j, off);
			}
			memcpy(rest + at, after + at, formats[r->dst.format].bytes);
		}
	}
	igt_assert_memeq(after, rest, size);
	free(rest);
}

static struct lgpu_image random_image(enum lgpu_format format, uint64_t offset)
{
	struct lgpu_image image = {
		bo, offset, between(MAX_SIDE, 32), between(MAX_SIDE, 32), 256, format, between(0, 1)
	};

	return image;
}

static void place(struct lgpu_rect *rect, const struct lgpu_image *image)
{
	rect->x = between(0, image->width - rect->width);
	rect->y = between(0, image->height - rect->height);
}

/* The source is another image, the same one, or another view of the same memory. */
static struct request random_request(enum operation operation)
{
	struct request r = { operation, random_image(between(0, 2), 0) };
	uint32_t sharing = between(0, 3);

	r.src = sharing < 2 ? r.dst : random_image(r.dst.format, sharing == 2 ? IGT_PAGE : 1024);
	if (operation == CONVERT)
		r.src = random_image((r.dst.format + between(1, 2)) % 3, IGT_PAGE);
	r.pixel = igt_random(&seed) >> (64 - 8 * formats[r.dst.format].bytes);
	r.degrees = operation == ROTATE ? 90 * between(1, 3) : 0;
	r.from.width = between(1, MAX_SIDE);
	r.from.height = between(1, MAX_SIDE);
	r.to.width = r.degrees % 180 ? r.from.height : r.from.width;
	r.to.height = r.degrees % 180 ? r.from.width : r.from.height;
	if (operation == NEAREST || operation == LINEAR) {
		r.to.width = between(1, MAX_SIDE);
		r.to.height = between(1, MAX_SIDE);
	}
	place(&r.from, &r.src);
	place(&r.to, &r.dst);
	if (operation == COPY && !sharing)
		r.to.y = r.from.y;
	return r;
}

static void test_random(enum operation operation, bool assumed)
{
	static uint8_t before[SIZE], known[SIZE], other[SIZE];

	set_up(SIZE);
	if (assumed)
		igt_require_risky();
	igt_pattern_fill(before, SIZE, seed);
	for (int round = 0; round < ROUNDS; round++) {
		struct request r = random_request(operation);

		lgpu_device_allow_assumed(device, operation == CONVERT);
		run_and_check(&r, before, known, SIZE);
		if (!assumed)
			continue;
		lgpu_device_allow_assumed(device, true);
		run_and_check(&r, before, other, SIZE);
		igt_assert_memeq(other, known, SIZE);
	}
}

/* The default route turns 1024 by 1024 pixels at a time. */
static void test_long_rotation(void)
{
	enum { LONG = 1030, SHORT = 3, HALF = 5 * IGT_PAGE };
	static uint8_t before[2 * HALF], after[2 * HALF];

	set_up(sizeof(before));
	igt_pattern_fill(before, sizeof(before), 1);
	for (int i = 0; i < 4; i++) {
		const struct lgpu_image wide = { bo, 0, LONG, SHORT, 1280, LGPU_FORMAT_A8 };
		const struct lgpu_image tall = { bo, HALF, SHORT, LONG, 64, LGPU_FORMAT_A8 };
		struct request r = { ROTATE, i % 2 ? wide : tall, i % 2 ? tall : wide };

		r.to = (struct lgpu_rect){ 0, 0, r.dst.width, r.dst.height };
		r.from = (struct lgpu_rect){ 0, 0, r.src.width, r.src.height };
		r.degrees = i / 2 ? 90 : 270;
		run_and_check(&r, before, after, sizeof(before));
	}
}

/* More colours than one of the job's own buffers holds. */
static void test_many_fills(void)
{
	struct lgpu_image image = { NULL, 0, 200, 1, 1024, LGPU_FORMAT_ARGB8888 };

	set_up(SIZE);
	image.bo = bo;
	for (uint32_t x = 0; x < image.width; x++)
		lgpu_blit_fill(job, &image, &(struct lgpu_rect){ x, 0, 1, 1 }, 0x01020305 * x);
	igt_lgpu_run(job);
	for (uint32_t x = 0; x < image.width; x++)
		igt_assert_eq_u32(memory[x], 0x01020305 * x);
}

static struct request good_request(enum operation operation)
{
	return (struct request){
		operation,
		{ bo, 0, 256, 16, 1024, LGPU_FORMAT_ARGB8888 },
		{ bo, IGT_PAGE, 256, 16, 1024, LGPU_FORMAT_ARGB8888 },
		{ 0, 0, 16, 16 }, { 0, 0, 16, 16 },
	};
}

#define assert_refused(error, operation, ...) do { \
	struct request r = good_request(operation); \
	__VA_ARGS__; \
	igt_assert_err(call(&r), error); \
	igt_assert_err(igt_lgpu_try_run(job), error); \
} while (0)

static void test_refusals(void)
{
	struct lgpu_bo *unplaced, *foreign;
	struct request good;

	set_up(SIZE);
	igt_assert_ok(lgpu_bo_alloc(device, SIZE, 0, IGT_VRAM, 0, &unplaced));
	foreign = igt_lgpu_bo(igt_lgpu_open(), SIZE, IGT_VRAM, NULL);
	for (enum operation operation = FILL; operation <= LINEAR; operation++) {
		good = good_request(operation);
		igt_assert_ok(call(&good));
		lgpu_job_reset(job);
		assert_refused(EINVAL, operation, r.to.x = 241);
		assert_refused(EINVAL, operation, r.to.y = UINT32_MAX);
		assert_refused(EINVAL, operation, r.to.width = 0, r.from.width = 0);
		assert_refused(EINVAL, operation, r.dst.pitch = 1020);
		assert_refused(EINVAL, operation, r.dst.pitch = 1026);
		assert_refused(EINVAL, operation, r.dst.pitch = 1028, r.dst.tiled = true);
		assert_refused(EINVAL, operation, r.dst.format = 3);
		assert_refused(EINVAL, operation, r.dst.offset = 2);
		assert_refused(EINVAL, operation, r.dst.offset = IGT_PAGE + 4);
		assert_refused(EINVAL, operation, r.dst.offset = -1024);
		assert_refused(EINVAL, operation, r.dst.bo = NULL);
		assert_refused(EINVAL, operation, r.dst.bo = unplaced);
		assert_refused(EINVAL, operation, r.dst.bo = foreign);
	}
	assert_refused(EINVAL, FILL, r.dst.format = LGPU_FORMAT_A8, r.pixel = 0x100);
	assert_refused(EINVAL, FILL, r.dst.height = 1, r.to.height = 1, r.dst.pitch = 4 << 16);
	assert_refused(EINVAL, COPY, r.from.y = 1);
	assert_refused(EINVAL, COPY, r.src.height = 17);
	assert_refused(EINVAL, COPY, r.src.bo = foreign);
	assert_refused(EINVAL, ROTATE, r.degrees = 45);
	assert_refused(EINVAL, ROTATE, r.degrees = 360);
	assert_refused(EINVAL, ROTATE, r.degrees = 90, r.from.width = 17);
	assert_refused(EINVAL, LINEAR, r.to.width = 2, r.from.width = 256);
	assert_refused(EOPNOTSUPP, COPY, r.src.format = LGPU_FORMAT_RGB565);

	job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	assert_refused(EINVAL, FILL, r.pixel = 1);
	igt_assert_filled(memory, SIZE, 0);
}

static void test_read_only(void)
{
	void *pages = aligned_alloc(IGT_PAGE, IGT_PAGE);
	struct lgpu_bo *read_only;

	set_up(SIZE);
	memset(pages, 0, IGT_PAGE);
	igt_assert_ok(lgpu_bo_from_memory(device, pages, IGT_PAGE, true, &read_only));
	assert_refused(EACCES, FILL, r.dst.bo = read_only);
}

/* A white fill of 64 by 64 pixels, with one word of its state changed. */
static void test_raw(unsigned int word, uint32_t flip, uint32_t target_after)
{
	struct igt_gpu *gpu = igt_gpu_open_for_hangs();
	uint32_t state[162] = {
		0x20, 0, 0, 0x003f003f, [14] = 0x06880000, 0x00400040, 0x00400001,
		[20] = 0x7c502271, 0, ~0U, ~0U,
	};
	struct igt_buf target, other;
	struct igt_job *raw;
	uint64_t address;

	igt_require_f(gpu->lg2, "there is no 2D engine");
	target = igt_buf_create(gpu, IGT_PAGE, IGT_VRAM);
	other = igt_buf_create(igt_gpu_open(), IGT_PAGE, IGT_VRAM);
	raw = igt_job_create(gpu, BLIT);
	address = igt_job_use(raw, &target);
	state[12] = address;
	state[13] = address >> 32;
	state[word] ^= flip;
	igt_job_emit(raw, 0xa);
	igt_job_emit(raw, 0x0a200001);
	for (size_t i = 0; i < ARRAY_SIZE(state); i++)
		igt_job_emit(raw, state[i]);
	igt_job_emit(raw, 3);
	igt_job_emit(raw, 0xf05);

	igt_assert_err(igt_job_try_run(raw), flip ? EFAULT : 0);
	igt_resets(gpu);
	igt_assert_filled(target.cpu, 256, target_after);
	igt_assert_filled(other.cpu, IGT_PAGE, 0);
	igt_assert_healthy(igt_gpu_open());
}

igt_main
{
	static const char *const names[] = { "fill", "copy", "rotate", "nearest", "linear" };

	for (enum operation operation = FILL; operation <= LINEAR; operation++) {
		igt_subtest("%s", names[operation])
			test_random(operation, false);
		igt_subtest("%s-both-routes", names[operation])
			test_random(operation, true);
	}
	igt_subtest("convert")
		test_random(CONVERT, true);
	igt_subtest("long-rotation")
		test_long_rotation();
	igt_subtest("many-fills")
		test_many_fills();
	igt_subtest("refusals")
		test_refusals();
	igt_subtest("read-only")
		test_read_only();

	igt_subtest("raw-good")
		test_raw(0, 0, ~0U);
	igt_subtest("raw-bad-rectangle")
		test_raw(3, 0x40, 0);
	igt_subtest("raw-bad-format")
		test_raw(14, 0x7f, 0);
	igt_subtest("raw-bad-address")
		test_raw(13, 0x80, 0);
	igt_subtest("raw-short-pitch")
		test_raw(16, 0x600000, 0);
	igt_subtest("raw-pitch-past-the-buffer")
		test_raw(16, 0x10400000, ~0U);
}
