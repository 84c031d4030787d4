/* SPDX-License-Identifier: MIT */
/* Builds what a user compute queue needs to run one kernel. */
#ifndef LOONGGPU_BUILDERS_DISPATCH_H
#define LOONGGPU_BUILDERS_DISPATCH_H

#include <loonggpu-encode/launch.h>

/*
 * Writes LGPU_DISPATCH_DWORDS to @stream and LGPU_DESCRIPTOR_DWORDS to @descriptor. Returns
 * -EINVAL, and writes nothing, if @dispatch breaks a limit or an alignment of launch.h.
 */
int lgenc_dispatch(const struct lgpu_dispatch *dispatch, uint32_t *stream, uint32_t *descriptor);

#endif
