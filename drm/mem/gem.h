/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_GEM_H
#define LOONGGPU_GEM_H

#include <linux/types.h>

struct dma_buf;
struct dma_buf_attachment;
struct drm_device;
struct drm_file;
struct drm_printer;
struct sg_table;

extern const struct drm_gem_object_funcs loonggpu_gem_funcs;

struct drm_gem_object *loonggpu_gem_import(struct drm_device *drm, struct dma_buf *dma_buf);
struct drm_gem_object *loonggpu_gem_import_sg_table(struct drm_device *drm,
						    struct dma_buf_attachment *attach,
						    struct sg_table *sgt);
void loonggpu_gem_show_fdinfo(struct drm_printer *p, struct drm_file *file);

int loonggpu_gem_create_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_gem_mmap_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_gem_wait_idle_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_gem_op_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_gem_metadata_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
