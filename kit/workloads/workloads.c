// SPDX-License-Identifier: MIT
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workloads.h"

enum contents { ZEROS, BYTES, FLOATS };

static void *allocate(size_t size)
{
	void *data = calloc(1, size);

	if (!data)
		errx(EXIT_FAILURE, "out of memory");
	return data;
}

static void add_buffer(struct workload *w, size_t size, enum contents contents)
{
	uint32_t *words = allocate(size + sizeof(*words)), state = 2463534242u + w->buffer_count;

	for (size_t i = 0; contents != ZEROS && i * sizeof(*words) < size; i++) {
		state ^= state << 13;
		state ^= state >> 17;
		state ^= state << 5;
		/* A float has either sign, and a size from 0.25 to 1. */
		words[i] = contents == FLOATS ? (state & 0x80ffffff) + 0x3e800000 : state;
	}
	w->buffers[w->buffer_count].data = words;
	w->buffers[w->buffer_count++].size = size;
}

static void add_u32(struct workload *w, uint32_t value)
{
	w->numbers[w->number_count++].u32 = value;
	w->first_float = w->number_count;
}

static void add_f32(struct workload *w, float value)
{
	w->numbers[w->number_count++].f32 = value;
}

/* Covers @x by @y work-items with whole workgroups. */
static void set_grid(struct workload *w, uint32_t x, uint32_t y, uint32_t local_x, uint32_t local_y)
{
	const uint32_t wanted[3] = { x, y, 1 }, local[3] = { local_x, local_y, 1 };

	for (int axis = 0; axis < 3; axis++) {
		w->local[axis] = local[axis];
		w->global[axis] = (wanted[axis] + local[axis] - 1) / local[axis] * local[axis];
	}
}

static void solve_saxpy(const struct workload *w, void *result)
{
	const float *x = w->buffers[1].data;
	float *y = result;

	for (size_t i = 0; i < w->numbers[0].u32; i++)
		y[i] = fmaf(w->numbers[1].f32, x[i], y[i]);
}

static void make_saxpy(struct workload *w, enum workload_size size)
{
	uint32_t n = size == WORKLOAD_BENCH ? 1 << 23 : 10007;

	snprintf(w->title, sizeof(w->title), "SAXPY of %u elements", n);
	set_grid(w, (n + 3) / 4, 1, 256, 1);
	add_buffer(w, n * sizeof(float), FLOATS);
	add_buffer(w, n * sizeof(float), FLOATS);
	add_u32(w, n);
	add_f32(w, -1.75f);
	w->solve = solve_saxpy;
}

/* A is M x K, B is K x N, and their product M x N. */
struct shape {
	size_t m, n, k;
};

static void set_matrices(struct workload *w, struct shape s, enum contents contents)
{
	size_t element_size = contents == FLOATS ? sizeof(float) : sizeof(int8_t);

	snprintf(w->title, sizeof(w->title), "%s matrix product, %zu x %zu x %zu",
		 contents == FLOATS ? "FP32" : "INT8", s.m, s.n, s.k);
	add_buffer(w, s.m * s.n * sizeof(uint32_t), ZEROS);
	add_buffer(w, s.m * s.k * element_size, contents);
	add_buffer(w, s.k * s.n * element_size, contents);
	add_u32(w, s.n);
	add_u32(w, s.k);
}

static struct shape shape_of(const struct workload *w)
{
	size_t n = w->numbers[0].u32;

	return (struct shape){ w->buffers[0].size / sizeof(uint32_t) / n, n, w->numbers[1].u32 };
}

static void solve_matmul_f32(const struct workload *w, void *result)
{
	const float *a = w->buffers[1].data, *b = w->buffers[2].data;
	const struct shape s = shape_of(w);
	float *c = result;

	for (size_t row = 0; row < s.m; row++, a += s.k, c += s.n)
		for (size_t i = 0; i < s.k; i++)
			for (size_t column = 0; column < s.n; column++)
				c[column] = fmaf(a[i], b[i * s.n + column], c[column]);
}

