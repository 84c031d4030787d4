// SPDX-License-Identifier: GPL-2.0-or-later
/* The 7A2000's VGA and the 2K2000's parallel output. Both follow their pipe unprompted. */

#include <drm/drm_edid.h>

#include "kms/output.h"

static bool vga_detect(struct loonggpu_output *output)
{
	struct loonggpu_output *other;

	/* If the pipe's HDMI output has a monitor, that is who answers on the shared bus. */
	loonggpu_for_each_output(output->kms, other)
		if (other != output && other->pipe == output->pipe &&
		    loonggpu_output_connected(other))
			return false;

	return drm_probe_ddc(output->connector.ddc);
}

const struct loonggpu_output_funcs loonggpu_vga_funcs = {
	.kind = LOONGGPU_OUTPUT_VGA,
	.needs_chipcfg = true,
	.detect = vga_detect,
};
