// SPDX-License-Identifier: GPL-2.0-or-later
/* The DisplayPort AUX channel of the 2K3000. */

#include <linux/delay.h>
#include <linux/iopoll.h>
#include <linux/pci.h>

#include <drm/drm_edid.h>

#include "device.h"
#include "kms/dp.h"

#define REPLY_WAIT_US		10000
#define LATE_REPLY_WAIT_US	200000
#define FIRMWARE_WAIT_US	100000

/* A sleeping sink may miss two requests. */
#define WAKE_TRIES		3
#define STATUS_READ_BYTES	2

#define EDID_ADDRESS		0x50
#define EDID_CHUNK		8
#define EDID_DEFER_TRIES	10
#define EDID_DEFER_MS		100

static u32 aux_lock_bits(const struct loonggpu_aux *aux)
{
	return LGPU_DC_DP_FW_AUX_LOCK(aux->port) | LGPU_DC_DP_FW_AUX_OWNER_OS(aux->port);
}

static bool aux_try_lock(struct loonggpu_aux *aux)
{
	struct loonggpu_kms *kms = aux->kms;
	u32 mailbox;

	guard(spinlock_irqsave)(&kms->lock);

	mailbox = dc_read(kms, LGPU_DC_DP_INT_EN, 0);
	if ((mailbox & aux_lock_bits(aux)) == LGPU_DC_DP_FW_AUX_LOCK(aux->port))
		return false;

	dc_write(kms, LGPU_DC_DP_INT_EN, 0, mailbox | aux_lock_bits(aux));
	return true;
}

/* Newer platform firmware uses the channel too. */
static int aux_lock(struct loonggpu_aux *aux)
{
	bool locked;

	lockdep_assert_held(&aux->base.hw_mutex);

	return read_poll_timeout(aux_try_lock, locked, locked, USEC_PER_MSEC,
			     FIRMWARE_WAIT_US, false, aux) ? -EBUSY : 0;
}

static void aux_unlock(struct loonggpu_aux *aux)
{
	guard(spinlock_irqsave)(&aux->kms->lock);

	dc_update(aux->kms, LGPU_DC_DP_INT_EN, 0, aux_lock_bits(aux), 0);
}

/* Returns 0, -EIO if the engine reports a failure, or -ETIMEDOUT if nothing answers. */
static int aux_request(struct loonggpu_aux *aux, u32 address, const u8 *tx, size_t size,
		       bool patient)
{
	struct loonggpu_kms *kms = aux->kms;
	void __iomem *status_reg = dc_reg(kms, LGPU_DP_AUX_STATUS, aux->port);
	u32 status;

	if (kms->ldev->dc->revision == LOONGGPU_DP_REVISION_CA)
		writel(0, status_reg);

	dc_update(kms, LGPU_DP_AUX_CTRL, aux->port, LGPU_DP_AUX_CTRL_WRITE,
		  tx ? LGPU_DP_AUX_CTRL_WRITE : 0);
	dc_write(kms, LGPU_DP_AUX_ADDR, aux->port, address & LGPU_DP_AUX_ADDR_MASK);
	dc_write(kms, LGPU_DP_AUX_LEN, aux->port, size - 1);
	for (size_t i = 0; tx && i < size; i++) {
		void __iomem *byte = dc_reg(kms, LGPU_DP_AUX_TX, aux->port) + i;

		/* The vendor's driver reads each back, which keeps the writes from merging. */
		writeb(tx[i], byte);
		readb(byte);
	}
	dc_update(kms, LGPU_DP_AUX_CTRL, aux->port, 0, LGPU_DP_AUX_CTRL_START);

	/* Nothing says when the last request's status disappears, so do not look early. */
	usleep_range(REPLY_WAIT_US, REPLY_WAIT_US + 500);
	if (readl_poll_timeout(status_reg, status, status || !patient, REPLY_WAIT_US,
			       LATE_REPLY_WAIT_US) || !status)
		return -ETIMEDOUT;

	return status & LGPU_DP_AUX_STATUS_DONE ? 0 : -EIO;
}

static void aux_read_reply(struct loonggpu_aux *aux, u8 *rx, size_t size)
{
	for (size_t i = 0; i < size; i++)
		rx[i] = readb(dc_reg(aux->kms, LGPU_DP_AUX_RX, aux->port) + i);
}

static bool aux_failure_is_spurious(struct loonggpu_aux *aux)
{
	return !(dc_read(aux->kms, LGPU_DP_AUX_DEBUG1, aux->port) & LGPU_DP_AUX_DEBUG1_REPLY);
}

