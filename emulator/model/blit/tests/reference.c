// SPDX-License-Identifier: GPL-2.0-or-later
#include "blit/tests/reference.h"

#include <math.h>
#include <string.h>

const struct format formats[SOURCE_FORMATS] = {
	{ 0x0a, 0, 4, { 8, 8, 8, 8 } },
	{ 0x01, 20, 1, { 8 } },
	{ 0x09, 30, 4, { 10, 10, 10, 2 } },
	{ 0x11, 33, 2, { 5, 5, 5, 1 } },
	{ 0x10, 34, 2, { 5, 6, 5 } },
	{ 0x08, 44, 4, { 2, 10, 10, 10 } },
	{ 0x12, 45, 2, { 1, 5, 5, 5 } },
	{ 0x02, 0, 2, { 16 } },
	{ 0x05, 0, 4, { 16, 16 } },
	{ 0x0c, 0, 8, { 16, 16, 16, 16 } },
	{ 0x13, 0, 2, { 4, 4, 4, 4 } },
	{ 0x06, 0, 4, { 11, 11, 10 }, true },
	{ 0x07, 0, 4, { 10, 11, 11 }, true },
};

uint8_t *pixel_at(uint8_t *memory, const struct image *image, uint32_t x, uint32_t y)
{
	uint32_t side = 1U << image->tiling;
	uint32_t index = (y / side * (image->pitch / side) + x / side) * side * side;

	for (uint32_t bit = 0; bit < image->tiling; bit++)
		index += (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
	return memory + image->offset + index * image->format->bytes;
}

static unsigned int shift_of(const struct format *format, unsigned int component)
{
	unsigned int shift = 0;

	while (component--)
		shift += format->bits[component];
	return shift;
}

static uint32_t largest(const struct format *format, unsigned int component)
{
	return (1U << format->bits[component]) - 1;
}

uint32_t component_at(uint8_t *memory, const struct image *image, uint32_t x, uint32_t y,
		      unsigned int component)
{
	uint64_t pixel = 0;

	memcpy(&pixel, pixel_at(memory, image, x, y), image->format->bytes);
	return pixel >> shift_of(image->format, component) & largest(image->format, component);
}

static double small_float(uint32_t field, int mantissa_bits)
{
	int exponent = field >> mantissa_bits;
	double fraction = ldexp(field & ((1U << mantissa_bits) - 1), -mantissa_bits);

	if (exponent == 31)
		return fraction ? NAN : INFINITY;
	return exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14);
}

static double channel_at(uint8_t *memory, const struct image *image, uint32_t x, uint32_t y,
			 unsigned int channel)
{
	const struct format *format = image->format;
	unsigned int component = image->swizzle[channel];
	uint32_t field;

	if (component > 3 || !format->bits[component])
		return component == 3 || component == 5;
	field = component_at(memory, image, x, y, component);
	return format->is_float ? small_float(field, format->bits[component] - 5) :
				  (double)field / largest(format, component);
}

static uint32_t wrap(const struct operation *op, double index, uint32_t size)
{
	return op->repeat ? index - size * floor(index / size) : fmin(fmax(index, 0), size - 1);
}

static double source_at(uint8_t *memory, const struct operation *op, uint32_t i, uint32_t j,
			unsigned int channel)
{
	double s = op->start[0] / 32768.0 + op->step[0] / 16777216.0 * (op->swap ? j : i);
	double t = op->start[1] / 32768.0 + op->step[1] / 16777216.0 * (op->swap ? i : j);
	double sum = 0;

	if (op->kind == CONSTANT)
		return 1;
	if (op->kind == PATTERN)
		return op->pattern[(op->y + j) % 8 * 8 + (op->x + i) % 8][channel] / 65535.0;
	if (!op->linear) {
		s = floor(s);
		t = floor(t);
	}
	for (int corner = 0; corner < 4; corner++) {
		double x = floor(s) + (corner & 1), y = floor(t) + (corner >> 1);
		double weight = (1 - fabs(s - x)) * (1 - fabs(t - y));

		if (weight)
			sum += weight * channel_at(memory, &op->src, wrap(op, x, op->src.width),
						   wrap(op, y, op->src.height), channel);
	}
	return fmin(fmax(sum, 0), 1);
}

static double factor(const struct operation *op, uint32_t code, const double *src,
		     const double *dst, unsigned int channel)
{
	const double values[] = {
		0, 1, src[channel], src[3], dst[3], dst[channel],
		channel == 3 ? 1 : fmin(src[3], 1 - dst[3]),
		op->constant[channel] / 65535.0, op->constant[3] / 65535.0,
	};

	return code > 16 ? 1 - values[code - 16] : values[code];
}

static double blend(const struct operation *op, const double *src, const double *dst,
		    unsigned int channel)
{
	unsigned int alpha = channel == 3;
	double s = src[channel] * factor(op, op->source_factor[alpha], src, dst, channel);
	double d = dst[channel] * factor(op, op->destination_factor[alpha], src, dst, channel);
	const double results[] = {
		s + d,
		s - d,
		d - s,
		fmin(src[channel], dst[channel]),
		fmax(src[channel], dst[channel]),
	};

	return fmin(fmax(results[op->equation[alpha]], 0), 1);
}

static uint32_t logic(uint32_t code, uint32_t s, uint32_t d)
{
	const uint32_t results[] = {
		0, ~(s | d), ~s & d, ~s, s & ~d, ~d, s ^ d, ~(s & d),
		s & d, ~(s ^ d), d, ~s | d, s, s | ~d, s | d, ~0U,
	};

	return results[code];
}

static void draw_pixel(uint8_t *memory, const struct operation *op, uint32_t i, uint32_t j)
{
	const struct format *format = op->dst.format;
	uint8_t *to = pixel_at(memory, &op->dst, op->x + i, op->y + j);
	uint32_t old = 0, pixel = 0, kept = 0;
	double src[4], dst[4];

	memcpy(&old, to, format->bytes);
	for (unsigned int channel = 0; channel < 4; channel++) {
		src[channel] = source_at(memory, op, i, j, channel);
		dst[channel] = channel_at(memory, &op->dst, op->x + i, op->y + j, channel);
	}
	for (unsigned int channel = 0; channel < 4; channel++) {
		double value = op->blend ? blend(op, src, dst, channel) : src[channel];
		unsigned int component = op->dst.swizzle[channel];

		if (component > 3 || !format->bits[component])
			continue;
		pixel |= (uint32_t)lround(value * largest(format, component)) <<
			 shift_of(format, component);
		if (!(op->write_mask >> channel & 1))
			kept |= largest(format, component) << shift_of(format, component);
	}
	if (op->logic)
		pixel = logic(op->logic_op, pixel, old);
	pixel = (pixel & ~kept) | (old & kept);
	memcpy(to, &pixel, format->bytes);
}

void reference_run(uint8_t *memory, const struct operation *op)
{
	for (uint32_t row = 0; row < op->height; row++)
		for (uint32_t column = 0; column < op->width; column++)
			draw_pixel(memory, op, op->direction & 2 ? op->width - 1 - column : column,
				   op->direction & 1 ? op->height - 1 - row : row);
}
