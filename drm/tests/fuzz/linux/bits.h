/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_FUZZ_LINUX_BITS_H
#define LOONGGPU_FUZZ_LINUX_BITS_H

#define BIT(n) (1UL << (n))

#endif
