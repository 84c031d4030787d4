/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_DEBUGFS_H
#define LOONGGPU_DEBUGFS_H

struct drm_minor;

#ifdef CONFIG_DEBUG_FS
void loonggpu_debugfs_init(struct drm_minor *minor);
#else
static inline void loonggpu_debugfs_init(struct drm_minor *minor)
{
}
#endif

#endif
