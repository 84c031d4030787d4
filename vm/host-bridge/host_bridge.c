// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Debian's loong64 kernel is built without PCI_HOST_GENERIC, so a guest that
 * boots from a device tree would have no PCI bus. This drives QEMU's bridge.
 */

#include <linux/module.h>
#include <linux/pci-ecam.h>
#include <linux/pci.h>
#include <linux/platform_device.h>

static int host_bridge_probe(struct platform_device *pdev)
{
	struct resource *ecam = platform_get_resource(pdev, IORESOURCE_MEM, 0);
	struct pci_config_window *window;
	struct pci_host_bridge *bridge;
	struct resource_entry *buses;

	bridge = devm_pci_alloc_host_bridge(&pdev->dev, 0);
	if (!bridge)
		return -ENOMEM;

	buses = resource_list_first_type(&bridge->windows, IORESOURCE_BUS);
	if (!ecam || !buses)
		return -ENODEV;

	window = pci_ecam_create(&pdev->dev, ecam, buses->res, &pci_generic_ecam_ops);
	if (IS_ERR(window))
		return PTR_ERR(window);

	bridge->sysdata = window;
	bridge->ops = (struct pci_ops *)&pci_generic_ecam_ops.pci_ops;
	return pci_host_probe(bridge);
}

static const struct of_device_id host_bridge_ids[] = {
	{ .compatible = "pci-host-ecam-generic" },
	{ }
};

/* The root file system is behind the bridge, so it can never go away. */
static struct platform_driver host_bridge_driver = {
	.driver = {
		.name = "host-bridge",
		.of_match_table = host_bridge_ids,
		.suppress_bind_attrs = true,
	},
	.probe = host_bridge_probe,
};
builtin_platform_driver(host_bridge_driver);

MODULE_DESCRIPTION("ECAM host bridge of QEMU's LoongArch virt machine");
MODULE_LICENSE("GPL");
