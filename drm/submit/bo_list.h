/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_BO_LIST_H
#define LOONGGPU_BO_LIST_H

#include <linux/kref.h>

struct drm_device;
struct drm_file;
struct drm_loonggpu_bo_list_in;
struct loonggpu_client;

/**
 * struct loonggpu_bo_list - buffers that a submission needs; never changed
 * @ref: held by its id and by submissions under way
 * @has_userptr: one of them is a user pointer
 * @count: how many
 * @bos: each with a reference
 */
struct loonggpu_bo_list {
	struct kref ref;
	bool has_userptr;
	unsigned int count;
	struct loonggpu_bo *bos[];
};

struct loonggpu_bo_list *loonggpu_bo_list_create(struct drm_file *file,
						 const struct drm_loonggpu_bo_list_in *in);
struct loonggpu_bo_list *loonggpu_bo_list_lookup(struct loonggpu_client *client, u32 id);
void loonggpu_bo_list_put(struct loonggpu_bo_list *list);
void loonggpu_bo_list_close_all(struct loonggpu_client *client);
int loonggpu_bo_list_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
