// SPDX-License-Identifier: GPL-2.0-or-later
/* 2K3000: the HDMI PHY. A pipe takes its clock from this, or from a DisplayPort PHY. */
#include "hw/dp.h"
#include "hw/hdmi_phy.h"
#include "state.h"

#define HDMI_PIPE	1
#define OUT_OF_RESET	(LGPU_HDMI_PHY0_RESET_N | LGPU_HDMI_PHY0_LANES_RESET_N)

/* Internal registers whose meaning is unknown, with the only values that are known to work. */
static const struct {
	uint16_t address, value;
} fixed_setup[] = {
	{ LGPU_HDMI_PHYI_4000, LGPU_HDMI_PHYI_4000_VALUE },
	{ LGPU_HDMI_PHYI_4003, LGPU_HDMI_PHYI_4003_VALUE },
	{ LGPU_HDMI_PHYI_4040, LGPU_HDMI_PHYI_4040_VALUE },
	{ LGPU_HDMI_PHYI_4041, LGPU_HDMI_PHYI_4041_VALUE },
	{ LGPU_HDMI_PHYI_DEPTH, LGPU_HDMI_PHYI_DEPTH_8BPC },
	{ LGPU_HDMI_PHYI_LANE_00(0), LGPU_HDMI_PHYI_LANE_00_VALUE },
	{ LGPU_HDMI_PHYI_LANE_00(1), LGPU_HDMI_PHYI_LANE_00_VALUE },
	{ LGPU_HDMI_PHYI_LANE_00(2), LGPU_HDMI_PHYI_LANE_00_VALUE },
	{ LGPU_HDMI_PHYI_LANE_00(3), LGPU_HDMI_PHYI_LANE_00_VALUE },
};

static uint16_t *internal(struct lgm_dc *dc, unsigned int address)
{
	return &dc->hw.hdmi_phy.internal[address - LGM_DC_PHY_FIRST_REG];
}

static void power_on(struct lgm_dc *dc)
{
	DC_WORD(dc, HDMI_PHY1, 0) = LGPU_FIELD_PREP(LGPU_HDMI_PHY1_LANE_POWER,
						    LGPU_HDMI_PHY1_LANES_DOWN);
	DC_WORD(dc, HDMI_PHY_STATUS, 0) = LGPU_HDMI_PHY_STATUS_SRAM_READY;
}

static const char *chipcfg_name(uint32_t offset)
{
	switch (offset) {
	case LGPU_HDMI_PHY_WINDOW_WDATA:
		return "HDMI_PHY_WINDOW_WDATA";
	case LGPU_HDMI_PHY_WINDOW_CMD:
		return "HDMI_PHY_WINDOW_CMD";
	case LGPU_HDMI_PHY_WINDOW_RDATA:
		return "HDMI_PHY_WINDOW_RDATA";
	case LGPU_HDMI_PHY_WINDOW_STATUS:
		return "HDMI_PHY_WINDOW_STATUS";
	default:
		return NULL;
	}
}

static uint32_t chipcfg_read(struct lgm_dc *dc, uint32_t offset)
{
	switch (offset) {
	case LGPU_HDMI_PHY_WINDOW_WDATA:
		return dc->hw.hdmi_phy.write_data;
	case LGPU_HDMI_PHY_WINDOW_CMD:
		return dc->hw.hdmi_phy.command;
	case LGPU_HDMI_PHY_WINDOW_RDATA:
		return dc->hw.hdmi_phy.read_data;
	default:
		return 0;	/* never busy */
	}
}

static void run_command(struct lgm_dc *dc, uint32_t command)
{
	unsigned int address = LGPU_FIELD_GET(LGPU_HDMI_PHY_WINDOW_CMD_ADDR, command);

	if (address - LGM_DC_PHY_FIRST_REG >= LGM_DC_PHY_REGS) {
		lgm_unimplemented(lgm_dc_log(dc), "HDMI PHY register 0x%04x", address);
	} else if (command & LGPU_HDMI_PHY_WINDOW_CMD_WRITE) {
		*internal(dc, address) = dc->hw.hdmi_phy.write_data;
		if (address == LGPU_HDMI_PHYI_MULTIPLIER)
			dc->hw.hdmi_phy.clock_serial = ++dc->hw.clock_serial;
	} else {
		dc->hw.hdmi_phy.read_data = *internal(dc, address);
	}
}

