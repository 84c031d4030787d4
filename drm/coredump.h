/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_COREDUMP_H
#define LOONGGPU_COREDUMP_H

#include <linux/types.h>

struct drm_printer;
struct loonggpu_device;

#define LOONGGPU_CAUSE_BYTES	176

int loonggpu_coredump_init(struct loonggpu_device *ldev);
void loonggpu_coredump_fini(struct loonggpu_device *ldev);
void loonggpu_coredump_set_cause(struct loonggpu_device *ldev, const char *cause);
void loonggpu_coredump_capture(struct loonggpu_device *ldev);
void loonggpu_coredump_print_words(const __le32 *words, u32 count, struct drm_printer *p);

#endif