static void make_matmul_f32(struct workload *w, enum workload_size size)
{
	static const struct shape small = { 24, 256, 40 }, large = { 768, 768, 768 };
	const struct shape s = size == WORKLOAD_BENCH ? large : small;

	set_matrices(w, s, FLOATS);
	set_grid(w, s.n / 4, s.m / 8, 32, 1);
	w->solve = solve_matmul_f32;
}

static void solve_matmul_i8(const struct workload *w, void *result)
{
	const int8_t *a = w->buffers[1].data, *transposed = w->buffers[2].data;
	const struct shape s = shape_of(w);
	int32_t *c = result;

	for (size_t row = 0; row < s.m; row++, a += s.k, c += s.n)
		for (size_t column = 0; column < s.n; column++)
			for (size_t i = 0; i < s.k; i++)
				c[column] += a[i] * transposed[column * s.k + i];
}

static void make_matmul_i8(struct workload *w, enum workload_size size)
{
	static const struct shape shapes[] = {
		[WORKLOAD_TEST] = { 64, 96, 192 },
		[WORKLOAD_SHOW] = { 256, 256, 256 },
		[WORKLOAD_BENCH] = { 1024, 1024, 1024 },
	};
	const struct shape s = shapes[size];

	set_matrices(w, s, BYTES);
	set_grid(w, s.n, s.m / 32, 32, 1);
	w->solve = solve_matmul_i8;
}

static void solve_reduce(const struct workload *w, void *result)
{
	const uint32_t *data = w->buffers[1].data;
	uint32_t *sum = result;

	for (size_t i = 0; i < w->numbers[0].u32; i++)
		*sum += data[i];
}

static void make_reduce(struct workload *w, enum workload_size size)
{
	uint32_t n = size == WORKLOAD_BENCH ? 1 << 24 : 50021;

	snprintf(w->title, sizeof(w->title), "Sum of %u integers", n);
	set_grid(w, (n + 63) / 64, 1, 256, 1);
	add_buffer(w, sizeof(uint32_t), ZEROS);
	add_buffer(w, n * sizeof(uint32_t), BYTES);
	add_u32(w, n);
	w->solve = solve_reduce;
}

static uint32_t mandelbrot_pixel(float cx, float cy, uint32_t limit)
{
	static const uint32_t factors[] = { 16, 6, 3 };
	uint32_t count = 0, colour = 0;
	float x = 0, y = 0;

	for (; count < limit; count++) {
		/* A plain product might be fused into the subtraction below. */
		float yy = fmaf(y, y, 0);

		if (fmaf(x, x, yy) > 4)
			break;
		y = fmaf(x + x, y, cy);
		x = fmaf(x, x, cx - yy);
	}
	for (int i = 0; count < limit && i < 3; i++)
		colour |= (count * factors[i] < 255 ? count * factors[i] : 255) << 8 * i;
	return colour;
}

static void solve_mandelbrot(const struct workload *w, void *result)
{
	float left = w->numbers[3].f32, top = w->numbers[4].f32, step = w->numbers[5].f32;
	uint32_t *pixel = result;

	for (uint32_t row = 0; row < w->numbers[1].u32; row++)
		for (uint32_t column = 0; column < w->numbers[0].u32; column++)
			*pixel++ = mandelbrot_pixel(fmaf((float)column, step, left),
						    fmaf((float)row, step, top), w->numbers[2].u32);
}

static void make_mandelbrot(struct workload *w, enum workload_size size)
{
	static const uint32_t sizes[][3] = {
		[WORKLOAD_TEST] = { 100, 61, 32 },
		[WORKLOAD_SHOW] = { 960, 540, 96 },
		[WORKLOAD_BENCH] = { 1920, 1080, 256 },
	};
	uint32_t width = sizes[size][0], height = sizes[size][1];
	float step = 2.4f / (float)height;

	snprintf(w->title, sizeof(w->title), "Mandelbrot set, %u x %u", width, height);
	set_grid(w, width, height, 32, 8);
	add_buffer(w, sizeof(uint32_t) * width * height, ZEROS);
	add_u32(w, width);
	add_u32(w, height);
	add_u32(w, sizes[size][2]);
	add_f32(w, -0.7f - step * (float)width / 2);
	add_f32(w, -1.2f);
	add_f32(w, step);
	w->solve = solve_mandelbrot;
}

