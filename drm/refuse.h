/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_REFUSE_H
#define LOONGGPU_REFUSE_H

#include <drm/drm_print.h>

/* Gives @error, and tells whoever has set drm.debug=0x2 why. */
#define loonggpu_refuse(drm, error, why, ...) ({	\
	drm_dbg(drm, why "\n", ##__VA_ARGS__);		\
	(error);					\
})

#endif
