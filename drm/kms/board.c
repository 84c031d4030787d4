// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What each chip has, and which of its outputs a board uses. The device tree's
 * ports decide if any is wired. Otherwise every output is offered, and the
 * video BIOS says more about one on each pipe.
 */

#include <linux/of.h>
#include <linux/of_graph.h>
#include <linux/pci.h>

#include <drm/drm_managed.h>
#include <drm/drm_panel.h>
#include <drm/drm_print.h>

#include "compat.h"
#include "device.h"
#include "kms/bridge.h"
#include "kms/output.h"

/* link-frequencies holds bit rates, in Hz; a symbol has ten bits. */
#define LINK_HZ_PER_SYMBOL_KHZ	10000
#define MAX_LINK_FREQUENCIES	8

static const struct loonggpu_dc_chip dc_7a2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.has_pixel_pll = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4,
	.max_khz = 340000,
	/* Sold with 2240x1400 panels, and reported to fail at 4K. */
	.max_size = { { 2560, 1600 }, { 2560, 1600 } },
	.outputs = {
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 1, .unit = 1 },
		{ &loonggpu_vga_7a2000_funcs, .pipe = 0, .unit = 0 },
	},
};

static const struct loonggpu_dc_chip dc_2k2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.has_pixel_pll = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4 | LGPU_DC_CFG_DECOMPRESS,
	.max_khz = 340000,
	.max_size = { { 4096, 2160 }, { 1920, 1200 } },
	.outputs = {
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_vga_funcs, .pipe = 1 },
	},
};

static const struct loonggpu_dc_chip dc_2k3000 = {
	.layout = LGPU_DC_LAYOUT_B,
	.has_dp = true,
	.ddc_controller = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4,
	.max_khz = 600000,
	.max_size = { { 4096, 2160 }, { 4096, 2160 } },
	.outputs = {
		{ &loonggpu_dp_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_hdmi_2k3000_funcs, .pipe = 1, .unit = 0 },
		{ &loonggpu_dp_funcs, .pipe = 1, .unit = 1 },
	},
};

static const struct loonggpu_dc_chip *const dc_chips[] = {
	[LOONGGPU_CHIP_7A2000] = &dc_7a2000,
	[LOONGGPU_CHIP_2K2000] = &dc_2k2000,
	[LOONGGPU_CHIP_2K3000] = &dc_2k3000,
};

static struct loonggpu_wiring default_wiring(enum loonggpu_output_kind kind)
{
	static const int connector_types[] = {
		[LOONGGPU_OUTPUT_VGA] = DRM_MODE_CONNECTOR_VGA,
		[LOONGGPU_OUTPUT_HDMI] = DRM_MODE_CONNECTOR_HDMIA,
		[LOONGGPU_OUTPUT_DP] = DRM_MODE_CONNECTOR_DisplayPort,
	};

	return (struct loonggpu_wiring){
		.connector_type = connector_types[kind],
		.hotplug = kind == LOONGGPU_OUTPUT_VGA ? LGPU_VBIOS_HOTPLUG_POLL :
							 LGPU_VBIOS_HOTPLUG_INTERRUPT,
		.dp_lanes = 4,
		.dp_rate = LOONGGPU_DP_HBR2,
	};
}

static enum loonggpu_output_kind kind_behind(u32 chip)
{
	const struct loonggpu_bridge *bridge = loonggpu_bridge_find(chip);

	switch (chip) {
	case LGPU_VBIOS_CHIP_INTERNAL_HDMI:
		return LOONGGPU_OUTPUT_HDMI;
	case LGPU_VBIOS_CHIP_INTERNAL_EDP:
	case LGPU_VBIOS_CHIP_INTERNAL_DP:
		return LOONGGPU_OUTPUT_DP;
	default:
		return bridge ? bridge->input : LOONGGPU_OUTPUT_VGA;
	}
}

/* The output that a link describes: the one its encoder names, or else the pipe's first. */
static struct loonggpu_output *output_of_link(struct loonggpu_kms *kms, unsigned int pipe, u32 chip)
{
	struct loonggpu_output *output, *first = NULL;