static void solve_histogram(const struct workload *w, void *result)
{
	const uint8_t *data = w->buffers[1].data;
	uint32_t *bins = result;

	for (size_t i = 0; i < w->numbers[0].u32; i++)
		bins[data[i]]++;
}

static void make_histogram(struct workload *w, enum workload_size size)
{
	const uint32_t n = 70001;

	snprintf(w->title, sizeof(w->title), "Histogram of %u bytes", n);
	set_grid(w, 4096, 1, 256, 1);
	add_buffer(w, 256 * sizeof(uint32_t), ZEROS);
	add_buffer(w, n, BYTES);
	add_u32(w, n);
	w->solve = solve_histogram;
}

/* The two old pixels around the centre of new pixel @at. Returns the second's weight. */
static double neighbours(uint32_t at, uint32_t new_size, uint32_t old_size, size_t pair[2])
{
	double centre = (at + 0.5) * old_size / new_size - 0.5, first = floor(centre);

	pair[0] = (size_t)fmax(first, 0);
	pair[1] = (size_t)fmin(first + 1, old_size - 1);
	return centre - first;
}

static void solve_resize(const struct workload *w, void *result)
{
	const uint8_t *old = w->buffers[1].data;
	size_t pitch = 4 * (size_t)w->numbers[4].u32, xs[2], ys[2];
	uint8_t *out = result;

	for (uint32_t y = 0; y < w->numbers[1].u32; y++) {
		double down = neighbours(y, w->numbers[1].u32, w->numbers[3].u32, ys);

		for (uint32_t byte = 0; byte < 4 * w->numbers[0].u32; byte++) {
			double right =
				neighbours(byte / 4, w->numbers[0].u32, w->numbers[2].u32, xs);
			double sum = 0;

			for (int i = 0; i < 4; i++)
				sum += old[ys[i >> 1] * pitch + 4 * xs[i % 2] + byte % 4] *
				       (i >= 2 ? down : 1 - down) * (i % 2 ? right : 1 - right);
			*out++ = (uint8_t)lround(sum);
		}
	}
}

static void make_resize(struct workload *w, enum workload_size size)
{
	const uint32_t width = 90, height = 35, old_width = 53, old_height = 48, pitch = 64;

	snprintf(w->title, sizeof(w->title), "Bilinear resize, %u x %u to %u x %u", old_width,
		 old_height, width, height);
	set_grid(w, width, height, 16, 16);
	add_buffer(w, sizeof(uint32_t) * width * height, ZEROS);
	add_buffer(w, sizeof(uint32_t) * pitch * old_height, BYTES);
	add_u32(w, width);
	add_u32(w, height);
	add_u32(w, old_width);
	add_u32(w, old_height);
	add_u32(w, pitch);
	w->solve = solve_resize;
	w->tolerance = 1;
}

static const struct {
	const char *name;
	void (*make)(struct workload *w, enum workload_size size);
} workloads[] = {
	{ "saxpy", make_saxpy },
	{ "matmul-f32", make_matmul_f32 },
	{ "matmul-i8", make_matmul_i8 },
	{ "reduce", make_reduce },
	{ "mandelbrot", make_mandelbrot },
	{ "histogram", make_histogram },
	{ "resize", make_resize },
	{ NULL, NULL },
};

const char *workload_name(unsigned int index)
{
	return workloads[index].name;
}

bool workload_make(struct workload *workload, const char *name, enum workload_size size)
{
	for (size_t i = 0; workloads[i].name; i++) {
		if (!strcmp(name, workloads[i].name)) {
			*workload = (struct workload){ .name = workloads[i].name };
			workloads[i].make(workload, size);
			return true;
		}
	}
	return false;
}

size_t workload_check(const struct workload *workload, const void *result)
{
	size_t size = workload->buffers[0].size, at = 0;
	uint8_t *answer = memcpy(allocate(size), workload->buffers[0].data, size);
	const uint8_t *bytes = result;

	workload->solve(workload, answer);
	while (at < size && (unsigned int)abs(bytes[at] - answer[at]) <= workload->tolerance)
		at++;
	free(answer);
	return at;
}

void workload_free(struct workload *workload)
{
	for (unsigned int i = 0; i < workload->buffer_count; i++)
		free(workload->buffers[i].data);
}
