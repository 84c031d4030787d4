// SPDX-License-Identifier: GPL-2.0-or-later
/* 7A2000 and 2K2000: a PLL clocks each pipe, and the HDMI PHY multiplies that clock by ten. */
#include "hw/hdmi_phy.h"
#include "hw/pixel_pll.h"
#include "state.h"

#define PLL_INPUT_HZ		(LGPU_PIXEL_PLL_INPUT_KHZ * 1000ULL)
#define PLL_STRIDE		(LGPU_PIXEL_PLL(1) - LGPU_PIXEL_PLL(0))

/* The PHY's divided input is nominally 10.625 to 21.25 MHz. */
#define PHY_MIN_INPUT_HZ	10000000ULL
#define PHY_MAX_INPUT_HZ	22000000ULL
#define PHY_TOP_OCTAVE_HZ	170000000ULL
#define PHY_RUNNING		(LGPU_HDMI_PHY_CTRL_ENABLE | LGPU_HDMI_PHY_CTRL_RESET_N)

#define BOOT_HZ			65000000
#define BOOT_REF		5
#define BOOT_VCO_HZ		3120000000ULL

static void power_on(struct lgm_dc *dc)
{
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		dc->hw.pixel_plls[pipe].word = LGPU_PIXEL_PLL_POWER_DOWN;
}

static const char *chipcfg_name(uint32_t offset)
{
	switch (offset) {
	case LGPU_PIXEL_PLL(0):
		return "PIXEL_PLL_LO[0]";
	case LGPU_PIXEL_PLL(0) + 4:
		return "PIXEL_PLL_HI[0]";
	case LGPU_PIXEL_PLL(1):
		return "PIXEL_PLL_LO[1]";
	case LGPU_PIXEL_PLL(1) + 4:
		return "PIXEL_PLL_HI[1]";
	default:
		return NULL;
	}
}

static uint32_t chipcfg_read(struct lgm_dc *dc, uint32_t offset)
{
	uint64_t word = dc->hw.pixel_plls[(offset - LGPU_PIXEL_PLL(0)) / PLL_STRIDE].word;

	if (!(word & LGPU_PIXEL_PLL_POWER_DOWN))
		word |= LGPU_PIXEL_PLL_LOCKED;
	return word >> (offset % 8 * 8);
}

/* Zero if the dividers are outside the PLL's range. */
static uint64_t pll_output_hz(uint64_t word)
{
	uint64_t ref = LGPU_FIELD_GET(LGPU_PIXEL_PLL_REF, word);
	uint64_t out = LGPU_FIELD_GET(LGPU_PIXEL_PLL_OUT, word);
	uint64_t vco_hz;

	if (ref < LGPU_PIXEL_PLL_REF_MIN || ref > LGPU_PIXEL_PLL_REF_MAX || !out)
		return 0;
	vco_hz = PLL_INPUT_HZ * LGPU_FIELD_GET(LGPU_PIXEL_PLL_LOOP, word) / ref;
	if (vco_hz < LGPU_PIXEL_PLL_VCO_MIN_KHZ * 1000ULL ||
	    vco_hz > LGPU_PIXEL_PLL_VCO_MAX_KHZ * 1000ULL)
		return 0;
	return vco_hz / out;
}

/* New dividers count from the moment that the PLL is powered up. */
static void set_pll(struct lgm_dc *dc, unsigned int pipe, uint64_t word)
{
	if (dc->hw.pixel_plls[pipe].word & ~word & LGPU_PIXEL_PLL_POWER_DOWN) {
		dc->hw.pixel_plls[pipe].running = word;
		if (!pll_output_hz(word))
			lgm_dc_guest_error(dc, "pixel PLL %u starts with dividers out of range",
					   pipe);
	}
	dc->hw.pixel_plls[pipe].word = word & ~LGPU_PIXEL_PLL_LOCKED;
}

static void chipcfg_write(struct lgm_dc *dc, uint32_t offset, uint32_t value)
{
	unsigned int pipe = (offset - LGPU_PIXEL_PLL(0)) / PLL_STRIDE, shift = offset % 8 * 8;
	uint64_t other_half = dc->hw.pixel_plls[pipe].word & ~((uint64_t)UINT32_MAX << shift);

	set_pll(dc, pipe, other_half | (uint64_t)value << shift);
}

static uint64_t pipe_clock_hz(struct lgm_dc *dc, unsigned int pipe)
{
	uint64_t word = dc->hw.pixel_plls[pipe].word;

	if (word & LGPU_PIXEL_PLL_BYPASS)
		return PLL_INPUT_HZ;
	if ((word & LGPU_PIXEL_PLL_POWER_DOWN) || !(word & LGPU_PIXEL_PLL_SELECT))
		return 0;
	return pll_output_hz(dc->hw.pixel_plls[pipe].running);
}