	loonggpu_for_each_output(kms, output) {
		if (output->pipe != pipe)
			continue;
		if (output->funcs->kind == kind_behind(chip))
			return output;
		first = first ?: output;
	}

	return first;
}

static void wire_from_vbios(struct loonggpu_kms *kms, unsigned int pipe)
{
	const struct loonggpu_vbios_link *link = &kms->ldev->vbios->links[pipe];
	struct loonggpu_output *output = output_of_link(kms, pipe, link->chip);
	const struct loonggpu_bridge *bridge = loonggpu_bridge_find(link->chip);

	if (!link->present || !output)
		return;

	output->wiring.table = link;
	output->wiring.bridge = bridge;

	switch (link->connector) {
	case LGPU_VBIOS_CONNECTOR_VGA:
	case LGPU_VBIOS_CONNECTOR_DVI_D:
	case LGPU_VBIOS_CONNECTOR_LVDS:
	case LGPU_VBIOS_CONNECTOR_DP:
	case LGPU_VBIOS_CONNECTOR_HDMI_A:
	case LGPU_VBIOS_CONNECTOR_EDP:
		output->wiring.connector_type = link->connector;
	}

	/* Only the HDMI outputs with bit-banged DDC have a choice of polling or interrupts. */
	if (link->hotplug == LGPU_VBIOS_HOTPLUG_ALWAYS_CONNECTED ||
	    (output->funcs->kind == LOONGGPU_OUTPUT_HDMI && !kms->chip->ddc_controller))
		output->wiring.hotplug = link->hotplug;

	if (bridge && bridge->always_connected)
		output->wiring.hotplug = LGPU_VBIOS_HOTPLUG_ALWAYS_CONNECTED;
	if (bridge && bridge->needs_firmware)
		drm_notice(kms->drm, "pipe %u: bridge %#x (%s) stays as the firmware set it\n",
			   pipe, link->chip, bridge->name);
}

static int wire_dp_link(struct device *dev, struct device_node *endpoint,
			struct loonggpu_wiring *wiring)
{
	u64 frequencies[MAX_LINK_FREQUENCIES], fastest = 0;
	int count;

	if (of_property_present(endpoint, "data-lanes")) {
		count = of_property_count_u32_elems(endpoint, "data-lanes");
		if (count != 1 && count != 2 && count != 4)
			return dev_err_probe(dev, -EINVAL,
					     "%pOF: data-lanes needs 1, 2 or 4 lanes\n",
					     endpoint);
		wiring->dp_lanes = count;
	}

	if (!of_property_present(endpoint, "link-frequencies"))
		return 0;

	count = of_property_read_variable_u64_array(endpoint, "link-frequencies", frequencies, 1,
						    ARRAY_SIZE(frequencies));
	for (int i = 0; i < count; i++)
		fastest = max(fastest, div_u64(frequencies[i], LINK_HZ_PER_SYMBOL_KHZ));
	if (fastest < LOONGGPU_DP_RBR)
		return dev_err_probe(dev, -EINVAL,
				     "%pOF: link-frequencies needs 1 to 8 values, one at least 1.62 GHz\n",
				     endpoint);

	wiring->dp_rate = min_t(u64, fastest, wiring->dp_rate);
	return 0;
}

static void board_put_panel(struct drm_device *drm, void *panel)
{
	loonggpu_put_found_panel(panel);
}

static int wire_panel(struct device *dev, struct device_node *node, struct loonggpu_output *output)
{
	struct drm_panel *panel = of_drm_find_panel(node);
	int ret;

	if (IS_ERR(panel))
		return dev_err_probe(dev, PTR_ERR(panel),
				     "%pOF is no connector, and no panel driver has taken it\n",
				     node);

	ret = drmm_add_action_or_reset(output->kms->drm, board_put_panel, panel);
	if (ret)
		return ret;

	/* Unbinds this device before the panel goes, and suspends it first. */
	if (!device_link_add(dev, panel->dev, DL_FLAG_AUTOREMOVE_CONSUMER))
		return dev_err_probe(dev, -EINVAL, "cannot depend on %pOF\n", node);

	output->echoes_power = true;
	output->wiring.panel = panel;
	output->wiring.hotplug = LGPU_VBIOS_HOTPLUG_ALWAYS_CONNECTED;
	output->wiring.connector_type = output->funcs->kind == LOONGGPU_OUTPUT_DP ?
					DRM_MODE_CONNECTOR_eDP :
					panel->connector_type ?: DRM_MODE_CONNECTOR_DPI;
	return 0;
}

