/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_USERQ_H
#define LOONGGPU_USERQ_H

#include <linux/types.h>

#include "hw/mmu.h"

struct drm_device;
struct drm_file;
struct drm_printer;
struct loonggpu_client;
struct loonggpu_device;
struct loonggpu_fault;

/* One for each VMID that the firmware can give. What it does with more processes is unknown. */
#define LOONGGPU_MAX_USERQS	(LGPU_LG2_VMIDS - LGPU_VMID_FIRST_COMPUTE)

int loonggpu_userqs_init(struct loonggpu_device *ldev);
void loonggpu_userqs_fault(struct loonggpu_device *ldev, const struct loonggpu_fault *fault);

/* These four also take a GPU without user queues. */
bool loonggpu_userqs_exist(struct loonggpu_device *ldev);
bool loonggpu_userqs_stop(struct loonggpu_device *ldev);
void loonggpu_userqs_start(struct loonggpu_device *ldev);
void loonggpu_userqs_print(struct loonggpu_device *ldev, struct drm_printer *p);

/* And these a file without one. */
void loonggpu_userq_pause(struct loonggpu_client *client);
void loonggpu_userq_defer_resume(struct loonggpu_client *client);
void loonggpu_userq_resume(struct loonggpu_client *client);
void loonggpu_userq_flush_tlb(struct loonggpu_client *client);
void loonggpu_userq_close(struct loonggpu_client *client);

int loonggpu_userq_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
