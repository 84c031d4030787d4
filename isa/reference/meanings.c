// SPDX-License-Identifier: MIT
#include <string.h>

#include "meanings.h"

/* What follows a $ depends on the instruction; see print_part(). */
static const char *const by_operation[LGISA_OP_COUNT] = {
	[LGISA_OP_NOP] = "Does nothing",
	[LGISA_OP_EXIT] = "Ends the wave",
	[LGISA_OP_BARRIER] = "Waits until each wave of the workgroup is at a barrier or has ended",
	[LGISA_OP_CHECK] = "Waits for this wave's earlier accesses of the classes named",
	[LGISA_OP_JUMP] = "Goes to target",
	[LGISA_OP_BRANCH_ZERO] = "Goes to target if a is 0",
	[LGISA_OP_BRANCH_NONZERO] = "Goes to target unless a is 0",
	[LGISA_OP_CALL] =
		"Goes to the address a; d = the next instruction's address. What an offset does is unknown.",
	[LGISA_OP_GETPC] = "d = the next instruction's address (assumed)",
	[LGISA_OP_QUAD_PREFIX] =
		"Lane i of each four takes the source of the next `v_mov_b32` from the lane that bits 2i and 2i + 1 of offset name (assumed). Other uses are unknown.",
	[LGISA_OP_OTHER_PREFIX] = "Unknown: it changes the next instruction somehow",
	[LGISA_OP_MOVE_INDEX] = "Unknown. The scalar form gives a when b and c are 0.",
	[LGISA_OP_LOAD_SCALAR] = "d = consecutive words of memory",
	[LGISA_OP_LOAD] = "d = $n of memory$z",
	[LGISA_OP_LOAD_SIGNED] = "d = $n of memory, with the sign extended",
	[LGISA_OP_STORE] = "Stores the low $n of data",
	[LGISA_OP_LOAD_MATRIX] =
		"Each 8 lanes point at the 16-byte rows of one tile, and each register of d takes one tile, laid out for `v_mma_8816`",
	[LGISA_OP_LOAD_FORMAT] =
		"d = an element's components, converted from the descriptor's format",
	[LGISA_OP_STORE_FORMAT] =
		"Stores data as one element, converted to the descriptor's format",
	[LGISA_OP_LOAD_IMAGE] = "d = the texel at whole-number coordinates",
	[LGISA_OP_STORE_IMAGE] = "Stores data in the texel at whole-number coordinates",
	[LGISA_OP_SAMPLE] = "d = the image, filtered as the sampler says",
	[LGISA_OP_GATHER] =
		"d = one component of each of the four texels that a linear filter would read",
	[LGISA_OP_LOAD_SWIZZLED] = "Loads 8 bytes; how it rearranges the lanes is unknown",
	[LGISA_OP_STORE_SWIZZLED] = "Stores 8 bytes; how it rearranges the lanes is unknown",
	[LGISA_OP_LANE_ID] = "d = the lane's number in its wave (assumed)",
	[LGISA_OP_COUNT_BELOW] =
		"d = b + the number of bits of a that are set below this lane's bit",
	[LGISA_OP_READ_LANE] = "d = a of lane b (assumed)",
	[LGISA_OP_READ_FIRST_LANE] = "d = a of the first lane in the mask",
	[LGISA_OP_WRITE_LANE] = "Lane b of d = a (assumed)",
	[LGISA_OP_LANE_SEND] = "Sends data to d of lane address / 4, touching no memory (assumed)",
	[LGISA_OP_LANE_FETCH] = "d = data of lane address / 4, touching no memory (assumed)",
	[LGISA_OP_MMA_8816] =
		"Matrices across the wave: d (8 x 8) = a (8 x 16) * b (16 x 8) + c. Lane 4g + t has bytes 4t to 4t + 3 of row g of a and of column g of b, and columns 2t and 2t + 1 of row g of c and d$s",
	[LGISA_OP_MMA_323216] =
		"Matrices across the wave: d (32 x 32) = a (32 x 16) * b (16 x 32) + c, assumed to be 4 x 4 tiles as in `v_mma_8816`$s",
	[LGISA_OP_ADD] = "d = a + b",
	[LGISA_OP_SUB] = "d = $a - $b",
	[LGISA_OP_ADDC] = "d = a + b + $c",
	[LGISA_OP_SUBB] = "d = $a - $b - $c",
	[LGISA_OP_INEG] = "d = -a",
	[LGISA_OP_ABS_I32] = "d = the magnitude of a",
	[LGISA_OP_ABS_F32] = "d = the magnitude of a",
	[LGISA_OP_ABSDIFF_U32] = "d = the distance between a and b",
	[LGISA_OP_ABSDIFF_I32] = "d = the magnitude of a - b, after that has wrapped",
	[LGISA_OP_MUL] = "d = a * b",
	[LGISA_OP_MUL_F32] = "d = a * b",
	[LGISA_OP_MUL_F64] = "d = a * b",
	[LGISA_OP_MUL_HI_U32] = "d = the upper 32 bits of a * b",
	[LGISA_OP_MUL_HI_I32] = "d = the upper 32 bits of a * b",
	[LGISA_OP_MUL24_U32] = "d = a * b, of their low 24 bits",
	[LGISA_OP_MUL24_I32] = "d = a * b, of their low 24 bits",
	[LGISA_OP_MUL24_HI_U32] = "d = the upper 32 bits of a * b, of their low 24 bits",
	[LGISA_OP_MUL24_HI_I32] = "d = the upper 32 bits of a * b, of their low 24 bits",
	[LGISA_OP_MAD] = "d = a * b + c",
	[LGISA_OP_MAD24_U32] = "d = a * b + c, with the low 24 bits of a and b",
	[LGISA_OP_MAD24_I32] = "d = a * b + c, with the low 24 bits of a and b",
	[LGISA_OP_MIN_U32] = "d = the smaller of a and b",
	[LGISA_OP_MIN_I32] = "d = the smaller of a and b",
	[LGISA_OP_MIN_F32] = "d = the smaller of a and b",
	[LGISA_OP_MIN_F64] = "d = the smaller of a and b",
	[LGISA_OP_MAX_U32] = "d = the larger of a and b",
	[LGISA_OP_MAX_I32] = "d = the larger of a and b",
	[LGISA_OP_MAX_F32] = "d = the larger of a and b",
	[LGISA_OP_MAX_F64] = "d = the larger of a and b",
	[LGISA_OP_MIN3_U32] = "d = the smallest of a, b and c",
	[LGISA_OP_MIN3_I32] = "d = the smallest of a, b and c",
	[LGISA_OP_MIN3_F32] = "d = the smallest of a, b and c",
	[LGISA_OP_MAX3_U32] = "d = the largest of a, b and c",
	[LGISA_OP_MAX3_I32] = "d = the largest of a, b and c",
	[LGISA_OP_MAX3_F32] = "d = the largest of a, b and c",
	[LGISA_OP_MED3_U32] = "d = the middle one of a, b and c",
	[LGISA_OP_MED3_I32] = "d = the middle one of a, b and c",
	[LGISA_OP_MED3_F32] = "d = the middle one of a, b and c",
	[LGISA_OP_DP4A] = "d = c + the dot product of the four bytes of a and of b$s",
	[LGISA_OP_PACK_I16_I32] = "d = a below b, each clamped to 16 bits",
	[LGISA_OP_PACK_U16_U32] = "d = a below b, each clamped to 16 bits",
	[LGISA_OP_PACK_I8_I32] = "d = c, but its byte b (modulo 4) is a, clamped to 8 bits",
	[LGISA_OP_PACK_U8_U32] = "d = c, but its byte b (modulo 4) is a, clamped to 8 bits",
	[LGISA_OP_MOV] = "d = a",
	[LGISA_OP_SELECT] = "d = a if $c is set, or else b",
	[LGISA_OP_NOT] = "d = NOT a",
	[LGISA_OP_AND] = "d = a AND b",
	[LGISA_OP_OR] = "d = a OR b",
	[LGISA_OP_XOR] = "d = a XOR b",
	[LGISA_OP_NAND] = "d = NOT (a AND b)",
	[LGISA_OP_NOR] = "d = NOT (a OR b)",
	[LGISA_OP_XNOR] = "d = NOT (a XOR b)",
	[LGISA_OP_ANDN1] = "d = (NOT a) AND b",
	[LGISA_OP_ANDN2] = "d = a AND NOT b",
	[LGISA_OP_ORN1] = "d = (NOT a) OR b",
	[LGISA_OP_ORN2] = "d = a OR NOT b",
	[LGISA_OP_SLL] = "d = $a shifted left by $b",
	[LGISA_OP_SLL_B64] = "d = $a shifted left by $b",
	[LGISA_OP_SRL] = "d = $a shifted right by $b, filled with zeros",
	[LGISA_OP_SRL_B64] = "d = $a shifted right by $b, filled with zeros",
	[LGISA_OP_SRA] = "d = $a shifted right by $b, filled with its sign",
	[LGISA_OP_SRA_B64] = "d = $a shifted right by $b, filled with its sign",
	[LGISA_OP_ROTR] = "d = $a rotated right by $b",
	[LGISA_OP_SEXT_I8] = "d = the low 8 bits of a, with their sign extended",
	[LGISA_OP_SEXT_I16] = "d = the low 16 bits of a, with their sign extended",
	[LGISA_OP_BFE_U32] = "d = c bits of a, from bit b up",
	[LGISA_OP_BFE_I32] = "d = c bits of a, from bit b up, with their sign extended",
	[LGISA_OP_BFM] = "d = a run of a ones, from bit b up",
	[LGISA_OP_BFI] = "d = (b AND a) OR (c AND NOT a)",
	[LGISA_OP_BFREV] = "d = the bits of a in reverse order",
	[LGISA_OP_BITALIGN] = "d = 32 bits, from bit c up, of the pair with a below b",
	[LGISA_OP_BYTEALIGN] = "d = 4 bytes, from byte c (modulo 4) up, of the pair with a below b",
	[LGISA_OP_BYTEPERM] =
		"Each byte of c chooses that byte of d: 0 to 7 from the pair with a below b; 8 to 12 for 0; more for 255",
	[LGISA_OP_BCNT0] = "d = the number of zeros in a",
	[LGISA_OP_BCNT1] = "d = the number of ones in a",
	[LGISA_OP_CLO] = "d = the number of ones at the top of a, up to 32",
	[LGISA_OP_CLZ] = "d = the number of zeros at the top of a, up to 32",
	[LGISA_OP_CLB] = "d = the number of equal bits at the top of a, from 1 to 32",
	[LGISA_OP_CTO] = "d = the number of ones at the bottom of a, up to 32",
	[LGISA_OP_CTZ] = "d = the number of zeros at the bottom of a, up to 32",
	[LGISA_OP_WQM] = "d = a, with each group of four bits filled if any of them is set",
	[LGISA_OP_QUADMASK] = "d = one bit for each group of four bits of a, set if any of them is",
	[LGISA_OP_BITSET0] = "Clears bit a of d",
	[LGISA_OP_BITSET1] = "Sets bit a of d",
	[LGISA_OP_BITCMP0] = "d = whether bit $b of $a is clear",
	[LGISA_OP_BITCMP1] = "d = whether bit $b of $a is set",
	[LGISA_OP_CMP_I16] = "d = $?",
	[LGISA_OP_CMP_U16] = "d = $?",
	[LGISA_OP_CMP_I32] = "d = $?",
	[LGISA_OP_CMP_U32] = "d = $?",
	[LGISA_OP_CMP_I64] = "d = $?",
	[LGISA_OP_CMP_U64] = "d = $?",
	[LGISA_OP_CMP_F16] = "d = $?",
	[LGISA_OP_CMP_F32] = "d = $?",
	[LGISA_OP_CMP_F64] = "d = $?",
	[LGISA_OP_CVT_F32_I32] = "d = a as FP32",
	[LGISA_OP_CVT_F32_U32] = "d = a as FP32",
	[LGISA_OP_CVT_F32_F16] = "d = a as FP32",
	[LGISA_OP_CVT_F32_F64] = "d = a as FP32",
	[LGISA_OP_CVT_F32_BYTE0] = "d = unsigned byte 0 of a, as FP32",
	[LGISA_OP_CVT_F32_BYTE1] = "d = unsigned byte 1 of a, as FP32",
	[LGISA_OP_CVT_F32_BYTE2] = "d = unsigned byte 2 of a, as FP32",
	[LGISA_OP_CVT_F32_BYTE3] = "d = unsigned byte 3 of a, as FP32",
	[LGISA_OP_CVT_F32OFF_I4] = "d = the signed low 4 bits of a, in sixteenths, as FP32",
	[LGISA_OP_CVT_F64_I32] = "d = a as FP64",
	[LGISA_OP_CVT_F64_U32] = "d = a as FP64",
	[LGISA_OP_CVT_F64_F32] = "d = a as FP64",
	[LGISA_OP_ADD_F32] = "d = a + b",
	[LGISA_OP_ADD_F64] = "d = a + b",
	[LGISA_OP_SUB_F32] = "d = $a - $b",
	[LGISA_OP_MAC_F32] = "d = a * b + d, with one rounding",
	[LGISA_OP_FMA_F32] = "d = a * b + c, with one rounding",
	[LGISA_OP_FMA_F64] = "d = a * b + c, with one rounding",
	[LGISA_OP_MUL_LEGACY_F32] = "d = a * b, where zero times anything is zero",
	[LGISA_OP_FMA_LEGACY_F32] = "d = a * b + c, or just c if a or b is zero",
	[LGISA_OP_COPYSIGN_F32] = "d = $a with the sign of $b",
	[LGISA_OP_FLOOR_F32] = "d = a rounded down",
	[LGISA_OP_FLOOR_F64] = "d = a rounded down",
	[LGISA_OP_CEIL_F32] = "d = a rounded up",
	[LGISA_OP_CEIL_F64] = "d = a rounded up",
	[LGISA_OP_RNDNE_F32] = "d = a rounded to the nearest whole number, ties to even",
	[LGISA_OP_RNDNE_F64] = "d = a rounded to the nearest whole number, ties to even",
	[LGISA_OP_TRUNC_F32] = "d = a rounded towards zero",
	[LGISA_OP_TRUNC_F64] = "d = a rounded towards zero",
	[LGISA_OP_FRACT_F32] = "d = a less its floor",
	[LGISA_OP_FRACT_F64] = "d = a less its floor",
	[LGISA_OP_LDEXP_F32] = "d = a times 2 to the integer power b",
	[LGISA_OP_LDEXP_F64] = "d = a times 2 to the integer power b",
	[LGISA_OP_FREXP_MANT_F32] = "d = the fraction that C's `frexp(a)` gives",
	[LGISA_OP_FREXP_MANT_F64] = "d = the fraction that C's `frexp(a)` gives",
	[LGISA_OP_FREXP_EXP_F32] = "d = the exponent that C's `frexp(a)` gives",
	[LGISA_OP_FREXP_EXP_F64] = "d = the exponent that C's `frexp(a)` gives",
	[LGISA_OP_RCP_F32] = "d = about 1 / a",
	[LGISA_OP_SQRT_F32] = "d = about the square root of a",
	[LGISA_OP_RSQ_F32] = "d = about 1 / the square root of a",
	[LGISA_OP_RCP_F64] = "d = 1 / a, to about 24 bits",
	[LGISA_OP_SQRT_F64] = "d = the square root of a, to about 24 bits (assumed)",
	[LGISA_OP_RSQ_F64] = "d = 1 / the square root of a, to about 24 bits (assumed)",
	[LGISA_OP_SIN_F32] = "d = about sin(2 pi a)",
	[LGISA_OP_COS_F32] = "d = about cos(2 pi a)",
	[LGISA_OP_LOG2_F32] = "d = about the logarithm of a to base 2",
	[LGISA_OP_EXP2_F32] = "d = about 2 to the power a",
	[LGISA_OP_CUBEFACE_F32] =
		"d = the cube face that the direction (a, b, c) meets: 0.0 to 5.0 for +X, -X, +Y, -Y, +Z, -Z",
	[LGISA_OP_CUBEMA_F32] = "d = 2 * whichever of a, b and c has the largest magnitude",
	[LGISA_OP_CUBES_F32] =
		"d = the component of the direction (a, b, c) that runs across its cube face",
	[LGISA_OP_CUBET_F32] =
		"d = the component of the direction (a, b, c) that runs down its cube face",
	[LGISA_OP_CMPCLASS_F16] =
		"d = whether b has the bit for what a is. From bit 0: signalling NaN, quiet NaN; negative infinity, normal, denormal, zero; positive zero, denormal, normal, infinity",
	[LGISA_OP_CMPCLASS_F32] =
		"d = whether b has the bit for what a is. From bit 0: signalling NaN, quiet NaN; negative infinity, normal, denormal, zero; positive zero, denormal, normal, infinity",
	[LGISA_OP_CMPCLASS_F64] =
		"d = whether b has the bit for what a is. From bit 0: signalling NaN, quiet NaN; negative infinity, normal, denormal, zero; positive zero, denormal, normal, infinity",
	[LGISA_OP_CVT_I32_F32] = "d = a as an integer, rounded towards zero and clamped",
	[LGISA_OP_CVT_U32_F32] = "d = a as an integer, rounded towards zero and clamped",
	[LGISA_OP_CVT_I32_F64] = "d = a as an integer, rounded towards zero and clamped",
	[LGISA_OP_CVT_U32_F64] = "d = a as an integer, rounded towards zero and clamped",
	[LGISA_OP_CVT_I32RPI_F32] = "d = a + 0.5 as an integer, rounded down and clamped (assumed)",
	[LGISA_OP_CVT_I32FLR_F32] = "d = a as an integer, rounded down and clamped",
	[LGISA_OP_CVT_F16_F32] = "d = a as FP16, with zeros above",
	[LGISA_OP_PACK_SNORM16_F32] =
		"d = a below b, each scaled from -1.0 to 1.0 into a signed 16 bits",
	[LGISA_OP_PACK_UNORM16_F32] =
		"d = a below b, each scaled from 0.0 to 1.0 into an unsigned 16 bits",
	[LGISA_OP_PACK_F16RTZ_F32] = "d = a below b, each as FP16 rounded towards zero",
	[LGISA_OP_PACK_U8_F32] =
		"d = c, but its byte b (modulo 4) is a, rounded towards zero and clamped to 8 bits",
	[LGISA_OP_ATOMIC32] = "$m",
	[LGISA_OP_ATOMIC64] = "$m",
	[LGISA_OP_GRAPHICS] = "Graphics only: $g",
};

