// SPDX-License-Identifier: GPL-2.0-or-later
#include <float.h>
#include <math.h>

#include "answers.h"

#define CARRY (1ULL << 32)

enum { UNSEARCHED, COMPARE };

static const struct question *asked;
static struct answer given;

static int64_t field(uint64_t value, unsigned int first, unsigned int count)
{
	return (value >> first) % (1ULL << count);
}

static int64_t signed_field(uint64_t value, unsigned int first, unsigned int count)
{
	return count ? field(value, first, count) - (field(value, first + count - 1, 1) << count) :
		       0;
}

typedef int64_t extractor(uint64_t value, unsigned int first, unsigned int count);

static int64_t dot(extractor *of_a, uint64_t a, extractor *of_b, uint64_t b)
{
	int64_t sum = 0;

	for (unsigned int bit = 0; bit < 32; bit += 8)
		sum += of_a(a, bit, 8) * of_b(b, bit, 8);
	return sum;
}

static uint32_t halves(uint16_t low, uint16_t high)
{
	return low + 65536u * high;
}

static uint32_t with_byte(uint32_t word, unsigned int index, uint8_t byte)
{
	((uint8_t *)&word)[index] = byte;
	return word;
}

static uint32_t permuted(uint64_t bytes, uint32_t selectors)
{
	uint8_t table[256];
	uint32_t result = 0;

	memset(table, 0xff, sizeof(table));
	memset(table, 0, 13);
	memcpy(table, &bytes, sizeof(bytes));
	for (unsigned int i = 0; i < 4; i++)
		result = with_byte(result, i, table[field(selectors, 8 * i, 8)]);
	return result;
}

static uint32_t mirrored(uint32_t value)
{
	uint32_t result = 0;

	for (unsigned int bit = 0; bit < 32; bit++)
		result = 2 * result + field(value, bit, 1);
	return result;
}

static uint32_t run_of(int64_t digit, uint32_t value)
{
	unsigned int count = 0;

	while (count < 32 && field(value, count, 1) == digit)
		count++;
	return count;
}

static uint32_t every_fourth(uint32_t value)
{
	uint32_t result = 0;

	for (unsigned int i = 0; i < 8; i++)
		result |= field(value, 4 * i, 1) << i;
	return result;
}

static int by_value(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return x != y ? (x > y) - (x < y) : !!signbit(y) - !!signbit(x);
}

static double ranked(double x, double y, double z, unsigned int rank)
{
	double all[] = { x, y, z };

	if (isnan(x) || isnan(y) || isnan(z))
		return NAN;
	qsort(all, 3, sizeof(*all), by_value);
	return all[rank];
}

static double cube(double x, double y, double z, const double *by_face)
{
	double major = ranked(fabs(x), fabs(y), fabs(z), 2);

	if (isnan(major))
		return NAN;
	return fabs(z) == major ? by_face[4 + !!signbit(z)] :
	       fabs(y) == major ? by_face[2 + !!signbit(y)] : by_face[!!signbit(x)];
}

/* The source is cut to 24 bits. If that makes it a power of two, the result is 2^-21 short. */
static double coarse_reciprocal(double x)
{
	int unit;
	double kept;

	if (!x || !isfinite(x))
		return 1 / x;
	unit = MAX(ilogb(x), DBL_MIN_EXP - 1) - 23;
	kept = scalbn(trunc(scalbn(x, -unit)), unit);
	if (kept != x && kept && fabs(scalbn(kept, -ilogb(kept))) == 1)
		return 1 / kept * (1 - 1.0 / (1 << 21));
	return 1 / kept;
}

static double smallest_normal(unsigned int width)
{
	return width == 16 ? 1.0 / 16384 : width == 32 ? FLT_MIN : DBL_MIN;
}

double number(uint64_t bits, unsigned int width, bool keep_denormals)
{
	int exponent = field(bits, 10, 5), mantissa = field(bits, 0, 10);
	double value = exponent == 31 ? (mantissa ? NAN : INFINITY) :
		       exponent ? ldexp(1024 + mantissa, exponent - 25) : ldexp(mantissa, -24);

	value = field(bits, 15, 1) ? -value : value;
	if (width == 32)
		value = lgm_float(bits);
	else if (width == 64)
		memcpy(&value, &bits, sizeof(value));
	return keep_denormals || !(fabs(value) < smallest_normal(width)) ? value :
									   copysign(0, value);
}

static uint32_t single(float value)
{
	given.nan_width = isnan(value) ? 32 : 0;
	return lgm_float_bits(number(lgm_float_bits(value), 32,
				     asked->denormals & LGM_KEEP_RESULTS));
}

