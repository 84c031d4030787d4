// SPDX-License-Identifier: GPL-2.0-or-later
/* A DisplayPort source's AUX channel. A transfer completes at once. */
#include <string.h>

#include "hw/dp.h"
#include "state.h"

/* The stepping that reaches no EDID before its link has sent training pattern 1. */
#define REVISION_CA	0x01

struct transfer {
	struct lgm_monitor *monitor;
	bool write;
	uint32_t address;
	unsigned int size;
	uint8_t data[LGPU_DP_AUX_MAX_BYTES];
};

/* These two return the bits for the error register. */
static uint32_t native_transfer(struct transfer *t)
{
	if (!t->write && !lgm_dpcd_takes_read(t->monitor, t->address, t->size))
		return LGPU_DP_AUX_ERROR_NAK;

	for (unsigned int i = 0; i < t->size; i++) {
		if (!t->write)
			t->data[i] = lgm_dpcd_read(t->monitor, t->address + i);
		else if (!lgm_dpcd_write(t->monitor, t->address + i, t->data[i]))
			return LGPU_DP_AUX_ERROR_NAK;
	}
	return 0;
}

static uint32_t i2c_transfer(const struct lgm_dc *dc, struct transfer *t)
{
	struct lgm_monitor *monitor = t->monitor;

	if ((monitor->spec.dp_sleepy && !lgm_dp_sink_awake(monitor)) ||
	    (dc->config.revision == REVISION_CA && !monitor->dp.saw_pattern1))
		return LGPU_DP_AUX_ERROR_I2C_NAK;

	monitor->dp.deferred = monitor->spec.dp_defers && !monitor->dp.deferred;
	if (monitor->dp.deferred)
		return LGPU_DP_AUX_ERROR_I2C_DEFER;
	if (t->address > 0x7f || !lgm_ddc_start(monitor, t->address, !t->write))
		return LGPU_DP_AUX_ERROR_I2C_NAK;

	for (unsigned int i = 0; i < t->size; i++) {
		if (!t->write)
			t->data[i] = lgm_ddc_read(monitor);
		else if (!lgm_ddc_write(monitor, t->data[i]))
			return LGPU_DP_AUX_ERROR_I2C_NAK;
	}
	return 0;
}

static void finish(struct lgm_dc *dc, unsigned int port, uint32_t status, uint32_t error)
{
	DC_WORD(dc, DP_AUX_STATUS, port) = status;
	DC_WORD(dc, DP_AUX_ERROR, port) = error;
	DC_WORD(dc, DP_AUX_DEBUG1, port) = LGPU_FIELD_PREP(LGPU_DP_AUX_DEBUG1_REPLY, error != 0);
}

static void run_transfer(struct lgm_dc *dc, unsigned int port, struct transfer *t)
{
	const uint32_t *tx = &DC_WORD(dc, DP_AUX_TX, port);
	uint32_t *rx = &DC_WORD(dc, DP_AUX_RX, port);
	bool i2c = DC_WORD(dc, DP_AUX_MODE, port) & LGPU_DP_AUX_MODE_I2C;
	uint32_t error;

	if (t->write) {
		for (unsigned int i = 0; i < t->size; i++)
			t->data[i] = tx[i / 4] >> (i % 4 * 8);
		if (i2c)
			lgm_guess(lgm_dc_log(dc), "an I2C write over AUX works like a read");
	}

	error = i2c ? i2c_transfer(dc, t) : native_transfer(t);
	finish(dc, port, error ? LGPU_DP_AUX_STATUS_FAILED : LGPU_DP_AUX_STATUS_DONE, error);

	if (!t->write && !error) {
		memset(rx, 0, LGPU_DP_AUX_MAX_BYTES);
		for (unsigned int i = 0; i < t->size; i++)
			rx[i / 4] |= (uint32_t)t->data[i] << (i % 4 * 8);
	}
}

static void ctrl_write(struct lgm_dc *dc, unsigned int port, uint32_t value)
{
	struct transfer t = {
		.monitor = lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port),
		.write = value & LGPU_DP_AUX_CTRL_WRITE,
		.address = DC_WORD(dc, DP_AUX_ADDR, port) & LGPU_DP_AUX_ADDR_MASK,
		.size = DC_WORD(dc, DP_AUX_LEN, port) + 1,
	};

	DC_WORD(dc, DP_AUX_CTRL, port) = value & ~LGPU_DP_AUX_CTRL_START;
	if (!(value & LGPU_DP_AUX_CTRL_START))
		return;

	finish(dc, port, 0, 0);
	if (!t.size || t.size > LGPU_DP_AUX_MAX_BYTES) {
		lgm_dc_guest_error(dc, "DP port %u: an AUX transfer holds at most %u bytes", port,
				   LGPU_DP_AUX_MAX_BYTES);
		finish(dc, port, LGPU_DP_AUX_STATUS_FAILED, LGPU_DP_AUX_ERROR_LENGTH);
	} else if (!(value & LGPU_DP_AUX_CTRL_ENABLE) ||
		   !(DC_WORD(dc, DP_PHY0, port) & LGPU_DP_PHY0_TRANSMIT)) {
		lgm_dc_guest_error(dc, "DP port %u: AUX used with its channel or PHY off", port);
	} else if (t.monitor->dp.misses) {
		t.monitor->dp.misses--;
	} else if (t.monitor->spec.present && !lgm_laptop_supply_fault(dc, t.monitor)) {
		run_transfer(dc, port, &t);
	}
}

const struct lgm_dc_register lgm_dc_aux_registers[] = {
	{ LGM_DC_NAMED(DP_AUX_CTRL), .write = ctrl_write },
	{ LGM_DC_NAMED(DP_AUX_ADDR) },
	{ LGM_DC_NAMED(DP_AUX_LEN) },
	{ LGM_DC_NAMED(DP_AUX_TX), .size = LGPU_DP_AUX_MAX_BYTES },
	{ LGM_DC_NAMED(DP_AUX_MODE) },
	{ LGM_DC_NAMED(DP_AUX_TIMING0) },
	{ LGM_DC_NAMED(DP_AUX_TIMING1) },
	{ LGM_DC_NAMED(DP_AUX_STATUS) },
	{ LGM_DC_NAMED(DP_AUX_RX), .size = LGPU_DP_AUX_MAX_BYTES, .read_only = UINT32_MAX },
	{ LGM_DC_NAMED(DP_AUX_ERROR), .read_only = UINT32_MAX },
	{ LGM_DC_NAMED(DP_AUX_DEBUG0), .read_only = UINT32_MAX },
	{ LGM_DC_NAMED(DP_AUX_DEBUG1), .read_only = UINT32_MAX },
	{}
};
