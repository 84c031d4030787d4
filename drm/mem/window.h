/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_WINDOW_H
#define LOONGGPU_WINDOW_H

#include <linux/types.h>

struct dma_fence;
struct loonggpu_client;
struct loonggpu_window;

/**
 * struct loonggpu_block - the module's memory in a file's address space
 * @cpu: the kernel's mapping, cached and coherent
 * @address: the GPU's, page-aligned. A read-only page of NOPs follows the block.
 * @size: bytes, at least as many as were asked for
 *
 * The file's jobs can read all of it. It starts as zeros, or as the same file's
 * last user of it left it.
 */
struct loonggpu_block {
	void *cpu;
	u64 address;
	size_t size;
};

enum loonggpu_block_access {
	LOONGGPU_BLOCK_READ_ONLY,
	LOONGGPU_BLOCK_WRITABLE,	/* by the client's shaders too, so trust nothing in it */
};

struct loonggpu_window *loonggpu_window_create(struct loonggpu_client *client);
void loonggpu_window_close(struct loonggpu_window *window);
void loonggpu_window_destroy(struct loonggpu_window *window);

struct loonggpu_block *loonggpu_window_alloc(struct loonggpu_window *window, size_t size,
					     enum loonggpu_block_access access);
void loonggpu_window_free(struct loonggpu_block *block, struct dma_fence *fence);

#endif