/* By the start of the mnemonic, where the operation does not tell. The first match counts. */
static const struct {
	const char *start;
	enum lgisa_op op;
	const char *text;
} by_name[] = {
	{ "flag", LGISA_OP_NOP, "Unknown; the model does nothing" },
	{ "v_fcvt", LGISA_OP_NOP, "Named as a conversion, but an LG200 does nothing" },
	{ "s_cmp_imm", LGISA_OP_UNKNOWN, "Unknown" },
	{ "trap", LGISA_OP_UNKNOWN,
	  "Enters a trap handler; the details are unknown, and it has hung a board" },
	{ "rfe", LGISA_OP_UNKNOWN, "Leaves a trap handler; the details are unknown" },
	{ "getreg", LGISA_OP_UNCOMPARED, "Reads a hardware register; their numbers are unknown" },
	{ "jp", LGISA_OP_UNCOMPARED, "Uses a stack for control flow; what it holds is unknown" },
	{ "copy_sm", LGISA_OP_UNCOMPARED_ACCESS,
	  "Copies between shared and other memory; its operands are unknown" },
	{ "getresinfo", LGISA_OP_UNCOMPARED_ACCESS,
	  "Unknown; by its name it describes an image" },
	{ "getlod", LGISA_OP_UNCOMPARED_ACCESS,
	  "Unknown; by its name it gives a level of detail" },
	{ "load_v_tex", LGISA_OP_UNCOMPARED_ACCESS,
	  "Loads a texel; the form of the result is unknown" },
	{ "store_v_tex", LGISA_OP_UNCOMPARED_ACCESS,
	  "Stores a texel; the form of the data is unknown" },
	{ "load_v_buff", LGISA_OP_UNCOMPARED_ACCESS,
	  "Loads an element in a format that is unknown" },
	{ "store_v_buff", LGISA_OP_UNCOMPARED_ACCESS,
	  "Stores an element in a format that is unknown" },
};

