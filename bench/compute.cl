// SPDX-License-Identifier: MIT
/*
 * The example kernels' algorithms in OpenCL C, with the same arguments. They use
 * vector types, so that a CPU device gets its own wide instructions.
 */

kernel void saxpy(global float16 *y, global const float16 *x, uint n, float a)
{
	size_t i = get_global_id(0);

	y[i] = fma((float16)a, x[i], y[i]);
}

/* A work-item keeps a tile of 8 x 32 sums in registers. */
kernel void matmul_f32(global float *c, global const float *a, global const float *b, uint n, uint k)
{
	size_t column = get_global_id(0) * 32, row = get_global_id(1) * 8;
	float16 left[8] = { 0 }, right[8] = { 0 };

	for (size_t i = 0; i < k; i++) {
		float16 b0 = vload16(0, b + i * n + column), b1 = vload16(1, b + i * n + column);

#pragma unroll
		for (int r = 0; r < 8; r++) {
			float16 factor = a[(row + r) * k + i];

			left[r] = fma(factor, b0, left[r]);
			right[r] = fma(factor, b1, right[r]);
		}
	}
#pragma unroll
	for (int r = 0; r < 8; r++) {
		vstore16(left[r], 0, c + (row + r) * n + column);
		vstore16(right[r], 1, c + (row + r) * n + column);
	}
}

uint sum16(uint16 v)
{
	uint8 eight = v.lo + v.hi;
	uint4 four = eight.lo + eight.hi;

	return four.x + four.y + four.z + four.w;
}

/* PoCL's convert_*() functions are far slower than this. */
#define widen __builtin_convertvector

/* A tile of 4 x 4 sums, each kept as 16 parts. A product of two bytes fits in a short. */
kernel void matmul_i8(global int *c, global const char16 *a, global const char16 *transposed, uint n,
		      uint k)
{
	size_t column = get_global_id(0) * 4, row = get_global_id(1) * 4, steps = k / 16;
	int16 sums[16] = { 0 };

	for (size_t i = 0; i < steps; i++) {
#pragma unroll
		for (int t = 0; t < 16; t++)
			sums[t] += widen(widen(a[(row + t / 4) * steps + i], short16) *
					 widen(transposed[(column + t % 4) * steps + i], short16), int16);
	}
#pragma unroll
	for (int t = 0; t < 16; t++)
		c[(row + t / 4) * n + column + t % 4] = sum16(as_uint16(sums[t]));
}

/* Private sums, a tree in local memory, and one atomic for each workgroup of 16 items. */
kernel void reduce(global uint *total, global const uint16 *data, uint n)
{
	size_t item = get_local_id(0);
	local uint sums[16];
	uint16 sum = 0;

	for (int i = 0; i < 64; i++)
		sum += data[get_global_id(0) * 64 + i];
	sums[item] = sum16(sum);
	for (size_t step = 8; step; step /= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (item < step)
			sums[item] += sums[item + step];
	}
	if (!item)
		atomic_add(total, sums[0]);
}

kernel void mandelbrot(global uint16 *picture, uint width, uint height, uint limit, float left,
		       float top, float step)
{
	const float16 lanes = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
	float16 cx = fma(lanes + (float)(16 * get_global_id(0)), (float16)step, (float16)left);
	float16 cy = fma((float)get_global_id(1), step, top), x = 0, y = 0;
	int16 live = -1;
	uint16 count = 0, colour;

	for (uint i = 0; i < limit && sum16(as_uint16(live)); i += 4) {
#pragma unroll
		for (int j = 0; j < 4; j++) {
			float16 yy = y * y;

			live &= fma(x, x, yy) <= 4;
			y = fma(x + x, y, cy);
			x = fma(x, x, cx - yy);
			count -= as_uint16(live);
		}
	}
	colour = min(count * 16, 255u) | min(count * 6, 255u) << 8 | min(count * 3, 255u) << 16;
	picture[get_global_id(1) * (width / 16) + get_global_id(0)] = colour & ~as_uint16(live);
}
