// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the PWMs and GPIO lines that the video BIOS names by number.
 *
 * ACPI ties them to no consumer, a module cannot ask the kernel for a PWM by
 * its number, and Debian builds neither block's driver. So their registers are
 * mapped without being claimed. Those drivers, where they are bound, write only
 * for a consumer, and no register here is shared between two PWMs or lines.
 */

#include <linux/acpi.h>
#include <linux/io.h>
#include <linux/property.h>

#include "hw/pins.h"
#include "kms/pins.h"

#ifdef CONFIG_ACPI
/* Maps the first @size bytes of the node's registers, and drops the reference to it. */
static void __iomem *pins_map_node(struct device *dev, struct acpi_device *node, size_t size)
{
	struct resource_entry *entry;
	void __iomem *regs = NULL;
	LIST_HEAD(resources);

	if (node->status.present && acpi_dev_get_memory_resources(node, &resources) > 0) {
		entry = list_first_entry(&resources, struct resource_entry, node);
		if (resource_size(entry->res) >= size)
			regs = devm_ioremap(dev, entry->res->start, size);
	}

	acpi_dev_free_resource_list(&resources);
	acpi_dev_put(node);
	return regs;
}

/* The PWM's registers, for as long as @dev is bound, or NULL. */
void __iomem *loonggpu_pwm_map(struct device *dev, unsigned int number)
{
	struct acpi_device *node;
	u64 uid;

	for_each_acpi_dev_match(node, LGPU_PWM_ACPI_ID, NULL, -1)
		if (!acpi_dev_uid_to_integer(node, &uid) && uid == number)
			return pins_map_node(dev, node, LGPU_PWM_SIZE);

	return NULL;
}

/* The video BIOS counts the CPU's lines first. Without "gpio_base", any line would be a guess. */
static bool gpio_block_has(struct acpi_device *node, unsigned int number, unsigned int *line)
{
	u32 base, count = LGPU_GPIO_LINES;

	if (fwnode_property_read_u32(acpi_fwnode_handle(node), "gpio_base", &base))
		return false;
	fwnode_property_read_u32(acpi_fwnode_handle(node), "ngpios", &count);

	*line = number - base;
	return number >= base && *line < min_t(u32, count, LGPU_GPIO_BANK_SIZE);
}

/* The same for a line. Adding the offset of a bank gives its byte there. */
void __iomem *loonggpu_gpio_map(struct device *dev, unsigned int number)
{
	static const char *const ids[] = { LGPU_GPIO_ACPI_ID, LGPU_GPIO_ACPI_ID_7A2000 };
	struct acpi_device *node;
	void __iomem *regs;
	unsigned int line;

	for (unsigned int i = 0; i < ARRAY_SIZE(ids); i++) {
		for_each_acpi_dev_match(node, ids[i], NULL, -1) {
			if (!gpio_block_has(node, number, &line))
				continue;
			regs = pins_map_node(dev, node, LGPU_GPIO_IN + line + 1);
			return regs ? regs + line : NULL;
		}
	}

	return NULL;
}
#else
void __iomem *loonggpu_pwm_map(struct device *dev, unsigned int number)
{
	return NULL;
}

void __iomem *loonggpu_gpio_map(struct device *dev, unsigned int number)
{
	return NULL;
}
#endif

/* Makes the line, which may be NULL, an output at that level. Returns whether that changed it. */
bool loonggpu_gpio_drive(void __iomem *line, bool high)
{
	if (!line || (!(readb(line + LGPU_GPIO_DIRECTION) & LGPU_GPIO_DIRECTION_IN) &&
		      (readb(line + LGPU_GPIO_OUT) & 1) == high))
		return false;

	writeb(high, line + LGPU_GPIO_OUT);
	writeb(LGPU_GPIO_DIRECTION_OUT, line + LGPU_GPIO_DIRECTION);
	return true;
}

/* Makes the line an input, and returns its level. */
bool loonggpu_gpio_sense(void __iomem *line)
{
	writeb(LGPU_GPIO_DIRECTION_IN, line + LGPU_GPIO_DIRECTION);
	return readb(line + LGPU_GPIO_IN) & 1;
}
