/* SPDX-License-Identifier: MIT */
/*
 * How display controller registers are named.
 *
 * The chips hold the same registers at different offsets: layout A on the
 * 7A2000 and 2K2000, layout B on the 2K3000 and 3B6000M. A register's macro
 * is therefore a constant that carries, for each layout, its offset in BAR 0
 * and the distance to its second instance (pipe, cursor, port or bus 1).
 * lgpu_dc_offset() turns it into an offset.
 */
#ifndef LGPU_HW_DC_REG_H
#define LGPU_HW_DC_REG_H

#define LGPU_DC_BAR_SIZE	0x10000
#define LGPU_DC_PIPES		2

enum lgpu_dc_layout {
	LGPU_DC_LAYOUT_A,
	LGPU_DC_LAYOUT_B,
};

/* The offset of a register that a layout does not have. */
#define LGPU_DC_ABSENT		0xffff

#define LGPU_DC_REG(a, a_step, b, b_step)					\
	((unsigned long long)(a) | (unsigned long long)(a_step) << 16 |		\
	 (unsigned long long)(b) << 32 | (unsigned long long)(b_step) << 48)

#define LGPU_DC_SHARED_REG(a, b)	LGPU_DC_REG(a, 0, b, 0)
#define LGPU_DC_LAYOUT_B_REG(b)		LGPU_DC_SHARED_REG(LGPU_DC_ABSENT, b)

/* The distance between a register's two instances; zero if there is only one. */
static inline unsigned int lgpu_dc_step(enum lgpu_dc_layout layout, unsigned long long reg)
{
	return (reg >> (layout == LGPU_DC_LAYOUT_A ? 16 : 48)) & 0xffff;
}

/* The offset in BAR 0 of instance @index of @reg, or LGPU_DC_ABSENT. */
static inline unsigned int lgpu_dc_offset(enum lgpu_dc_layout layout, unsigned long long reg,
					  unsigned int index)
{
	unsigned int first = (reg >> (layout == LGPU_DC_LAYOUT_A ? 0 : 32)) & 0xffff;

	return first + index * lgpu_dc_step(layout, reg);
}

#endif