static uint32_t phy_pll_read(struct lgm_dc *dc, unsigned int hdmi)
{
	uint32_t pll = DC_WORD(dc, HDMI_PHY_PLL, hdmi);
	bool locked = (pll & LGPU_HDMI_PHY_PLL_ENABLE) && hdmi < dc->chip->hdmi_blocks;

	return pll | (locked ? LGPU_HDMI_PHY_PLL_LOCKED : 0);
}

static const char *fault(struct lgm_dc *dc, unsigned int hdmi, uint64_t clock_hz)
{
	uint32_t pll = DC_WORD(dc, HDMI_PHY_PLL, hdmi);
	unsigned int idf = LGPU_FIELD_GET(LGPU_HDMI_PHY_PLL_IDF, pll);
	unsigned int odf = LGPU_FIELD_GET(LGPU_HDMI_PHY_PLL_ODF, pll);

	if (!lgm_dc_all_set(DC_WORD(dc, HDMI_PHY_CTRL, hdmi), PHY_RUNNING))
		return "the HDMI PHY is off or in reset";
	if (!(pll & LGPU_HDMI_PHY_PLL_ENABLE) || (pll & LGPU_HDMI_PHY_PLL_BYPASS))
		return "the HDMI PHY's PLL is off";
	if (4 * LGPU_FIELD_GET(LGPU_HDMI_PHY_PLL_LF, pll) != 10 * (idf << odf))
		return "the HDMI bit clock is not ten times the pixel clock";
	if (clock_hz < idf * PHY_MIN_INPUT_HZ || clock_hz > idf * PHY_MAX_INPUT_HZ)
		return "the HDMI PHY's PLL is set for another band of pixel clocks";
	return NULL;
}

void lgm_dc_7a2000_boot_at(struct lgm_dc *dc, const struct lgm_dc_output *output, uint64_t hz)
{
	const uint64_t step_hz = PLL_INPUT_HZ / BOOT_REF;
	uint64_t out = BOOT_VCO_HZ / hz, loop = (hz * out + step_hz / 2) / step_hz;
	unsigned int odf = 0;

	while (odf < 4 && hz < PHY_TOP_OCTAVE_HZ >> odf)
		odf++;

	set_pll(dc, output->pipe,
		LGPU_FIELD_PREP(LGPU_PIXEL_PLL_REF, BOOT_REF) |
		LGPU_FIELD_PREP(LGPU_PIXEL_PLL_LOOP, loop) |
		LGPU_FIELD_PREP(LGPU_PIXEL_PLL_OUT, out) | LGPU_PIXEL_PLL_APPLY |
		LGPU_PIXEL_PLL_SELECT);
	DC_WORD(dc, HDMI_PHY_CTRL, output->unit) =
		PHY_RUNNING | LGPU_HDMI_PHY_CTRL_TERM_LOW | LGPU_HDMI_PHY_CTRL_TERM_HIGH;
	DC_WORD(dc, HDMI_PHY_PLL, output->unit) =
		LGPU_HDMI_PHY_PLL_ENABLE | LGPU_FIELD_PREP(LGPU_HDMI_PHY_PLL_IDF, 16U >> odf) |
		LGPU_FIELD_PREP(LGPU_HDMI_PHY_PLL_LF, LGPU_HDMI_PHY_PLL_LF_DEFAULT) |
		LGPU_FIELD_PREP(LGPU_HDMI_PHY_PLL_ODF, odf);
}

static void boot(struct lgm_dc *dc, const struct lgm_dc_output *output)
{
	lgm_dc_7a2000_boot_at(dc, output, BOOT_HZ);
}

static const struct lgm_dc_register registers[] = {
	{ LGM_DC_NAMED(HDMI_PHY_CTRL) },
	{ LGM_DC_NAMED(HDMI_PHY_PLL), .read_only = LGPU_HDMI_PHY_PLL_LOCKED, .read = phy_pll_read },
	{ LGM_DC_NAMED(HDMI_PHY_CALIBRATION) },
	{}
};

const struct lgm_dc_phy lgm_dc_phy_7a2000 = {
	.registers = registers,
	.chipcfg_offset = LGPU_PIXEL_PLL(0),
	.chipcfg_size = PLL_STRIDE + 8,
	.power_on = power_on,
	.chipcfg_read = chipcfg_read,
	.chipcfg_write = chipcfg_write,
	.chipcfg_name = chipcfg_name,
	.pipe_clock_hz = pipe_clock_hz,
	.fault = fault,
	.boot = boot,
};