static uint64_t wide(double value)
{
	uint64_t bits;

	given.nan_width = isnan(value) ? 64 : 0;
	if (!(asked->denormals & LGM_KEEP_RESULTS) && fabs(value) < DBL_MIN)
		value = copysign(0, value);
	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

/* By a search of all the halves, which are in order. */
static uint16_t half(double value, bool toward_zero)
{
	uint16_t low = 0;
	double middle;

	given.unpredicted |= isnan(value);
	for (uint16_t step = 0x4000; step; step /= 2)
		if (low + step <= 0x7c00 && number(low + step, 16, true) <= fabs(value))
			low += step;
	middle = low == 0x7bff ? 65520 : (number(low, 16, true) + number(low + 1, 16, true)) / 2;
	if (!toward_zero && (fabs(value) > middle || (fabs(value) == middle && low % 2)))
		low++;
	return low | (signbit(value) ? 0x8000 : 0);
}

static int64_t whole(double value, double low, double high)
{
	return isnan(value) ? 0 : (int64_t)CLAMP(value, low, high);
}

static unsigned int class_of(uint64_t bits, unsigned int width)
{
	double value = number(bits, width, true), size = fabs(value);

	if (isnan(value))
		return field(bits, width == 16 ? 9 : width == 32 ? 22 : 51, 1);
	if (signbit(value))
		return isinf(value) ? 2 : size >= smallest_normal(width) ? 3 : size ? 4 : 5;
	return isinf(value) ? 9 : size >= smallest_normal(width) ? 8 : size ? 7 : 6;
}

/* "cmp_nlt_f32" and the like. */
static bool compare(const char *name, uint64_t a, uint64_t b, double x, double y)
{
	const char *type = strrchr(name, '_') + 1, *test = name + strlen("cmp_");
	uint64_t bias = *type == 'i' ? 1ULL << 63 : 0;
	bool less = x < y, equal = x == y, greater = x > y, negate = false;

	if (*type != 'f') {
		a = (a << (64 - asked->width)) + bias;
		b = (b << (64 - asked->width)) + bias;
		less = a < b;
		equal = a == b;
		greater = a > b;
	}
	if (g_str_has_prefix(test, "ne_"))
		return !equal;
	if (*test == 'n') {
		negate = true;
		test++;
	}
	switch (test[0] << 8 | test[1]) {
	case 'l' << 8 | 't':
		return negate != less;
	case 'l' << 8 | 'e':
		return negate != (less || equal);
	case 'e' << 8 | 'q':
		return negate != equal;
	case 'g' << 8 | 'e':
		return negate != (greater || equal);
	case 'g' << 8 | 't':
		return negate != greater;
	case 'l' << 8 | 'g':
		return negate != (less || greater);
	default:
		return *test == 't' || *test == (isunordered(x, y) ? 'u' : 'o');
	}
}

/* The names are compared only until the line is known. */
static bool selects(struct question *question, const char *names, int line)
{
	char key[40];

	if (question->line == UNSEARCHED) {
		snprintf(key, sizeof(key), " %s ", question->name);
		if (strstr(names, key))
			question->line = line;
	}
	return question->line == line;
}

#define ANSWER(names, result) do { \
	if (selects(question, " " names " ", __LINE__)) \
		bits = (result); \
} while (0)

struct answer answer(struct question *question, const uint64_t sources[3], uint32_t d, bool bit)
{
	uint64_t a = sources[0], b = sources[1], c = sources[2], bits = 0;
	int64_t i = (int32_t)a, j = (int32_t)b, k = (int32_t)c;
	bool keep = question->denormals & LGM_KEEP_INPUTS, literal = question->literal;
	unsigned int width = question->width;
	double x = number(a, width, keep), y = number(b, width, keep), z = number(c, width, keep);

	asked = question;
	given = (struct answer){ 0 };
	if (question->line == COMPARE) {
		given.bits = compare(question->name, a, b, x, y);
		return given;
	}
#include "answers.def"
	given.bits = bits;
	return given;
}

bool question_init(struct question *question, const char *mnemonic)
{
	static const uint64_t zeros[3];
	const char *imm = strstr(mnemonic, "_imm_");
	char *name = question->name;

	if (mnemonic[1] != '_' || !strcmp(mnemonic, "s_cmp_imm"))
		return false;
	*question = (struct question){ .literal = imm };
	snprintf(name, sizeof(question->name), "%.*s%s", imm ? (int)(imm - mnemonic) - 2 : 30,
		 mnemonic + 2, imm ? imm + strlen("_imm") : "");
	question->width = g_str_has_suffix(name, "64") ? 64 :
			  g_str_has_suffix(name, "16") ? 16 :
							 32;
	question->line = g_str_has_prefix(name, "cmp_") ? COMPARE : UNSEARCHED;
	answer(question, zeros, 0, false);
	return question->line != UNSEARCHED;
}
