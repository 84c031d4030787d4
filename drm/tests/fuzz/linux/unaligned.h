/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_FUZZ_LINUX_UNALIGNED_H
#define LOONGGPU_FUZZ_LINUX_UNALIGNED_H

#include <linux/types.h>

static inline u16 get_unaligned_le16(const u8 *bytes)
{
	return bytes[0] | bytes[1] << 8;
}

static inline u32 get_unaligned_le32(const u8 *bytes)
{
	return get_unaligned_le16(bytes) | (u32)get_unaligned_le16(bytes + 2) << 16;
}

#endif
