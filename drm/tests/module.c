// SPDX-License-Identifier: GPL-2.0-or-later
/* Each test includes the source that it tests, so the driver exports nothing for them. */

#include <linux/module.h>

MODULE_DESCRIPTION("KUnit tests of the loonggpu driver");
MODULE_LICENSE("GPL");