static const char *const atomics[] = {
	[LGISA_ATOMIC_SWAP] = "x",
	[LGISA_ATOMIC_CAS] = "the new value if m equals the expected one",
	[LGISA_ATOMIC_ADD] = "m + x",
	[LGISA_ATOMIC_SUB] = "m - x",
	[LGISA_ATOMIC_SMIN] = "the smaller of m and x, signed",
	[LGISA_ATOMIC_UMIN] = "the smaller of m and x, unsigned",
	[LGISA_ATOMIC_SMAX] = "the larger of m and x, signed",
	[LGISA_ATOMIC_UMAX] = "the larger of m and x, unsigned",
	[LGISA_ATOMIC_AND] = "m AND x",
	[LGISA_ATOMIC_OR] = "m OR x",
	[LGISA_ATOMIC_XOR] = "m XOR x",
	[LGISA_ATOMIC_INC] = "m + 1, or 0 once m has reached x",
	[LGISA_ATOMIC_DEC] = "m - 1, or x if m is 0 or above x",
	[LGISA_ATOMIC_FMIN] = "x if, as floats, x < m",
	[LGISA_ATOMIC_FMAX] = "x if, as floats, x > m",
	[LGISA_ATOMIC_INERT] = "m: whatever the name says, an LG200 changes nothing",
};

