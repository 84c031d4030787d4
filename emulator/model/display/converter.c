// SPDX-License-Identifier: GPL-2.0-or-later
/* The chip before a laptop's panel, which needs all that the vendor's driver does for it. */
#include "hw/lt8619.h"
#include "state.h"

#define LT6711_MIN_WIDTH	1920
#define LT6711_MIN_HEIGHT	1080

/* The LT8619's port clocks that are on from reset, and which a driver must keep. */
#define LT8619_OTHER_CLOCKS	0x3f

void lgm_converter_boot(struct lgm_dc *dc)
{
	dc->hw.laptop.converter.set_up = true;
	dc->hw.laptop.converter.announced = true;
	dc->hw.laptop.converter.core_clocks = LGPU_LT8619_CORE_CLOCKS_LVDS;
	dc->hw.laptop.converter.port_clocks = LGPU_LT8619_PORT_CLOCKS_TX;
}

const char *lgm_converter_fault(const struct lgm_dc *dc, const struct lgm_monitor *monitor,
				const struct lgm_timing *timing)
{
	const struct lgm_laptop_hardware *hw = &dc->hw.laptop;

	if (!lgm_laptop_is_panel(dc, monitor))
		return NULL;

	switch (dc->laptop.path->chip) {
	case LGPU_VBIOS_CHIP_LT6711:
		if (timing->h.active < LT6711_MIN_WIDTH || timing->v.active < LT6711_MIN_HEIGHT)
			return "the LT6711 takes no mode below 1920x1080";
		return NULL;
	case LGPU_VBIOS_CHIP_LT8619:
		if (hw->converter.core_clocks != LGPU_LT8619_CORE_CLOCKS_LVDS ||
		    hw->converter.port_clocks != LGPU_LT8619_PORT_CLOCKS_TX)
			return "the LT8619's clocks are off";
		return NULL;
	case LGPU_VBIOS_CHIP_LT9721:
		return hw->converter.set_up ? NULL : "the LT9721 has lost the firmware's set-up";
	case LGPU_VBIOS_CHIP_ICNM7601:
	case LGPU_VBIOS_CHIP_CS5611AQ:
		return hw->converter.announced ? NULL : "the reset lacked the converter's bit";
	default:
		return NULL;
	}
}

bool lgm_bus_start(struct lgm_dc *dc, struct lgm_monitor *monitor, uint8_t address, bool read)
{
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;

	if (!lgm_laptop_is_panel(dc, monitor))
		return lgm_ddc_start(monitor, address, read);
	if (lgm_laptop_supply_fault(dc, monitor))
		return false;

	hw->converter.addressed = dc->laptop.path->chip == LGPU_VBIOS_CHIP_LT8619 &&
				  address == dc->laptop.path->i2c_address;
	hw->converter.offset_next = !read;
	return hw->converter.addressed || lgm_ddc_start(monitor, address, read);
}

static bool lt8619_addressed(const struct lgm_dc *dc, const struct lgm_monitor *monitor)
{
	return lgm_laptop_is_panel(dc, monitor) && dc->hw.laptop.converter.addressed;
}

static bool lt8619_at(const struct lgm_dc *dc, uint8_t offset)
{
	return dc->hw.laptop.converter.page == LGPU_LT8619_PAGE_SYSTEM &&
	       dc->hw.laptop.converter.offset == offset;
}

static void lt8619_refuse(struct lgm_dc *dc)
{
	lgm_unimplemented(lgm_dc_log(dc), "LT8619 register 0x%02x%02x",
			  dc->hw.laptop.converter.page, dc->hw.laptop.converter.offset);
}

bool lgm_bus_write(struct lgm_dc *dc, struct lgm_monitor *monitor, uint8_t byte)
{
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;

	if (!lt8619_addressed(dc, monitor))
		return lgm_ddc_write(monitor, byte);

	if (hw->converter.offset_next)
		hw->converter.offset = byte;
	else if (hw->converter.offset == LGPU_LT8619_PAGE)
		hw->converter.page = byte;
	else if (lt8619_at(dc, LGPU_LT8619_CORE_CLOCKS))
		hw->converter.core_clocks = byte;
	else if (lt8619_at(dc, LGPU_LT8619_PORT_CLOCKS))
		hw->converter.port_clocks = byte ^ LT8619_OTHER_CLOCKS;
	else
		lt8619_refuse(dc);
	hw->converter.offset_next = false;
	return true;
}

uint8_t lgm_bus_read(struct lgm_dc *dc, struct lgm_monitor *monitor)
{
	if (!lt8619_addressed(dc, monitor))
		return lgm_ddc_read(monitor);
	if (lt8619_at(dc, LGPU_LT8619_CORE_CLOCKS))
		return dc->hw.laptop.converter.core_clocks;
	if (lt8619_at(dc, LGPU_LT8619_PORT_CLOCKS))
		return dc->hw.laptop.converter.port_clocks ^ LT8619_OTHER_CLOCKS;

	lt8619_refuse(dc);
	return 0;
}