static ssize_t aux_transfer_native(struct loonggpu_aux *aux, struct drm_dp_aux_msg *msg,
				   bool patient)
{
	bool write = msg->request == DP_AUX_NATIVE_WRITE;
	u32 error;
	int ret;

	ret = aux_lock(aux);
	if (ret)
		return ret;

	msg->reply = DP_AUX_NATIVE_REPLY_ACK;
	ret = aux_request(aux, msg->address, write ? msg->buffer : NULL, msg->size, patient);
	if (ret == -EIO) {
		error = dc_read(aux->kms, LGPU_DP_AUX_ERROR, aux->port);
		if (error & LGPU_DP_AUX_ERROR_TIMEOUT)
			ret = -ETIMEDOUT;
		else if (error & LGPU_DP_AUX_ERROR_DEFER)
			msg->reply = DP_AUX_NATIVE_REPLY_DEFER;
		else if (error & LGPU_DP_AUX_ERROR_NAK)
			msg->reply = DP_AUX_NATIVE_REPLY_NACK;
		else if (aux_failure_is_spurious(aux))
			ret = 0;
	}
	if (!ret && !write)
		aux_read_reply(aux, msg->buffer, msg->size);

	aux_unlock(aux);

	return msg->reply == DP_AUX_NATIVE_REPLY_ACK ? ret ?: (ssize_t)msg->size : 0;
}

/*
 * Whether a sink answers. The hot-plug line's level cannot be read, so this
 * stands in for it. Without a sink, the DPCD helpers fail at once until the
 * next call.
 */
bool loonggpu_aux_probe(struct loonggpu_aux *aux, enum loonggpu_aux_patience patience)
{
	u8 dpcd[LOONGGPU_DPCD_READ_BYTES];
	struct drm_dp_aux_msg msg = {
		.request = DP_AUX_NATIVE_READ,
		.address = DP_DPCD_REV,
		.buffer = dpcd,
		.size = sizeof(dpcd),
	};
	bool found = false;

	mutex_lock(&aux->base.hw_mutex);
	for (int left = patience == LOONGGPU_AUX_GLANCE ? 1 : WAKE_TRIES; !found && left; left--)
		found = aux_transfer_native(aux, &msg,
					    patience == LOONGGPU_AUX_WAIT && left == 1) >= 0;
	mutex_unlock(&aux->base.hw_mutex);

	drm_dp_dpcd_set_powered(&aux->base, found);
	return found;
}

static int aux_read_edid_chunk(struct loonggpu_aux *aux, u8 *chunk)
{
	for (unsigned int try = 0; try < EDID_DEFER_TRIES; try++) {
		int ret = aux_request(aux, EDID_ADDRESS, NULL, EDID_CHUNK, true);

		if (!ret)
			aux_read_reply(aux, chunk, EDID_CHUNK);
		if (ret != -EIO)
			return ret;

		if (dc_read(aux->kms, LGPU_DP_AUX_ERROR, aux->port) & LGPU_DP_AUX_ERROR_I2C_DEFER)
			msleep(EDID_DEFER_MS);
		else if (!aux_failure_is_spurious(aux))
			break;
	}

	return -EIO;
}

/* The offset cannot be set, but it wraps: read on until the header comes round. */
static int aux_read_edid_stream(struct loonggpu_aux *aux, u8 *edid)
{
	static const u8 header[EDID_CHUNK] = { 0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x00 };
	const struct edid *base = (const struct edid *)edid;
	unsigned int skipped = 0, size = 0;

	while (size < EDID_LENGTH || (base->extensions && size < LOONGGPU_EDID_COPY_SIZE)) {
		int ret = aux_read_edid_chunk(aux, edid + size);

		if (ret)
			return ret;

		if (size || !memcmp(edid, header, sizeof(header)))
			size += EDID_CHUNK;
		else if (++skipped > LOONGGPU_EDID_COPY_SIZE / EDID_CHUNK)
			return -ENODATA;
	}

	return 0;
}

static int aux_fetch_edid(struct loonggpu_aux *aux)
{
	int ret;

	lockdep_assert_held(&aux->base.hw_mutex);

	if (aux->edid_valid)
		return 0;

	ret = aux_lock(aux);
	if (ret)
		return ret;

	memset(aux->edid, 0xff, sizeof(aux->edid));
	dc_update(aux->kms, LGPU_DP_AUX_MODE, aux->port, 0,
		  LGPU_DP_AUX_MODE_I2C | LGPU_DP_AUX_MODE_MOT | LGPU_DP_AUX_MODE_I2C_BASE);
	ret = aux_read_edid_stream(aux, aux->edid);
	dc_update(aux->kms, LGPU_DP_AUX_MODE, aux->port, LGPU_DP_AUX_MODE_I2C, 0);

	aux_unlock(aux);
	aux->edid_valid = !ret;
	return ret;
}