static const char *const stage_operations[] = {
	[LGISA_STAGE_READ] = "data = channels of a stage's record",
	[LGISA_STAGE_WRITE] = "puts data in channels of the lane's record",
	[LGISA_STAGE_EXPORT] = "hands the record to the next stage",
	[LGISA_STAGE_EMIT2] = "emits a vertex from a geometry shader; the details are unknown",
	[LGISA_STAGE_EMIT3] = "emits a vertex from a geometry shader; the details are unknown",
	[LGISA_STAGE_LOAD_INTERP] = "d = the coefficients of a fragment's input",
	[LGISA_STAGE_INTERP_1] = "starts interpolating an input, from a weight and coefficients",
	[LGISA_STAGE_INTERP_2] = "adds the second weight's share to d (assumed)",
	[LGISA_STAGE_INTERP_MOV] = "d = an input without interpolation (assumed)",
};

static void print_compare(const struct lgisa_desc *desc)
{
	static const char *const relations[] = {
		"false", "whether a < b", "whether a = b", "whether a <= b", "whether a > b",
		"whether a < b or a > b", "whether a >= b", "true",
	};

	fputs(relations[desc->variant & ~LGISA_UNORDERED], stdout);
	if (desc->op >= LGISA_OP_FIRST_F32)
		printf("; with a NaN, %s", desc->variant & LGISA_UNORDERED ? "true" : "false");
}