static void chipcfg_write(struct lgm_dc *dc, uint32_t offset, uint32_t value)
{
	if (offset == LGPU_HDMI_PHY_WINDOW_WDATA) {
		dc->hw.hdmi_phy.write_data = value;
	} else if (offset == LGPU_HDMI_PHY_WINDOW_CMD) {
		if (value & ~dc->hw.hdmi_phy.command & LGPU_HDMI_PHY_WINDOW_CMD_STROBE)
			run_command(dc, value);
		dc->hw.hdmi_phy.command = value;
	}
}

/* Zero if the multiplier is outside the oscillator's range. */
static uint64_t programmed_clock_hz(struct lgm_dc *dc)
{
	uint64_t m = LGPU_FIELD_GET(LGPU_HDMI_PHYI_M, *internal(dc, LGPU_HDMI_PHYI_MULTIPLIER));
	unsigned int d_code = LGPU_FIELD_GET(LGPU_HDMI_PHYI_D_CODE,
					     *internal(dc, LGPU_HDMI_PHYI_DIVIDER));
	unsigned int r_log2 = LGPU_FIELD_GET(LGPU_HDMI_PHYI_R_LOG2,
					     *internal(dc, LGPU_HDMI_PHYI_RATE));

	if (m < LGPU_HDMI_PHYI_M_MIN || m > LGPU_HDMI_PHYI_M_MAX)
		return 0;
	return 2000ULL * LGPU_HDMI_PHYI_REF_KHZ * m / (5 * LGPU_HDMI_PHYI_D(d_code) << r_log2);
}

static const char *setup_fault(struct lgm_dc *dc, uint64_t clock_hz)
{
	bool fast = clock_hz / 1000000 > LGM_HDMI_SCRAMBLE_HZ / 1000000;

	if (!clock_hz)
		return "the HDMI PHY's multiplier is out of range";
	for (size_t i = 0; i < ARRAY_SIZE(fixed_setup); i++) {
		if (*internal(dc, fixed_setup[i].address) != fixed_setup[i].value)
			return "the HDMI PHY's internal registers are not set up";
	}
	for (unsigned int lane = 0; lane < LGPU_HDMI_PHYI_LANES; lane++) {
		if (*internal(dc, LGPU_HDMI_PHYI_LANE_SPEED(lane)) != fast)
			return "the HDMI PHY's lanes are set for the wrong side of 340 MHz";
	}
	return NULL;
}

/* The internal registers count from the moment that transmission starts. */
static void phy0_write(struct lgm_dc *dc, unsigned int index, uint32_t value)
{
	if (value & ~DC_WORD(dc, HDMI_PHY0, 0) & LGPU_HDMI_PHY0_TRANSMIT) {
		dc->hw.hdmi_phy.clock_hz = programmed_clock_hz(dc);
		dc->hw.hdmi_phy.setup_fault = setup_fault(dc, dc->hw.hdmi_phy.clock_hz);
	}
	DC_WORD(dc, HDMI_PHY0, 0) = value;
}

static uint64_t hdmi_clock_hz(struct lgm_dc *dc)
{
	if (!lgm_dc_all_set(DC_WORD(dc, HDMI_PHY0, 0), OUT_OF_RESET | LGPU_HDMI_PHY0_TRANSMIT))
		return 0;
	return dc->hw.hdmi_phy.clock_hz;
}

