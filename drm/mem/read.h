/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_READ_H
#define LOONGGPU_READ_H

#include <linux/types.h>

struct loonggpu_vm;

int loonggpu_vm_read(struct loonggpu_vm *vm, u64 addr, void *to, size_t size);

#endif