static void print_part(const struct lgisa_desc *desc, char part)
{
	bool swap = desc->variant & LGISA_SWAP;

	switch (part) {
	case 'a':
	case 'b':
		putchar((part == 'a') == swap ? 'b' : 'a');
		break;
	case 'c':
		fputs(lgisa_field(desc, LGISA_CARRY) ? "the lane's bit of carry" :
		      lgisa_field(desc, LGISA_PRED) ? "the lane's bit of c" : "(c != 0)", stdout);
		break;
	case 'n':
		printf("%u bits", 8 * desc->variant);
		break;
	case 'z':
		fputs(desc->variant < 4 ? ", with zeros above" : "", stdout);
		break;
	case 's':
		printf("; a is %ssigned and b %ssigned", desc->variant & LGISA_SIGNED_A ? "" : "un",
		       desc->variant & LGISA_SIGNED_B ? "" : "un");
		break;
	case 'm':
		printf("d = m, and m becomes %s", atomics[desc->variant]);
		break;
	case 'g':
		fputs(stage_operations[desc->variant], stdout);
		break;
	default:
		print_compare(desc);
	}
}

static void print_image_operands(unsigned int variant)
{
	printf("%s. The address is %s%s%s%scoordinates%s%s",
	       variant & LGISA_TEX_LEVEL0 ? ", at level 0" : "",
	       variant & LGISA_TEX_OFFSET ? "texel offsets, " : "",
	       variant & LGISA_TEX_BIAS ? "level bias, " : "",
	       variant & LGISA_TEX_COMPARE ? "depth to compare with, " : "",
	       variant & LGISA_TEX_GRAD ? "gradients, " : "",
	       variant & LGISA_TEX_LEVEL ? ", level" : "",
	       variant & LGISA_TEX_CLAMP ? ", least level" : "");
}

bool print_meaning(const struct lgisa_desc *desc)
{
	const char *text = by_operation[desc->op];

	for (size_t i = 0; i < sizeof(by_name) / sizeof(*by_name); i++) {
		if (by_name[i].op == desc->op &&
		    !strncmp(desc->mnemonic, by_name[i].start, strlen(by_name[i].start))) {
			text = by_name[i].text;
			break;
		}
	}
	if (!text)
		return false;
	for (; *text; text++) {
		if (*text == '$')
			print_part(desc, *++text);
		else
			putchar(*text);
	}
	if (desc->op >= LGISA_OP_LOAD_IMAGE && desc->op <= LGISA_OP_GATHER)
		print_image_operands(desc->variant);
	else if (lgisa_field(desc, LGISA_CARRY))
		fputs("; carry = the lanes that carry or borrow", stdout);
	else if (desc->op >= LGISA_OP_FIRST_LANEWISE && (desc->variant & LGISA_SCC_CARRY))
		fputs("; `SCC` = the carry or borrow (assumed)", stdout);
	return true;
}