/* Gives LOONGGPU_EDID_COPY_SIZE bytes, unchecked but for the header, and read only once. */
int loonggpu_aux_read_edid(struct loonggpu_aux *aux, u8 *edid)
{
	int ret;

	guard(mutex)(&aux->base.hw_mutex);

	ret = aux_fetch_edid(aux);
	memcpy(edid, aux->edid, sizeof(aux->edid));
	return ret;
}

void loonggpu_aux_forget_edid(struct loonggpu_aux *aux)
{
	guard(mutex)(&aux->base.hw_mutex);

	aux->edid_valid = false;
}

/* How to write over I2C is unknown. So the bus has only the EDID, whose offset is kept here. */
static ssize_t aux_transfer_i2c(struct loonggpu_aux *aux, struct drm_dp_aux_msg *msg)
{
	bool read = (msg->request & ~DP_AUX_I2C_MOT) == DP_AUX_I2C_READ;
	u8 *bytes = msg->buffer;

	if (msg->address != EDID_ADDRESS || (!read && msg->size > 1) || aux_fetch_edid(aux)) {
		msg->reply = DP_AUX_I2C_REPLY_NACK;
		return 0;
	}

	for (size_t i = 0; i < msg->size; i++) {
		if (read)
			bytes[i] = aux->edid[aux->edid_offset++];
		else
			aux->edid_offset = bytes[i];
	}

	msg->reply = DP_AUX_I2C_REPLY_ACK;
	return msg->size;
}

static size_t aux_native_part_size(const struct drm_dp_aux_msg *msg)
{
	if (msg->request == DP_AUX_NATIVE_WRITE)
		return LGPU_DP_AUX_MAX_BYTES;

	return in_range(msg->address, DP_LANE0_1_STATUS, DP_LINK_STATUS_SIZE) ?
	       STATUS_READ_BYTES : LOONGGPU_DPCD_READ_BYTES;
}

static ssize_t aux_transfer(struct drm_dp_aux *base, struct drm_dp_aux_msg *msg)
{
	struct loonggpu_aux *aux = container_of(base, struct loonggpu_aux, base);
	struct drm_dp_aux_msg part = *msg;

	if (msg->request != DP_AUX_NATIVE_READ && msg->request != DP_AUX_NATIVE_WRITE)
		return aux_transfer_i2c(aux, msg);
	if (!msg->size || msg->size > LGPU_DP_AUX_MAX_BYTES)
		return -EINVAL;

	for (size_t done = 0; done < msg->size; done += part.size) {
		ssize_t ret;

		part.address = msg->address + done;
		part.buffer = msg->buffer + done;
		part.size = min(msg->size - done, aux_native_part_size(&part));

		/* The helpers try 32 times, which with the long wait would take seven seconds. */
		ret = aux_transfer_native(aux, &part, !aux->silent);
		aux->silent = ret == -ETIMEDOUT;
		msg->reply = part.reply;
		if (ret <= 0)
			return ret;
	}

	return msg->size;
}

/* Sets the engine up after its link has been reset. */
void loonggpu_aux_start(struct loonggpu_aux *aux)
{
	struct loonggpu_kms *kms = aux->kms;

	guard(mutex)(&aux->base.hw_mutex);

	dc_update(kms, LGPU_DP_AUX_CTRL, aux->port, 0, LGPU_DP_AUX_CTRL_ENABLE);
	dc_write(kms, LGPU_DP_AUX_MODE, aux->port, LGPU_DP_AUX_MODE_DEFAULT);
	if (kms->ldev->dc->revision != LOONGGPU_DP_REVISION_CA) {
		dc_write(kms, LGPU_DP_AUX_TIMING0, aux->port, LGPU_DP_AUX_TIMING0_DEFAULT);
		return;
	}

	dc_update(kms, LGPU_DP_AUX_CTRL, aux->port, 0, LGPU_DP_AUX_CTRL_REV1);
	dc_update(kms, LGPU_DP_AUX_TIMING0, aux->port, 0, LGPU_DP_AUX_TIMING0_REV1);
	dc_update(kms, LGPU_DP_AUX_TIMING1, aux->port, 0, LGPU_DP_AUX_TIMING1_REV1);
}

void loonggpu_aux_init(struct loonggpu_aux *aux, struct loonggpu_kms *kms, unsigned int port)
{
	aux->kms = kms;
	aux->port = port;
	aux->base.name = port ? "loonggpu AUX 1" : "loonggpu AUX 0";
	aux->base.drm_dev = kms->drm;
	aux->base.transfer = aux_transfer;
	drm_dp_aux_init(&aux->base);
}