/* Which PHY clocks a pipe that feeds two is unknown: here, the one programmed last. */
static uint64_t pipe_clock_hz(struct lgm_dc *dc, unsigned int pipe)
{
	uint64_t hdmi_hz = pipe == HDMI_PIPE ? hdmi_clock_hz(dc) : 0;
	uint64_t dp_hz = lgm_dc_dp_clock_hz(dc, pipe);
	bool dp_wins = dp_hz && (DC_WORD(dc, DP_LINK0, pipe) & LGPU_DP_LINK0_VIDEO) &&
		       dc->hw.dp[pipe].clock_serial > dc->hw.hdmi_phy.clock_serial;

	return hdmi_hz && !dp_wins ? hdmi_hz : dp_hz;
}

static const char *fault(struct lgm_dc *dc, unsigned int hdmi, uint64_t clock_hz)
{
	uint32_t phy0 = DC_WORD(dc, HDMI_PHY0, 0);

	if (!lgm_dc_all_set(phy0, OUT_OF_RESET))
		return "the HDMI PHY is in reset";
	if (!(DC_WORD(dc, HDMI_PHY2, 0) & LGPU_HDMI_PHY2_FIRMWARE_LOADED))
		return "the HDMI PHY has not booted";
	if (!(phy0 & LGPU_HDMI_PHY0_TRANSMIT))
		return "the HDMI PHY is not transmitting";
	if (DC_WORD(dc, HDMI_PHY1, 0) & LGPU_HDMI_PHY1_LANE_POWER)
		return "the HDMI PHY's lanes are powered down";
	if (dc->hw.hdmi_phy.setup_fault)
		return dc->hw.hdmi_phy.setup_fault;
	if (!lgm_clocks_agree(dc->hw.hdmi_phy.clock_hz, clock_hz))
		return "the HDMI PHY's clock is not the pipe's";
	return NULL;
}

static void boot(struct lgm_dc *dc, const struct lgm_dc_output *output)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixed_setup); i++)
		*internal(dc, fixed_setup[i].address) = fixed_setup[i].value;
	*internal(dc, LGPU_HDMI_PHYI_MULTIPLIER) = LGPU_FIELD_PREP(LGPU_HDMI_PHYI_M, 96);
	*internal(dc, LGPU_HDMI_PHYI_DIVIDER) = LGPU_FIELD_PREP(LGPU_HDMI_PHYI_D_CODE, 1) |
						LGPU_HDMI_PHYI_DIVIDER_BASE;
	*internal(dc, LGPU_HDMI_PHYI_RATE) = LGPU_FIELD_PREP(LGPU_HDMI_PHYI_R_LOG2, 3);
	DC_WORD(dc, HDMI_PHY2, 0) = LGPU_HDMI_PHY2_BASE | LGPU_HDMI_PHY2_FIRMWARE_LOADED;
	DC_WORD(dc, HDMI_PHY1, 0) = 0;
	phy0_write(dc, 0, LGPU_HDMI_PHY0_BASE | OUT_OF_RESET | LGPU_HDMI_PHY0_TRANSMIT);
}

static const struct lgm_dc_register registers[] = {
	{ LGM_DC_NAMED(HDMI_PHY0), .write = phy0_write },
	{ LGM_DC_NAMED(HDMI_PHY1) },
	{ LGM_DC_NAMED(HDMI_PHY2) },
	{ LGM_DC_NAMED(HDMI_PHY_STATUS), .read_only = UINT32_MAX },
	{}
};

const struct lgm_dc_phy lgm_dc_phy_2k3000 = {
	.registers = registers,
	.chipcfg_offset = LGPU_HDMI_PHY_WINDOW_WDATA,
	.chipcfg_size = LGPU_HDMI_PHY_WINDOW_STATUS + 4 - LGPU_HDMI_PHY_WINDOW_WDATA,
	.power_on = power_on,
	.chipcfg_read = chipcfg_read,
	.chipcfg_write = chipcfg_write,
	.chipcfg_name = chipcfg_name,
	.pipe_clock_hz = pipe_clock_hz,
	.fault = fault,
	.boot = boot,
};
