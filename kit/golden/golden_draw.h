/* SPDX-License-Identifier: MIT */
/*
 * The one draw that is known to the word and has run on an LG200: a triangle that
 * covers a target of 4x4 pixels. It is from the Unofficial LoongArch Intrinsics
 * Guide (MIT; Jiajie Chen and contributors).
 */
#ifndef GOLDEN_DRAW_H
#define GOLDEN_DRAW_H

#include <stdint.h>
#include <string.h>

/* Five buffers of 16 KiB from this address on, and a sixth as a guard. */
#define GOLDEN_ADDRESS	0x100000000ULL
#define GOLDEN_BUFFER	0x4000
#define GOLDEN_BYTES	(6 * GOLDEN_BUFFER)
#define GOLDEN_DWORDS	528
#define GOLDEN_CRC32	0x246cf0f2

/* Where each buffer starts, in dwords. */
#define GOLDEN_TARGET	0x1000
#define GOLDEN_VERTEX	0x2000
#define GOLDEN_FRAGMENT	0x3000
#define GOLDEN_COMMANDS	0x4000
#define GOLDEN_STATE(offset) (GOLDEN_COMMANDS + 3 + (offset) / 4)

/* @memory is zeroed. */
static inline void golden_draw_write(uint32_t *memory)
{
	static const struct {
		uint32_t at, count, words[32];
	} runs[] = {
		{ GOLDEN_COMMANDS, 3, { 0xf04, 0xa, 0x20000001 } },
		{ GOLDEN_STATE(0x000), 4, { 0x400, 3, 1, 3 } },
		{ GOLDEN_STATE(0x030), 2, { 0x04000100, 0x00100000 } },
		{ GOLDEN_STATE(0x048), 10, {
			0x40000000, 0x40000000, 0x40000000, 0x40000000, 0x3f000000, 0x3f000000,
			0x00040000, 0x00040000, 0, 0x3f800000 } },
		{ GOLDEN_STATE(0x308), 7, {
			0x45fff400, 0x45fff400, 0x45fff400, 0x45fff400, 0, 0xffff, 0x00040004 } },
		{ GOLDEN_STATE(0x340), 1, { 0x78000000 } },
		{ GOLDEN_STATE(0x370), 7, {
			0x4000, 1, 0x06880000, 0x00040004, 0x00400001, 0, 0x60 } },
		{ GOLDEN_STATE(0x4c0), 1, { 0x24 } },
		{ GOLDEN_STATE(0x4dc), 1, { 0x404 } },
		{ GOLDEN_STATE(0x530), 3, { 0x0020f077, 0, 9 } },
		{ GOLDEN_STATE(0x600), 18, {
			0x810, 0x00680403, 0, 0, 0x8000, 1, 0, 0,
			0, 1, 0x100, 1, 0x100, 1, 0x200, 1, 0x400, 1 } },
		{ GOLDEN_STATE(0x720), 16, {
			0x1010, 0x00800f05, 0, 0, 0xc000, 1, 0, 0,
			0, 1, 0x100, 1, 0x100, 1, 0x200, 1 } },
		{ GOLDEN_STATE(0x800), 2, { 3, 0xf05 } },
		{ GOLDEN_VERTEX, 26, {
			0x40400000, 0x40170000, 0x0001000a, 0x10000008, 0x010000a1, 0x10448008,
			0x0401f300, 0x100e0000, 0x010000a0, 0x10448008, 0x0501f300, 0x100e0000,
			0x06000066, 0x10098000, 0x070000f2, 0x10098000, 0x00000000, 0x3a804004,
			0x0000000f, 0x40320000, 0x00000000, 0x33000004, 0x0000000f, 0x40320000,
			0x00000000, 0x402e0000 } },
		{ GOLDEN_FRAGMENT, 32, {
			0x3e4ccccd, 0x40170000, 0x3ecccccd, 0x40170100, 0x3f19999a, 0x40170200,
			0x00000000, 0x10098000, 0x01000001, 0x10098000, 0x02000002, 0x10098000,
			0x030000f2, 0x10098000, 0x00000100, 0x101a8009, 0x01000302, 0x101a8009,
			0x00000000, 0x39c00002, 0x0000000f, 0x40320000, 0x00000001, 0x39c01002,
			0x0000000f, 0x40320000, 0x00000000, 0x33400002, 0x0000000f, 0x40320000,
			0x00000000, 0x402e0000 } },
	};

	for (size_t i = 0; i < sizeof(runs) / sizeof(*runs); i++)
		memcpy(&memory[runs[i].at], runs[i].words, runs[i].count * sizeof(*memory));
	memset(&memory[GOLDEN_TARGET], 0xcd, GOLDEN_BUFFER);
}

/* What the draw makes of memory that golden_draw_write() has filled. */
static inline void golden_draw_result(uint32_t *memory)
{
	for (unsigned int i = 0; i < 16; i++)
		memory[GOLDEN_TARGET + i / 4 * 64 + i % 4] = 0xff996633;
}

#endif