/* Returns -ENOENT if the port leads nowhere. */
static int wire_from_device_tree(struct device *dev, unsigned int port,
				 struct loonggpu_output *output)
{
	static const struct of_device_id connectors[] __maybe_unused = {
		{ .compatible = "dp-connector", .data = (void *)DRM_MODE_CONNECTOR_DisplayPort },
		{ .compatible = "dvi-connector", .data = (void *)DRM_MODE_CONNECTOR_DVID },
		{ .compatible = "hdmi-connector", .data = (void *)DRM_MODE_CONNECTOR_HDMIA },
		{ .compatible = "vga-connector", .data = (void *)DRM_MODE_CONNECTOR_VGA },
		{}
	};
	struct device_node *endpoint __free(device_node) =
		of_graph_get_endpoint_by_regs(dev->of_node, port, -1);
	struct device_node *remote __free(device_node) =
		of_graph_get_remote_node(dev->of_node, port, -1);
	const struct of_device_id *connector;

	if (!remote)
		return -ENOENT;

	if (output->funcs->kind == LOONGGPU_OUTPUT_DP) {
		int ret = wire_dp_link(dev, endpoint, &output->wiring);

		if (ret)
			return ret;
	}

	connector = of_match_node(connectors, remote);
	if (!connector)
		return wire_panel(dev, remote, output);

	output->wiring.connector_type = (uintptr_t)connector->data;
	return 0;
}

static bool has_wired_ports(struct pci_dev *dc)
{
	struct device_node *node = dc->dev.of_node;
	char compatible[sizeof("pci0014,7a46")];

	if (!node || !of_graph_is_present(node) || !of_graph_get_endpoint_count(node))
		return false;

	/* Each chip numbers its ports in its own way. */
	snprintf(compatible, sizeof(compatible), "pci%04x,%04x", dc->vendor, dc->device);
	if (of_device_is_compatible(node, compatible))
		return true;

	dev_notice(&dc->dev, "ignoring the ports of %pOF, which is not compatible with %s\n", node,
		   compatible);
	return false;
}

/* Fills in the chip and its outputs, touching no hardware. Defers for a panel's driver. */
int loonggpu_board_read(struct loonggpu_kms *kms)
{
	struct device *dev = kms->drm->dev;
	bool has_ports = has_wired_ports(kms->ldev->dc);

	kms->chip = dc_chips[kms->ldev->chip->id];

	for (unsigned int i = 0; i < LOONGGPU_MAX_OUTPUTS && kms->chip->outputs[i].funcs; i++) {
		const struct loonggpu_dc_port *port = &kms->chip->outputs[i];
		struct loonggpu_output *output;
		int ret;

		if (port->funcs->needs_chipcfg && !kms->chipcfg) {
			drm_notice(kms->drm, "output %u is unusable without the chip configuration block\n",
				   i);
			continue;
		}

		output = drmm_kzalloc(kms->drm, sizeof(*output), GFP_KERNEL);
		if (!output)
			return -ENOMEM;

		output->kms = kms;
		output->funcs = port->funcs;
		output->pipe = port->pipe;
		output->unit = port->unit;
		output->wiring = default_wiring(port->funcs->kind);

		ret = has_ports ? wire_from_device_tree(dev, i, output) : 0;
		if (!ret)
			kms->outputs[i] = output;
		else if (ret != -ENOENT)
			return ret;
	}

	for (unsigned int pipe = 0; !has_ports && pipe < LGPU_DC_PIPES; pipe++)
		wire_from_vbios(kms, pipe);

	return 0;
}
