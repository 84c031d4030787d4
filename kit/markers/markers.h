/* SPDX-License-Identifier: MIT */
/* Shaders that leave a marker in every register and in shared memory, and others that count it. */
#ifndef MARKERS_H
#define MARKERS_H

#include <stdint.h>

#define MARKER 0x5ec2e7ed

/* What the shaders write. It starts zeroed. */
struct marker_counts {
	uint32_t vgprs, sgprs, predicates, shared;	/* markers found, once for each lane */
	uint32_t arrived;
};

/* A kernel's arguments, or a fragment shader's constants. */
struct marker_arguments {
	uint64_t counts;
	uint32_t size, format;
	uint32_t marker;
	uint32_t groups;	/* a kernel's groups wait until so many have arrived */
};

#define MARKER_ARGUMENTS(address, group_count) ((struct marker_arguments){ \
	(address), sizeof(struct marker_counts), 0x27fac, MARKER, (group_count) })

/* All work in v0 to v2 and s0 to s13, which a launch overwrites anyway. Waves have 32 lanes. */
#define MARKER_MACROS \
	".macro marker_begin from\n" \
	"	load_s_flat_w4 s[0:3], \\from, 0, 0\n" \
	"	load_s_flat_w2 s[8:9], \\from, 0, 16\n" \
	"	check k\n" \
	"	s_mov_b32 s10, -1\n" \
	"	v_mov_b32 p0, v2, 0\n" \
	".endm\n" \
	".macro marker_test from\n" \
	"	v_mov_b32 p0, v1, \\from\n" \
	"	v_cmp_eq_u32 p0, p1, v1, s8\n" \
	"	v_add_imm_u32 p1, v2, v2, 1\n" \
	".endm\n" \
	".macro marker_report word\n" \
	"	atomic_v_buff_add_i32 p0, v2, s[0:3], 0, 4 * \\word bl1\n" \
	"	check vm vs\n" \
	"	v_mov_b32 p0, v2, 0\n" \
	".endm\n" \
	".macro marker_count vgprs, bytes\n" \
	"	marker_test p1\n marker_test p2\n marker_test p3\n marker_report 2\n" \
	"  .rept \\vgprs - 3, i\n marker_test v[3 + i]\n .endr\n marker_report 0\n" \
	"  .rept 102 - 14, i\n marker_test s[14 + i]\n .endr\n marker_report 1\n" \
	"	v_mbcnt_u32 p0, v0, s10, 0\n v_sll_b32 p0, v0, v0, 2\n" \
	"  .rept \\bytes / 128\n" \
	"	load_sm_b32 p0, v1, v0\n check sm\n marker_test v1\n" \
	"	v_add_imm_u32 p0, v0, v0, 128\n" \
	"  .endr\n" \
	"	marker_report 3\n" \
	".endm\n" \
	".macro marker_leave vgprs, bytes\n" \
	"	v_mbcnt_u32 p0, v0, s10, 0\n v_sll_b32 p0, v0, v0, 2\n v_mov_b32 p0, v1, s8\n" \
	"  .rept \\bytes / 128\n" \
	"	store_sm_b32 p0, v1, v0\n check sm\n v_add_imm_u32 p0, v0, v0, 128\n" \
	"  .endr\n" \
	"  .rept \\vgprs, i\n v_mov_b32 p0, v[i], s8\n .endr\n" \
	"  .rept 102 - 14, i\n s_mov_b32 s[14 + i], s8\n .endr\n" \
	"	s_mov_b32 p1, s8\n s_mov_b32 p2, s8\n s_mov_b32 p3, s8\n" \
	".endm\n" \
	".macro marker_meet\n" \
	"	s_mov_b32 p1, 1\n s_add_imm_u32 s11, s0, 16\n" \
	"	v_mov_b32 p0, v0, s11\n v_mov_b32 p0, v1, s1\n v_mov_b32 p0, v2, 1\n" \
	"1:	atomic_v_flat_add_i32 p1, v2, v[0:1], 0, v2 bl1\n check vm\n" \
	"	v_cmp_lt_u32 p1, s11, v2, s9\n v_mov_b32 p0, v2, 0\n cb s11, 1b\n" \
	".endm\n"

/* Formats that take the vector registers and the shared bytes. Groups are of one wave. */
#define MARKER_LEAVING_KERNEL \
	MARKER_MACROS "marker_begin s[6:7]\nmarker_meet\nmarker_leave %u, %u\ncheck 15\nnop\nexit\n"
#define MARKER_COUNTING_KERNEL \
	MARKER_MACROS "marker_begin s[6:7]\nmarker_count %u, %u\nmarker_meet\ncheck 15\nnop\nexit\n"

/* For draw.h. They export nothing. */
#define MARKER_LEAVING_FRAGMENT \
	MARKER_MACROS "marker_begin s[4:5]\nmarker_leave 256, 4096\nsettle\nexit\n"
#define MARKER_COUNTING_FRAGMENT \
	MARKER_MACROS "marker_begin s[4:5]\nmarker_count 256, 4096\nsettle\nexit\n"

#endif
