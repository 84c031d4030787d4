// SPDX-License-Identifier: GPL-2.0-or-later
/* The command processor: its firmware and its mailbox. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/firmware.h>
#include <linux/iopoll.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "cp.h"
#include "hw/cp.h"
#include "recovery.h"

#define HALT_MS			100
#define ANSWER_TIMEOUT_US	(10 * USEC_PER_SEC)
#define OPTIONAL_TIMEOUT_US	(500 * USEC_PER_MSEC)
#define SPIN_US			20
#define POLL_US			100

/**
 * struct loonggpu_cp - the command processor
 * @image: the firmware, kept because a reset can neither allocate nor read files
 * @dwords: length of @image
 * @info: identity, read at the first start
 * @lock: guards the mailbox registers and what follows. Fence signalling takes it.
 * @ready: the firmware runs, and has answered every command that had to be
 */
struct loonggpu_cp {
	__le32 *image;
	size_t dwords;
	struct loonggpu_cp_info info;
	struct mutex lock; /* see above */
	bool ready;
};

static int cp_wait_done(struct loonggpu_device *ldev, unsigned long timeout_us)
{
	void __iomem *reg = ldev->regs + LGPU_CP_STATUS;
	u32 status;

	if (!readl_poll_timeout_atomic(reg, status, status == LGPU_CP_STATUS_DONE, 1, SPIN_US))
		return 0;
	/* All ones is also a valid "running" status, so ask a second register. */
	if (status == U32_MAX && loonggpu_read(ldev, LGPU_CP_ID) == U32_MAX)
		return -ENODEV;
	return readl_poll_timeout(reg, status, status == LGPU_CP_STATUS_DONE, POLL_US, timeout_us);
}

static int cp_send(struct loonggpu_device *ldev, u32 command, u64 args, unsigned long timeout_us)
{
	int ret;

	lockdep_assert_held(&ldev->cp->lock);

	loonggpu_write(ldev, LGPU_CP_STATUS, LGPU_CP_STATUS_CLEAR);
	loonggpu_write(ldev, LGPU_CP_COMMAND, command);
	loonggpu_write(ldev, LGPU_CP_ARG0, lower_32_bits(args));
	loonggpu_write(ldev, LGPU_CP_ARG1, upper_32_bits(args));
	loonggpu_write(ldev, LGPU_CP_TRIGGER, LGPU_CP_TRIGGER_GO);
	ret = cp_wait_done(ldev, timeout_us);

	/* None of our commands has a result, but the firmware may expect it to be read. */
	loonggpu_read(ldev, LGPU_CP_RESULT_LO);
	loonggpu_read(ldev, LGPU_CP_RESULT_HI);
	return ret;
}

/**
 * loonggpu_cp_command() - run a mailbox command
 * @ldev: the device
 * @command: the command word
 * @args: argument 0 in the low half, argument 1 in the high half
 *
 * Silence asks for a reset, and later commands fail at once until it is done.
 *
 * Return: 0, -ENODEV if the firmware is not running, or -ETIMEDOUT.
 */
int loonggpu_cp_command(struct loonggpu_device *ldev, u32 command, u64 args)
{
	struct loonggpu_cp *cp = ldev->cp;
	int ret;

	guard(mutex)(&cp->lock);
	if (!cp->ready)
		return -ENODEV;

	ret = cp_send(ldev, command, args, ANSWER_TIMEOUT_US);
	if (ret) {
		drm_err(&ldev->drm, "the firmware did not answer command %#010x\n", command);
		cp->ready = false;
		loonggpu_recovery_request(ldev);
	}
	return ret;
}

/* For the commands of a reset, which the firmware is known to leave unanswered at times. */
void loonggpu_cp_try_command(struct loonggpu_device *ldev, u32 command, u64 args)
{
	guard(mutex)(&ldev->cp->lock);
	if (ldev->cp->ready && cp_send(ldev, command, args, OPTIONAL_TIMEOUT_US))
		drm_dbg_driver(&ldev->drm, "no answer to command %#010x\n", command);
}

static void halt_firmware(struct loonggpu_device *ldev)
{
	u32 control = loonggpu_read(ldev, LGPU_CP_CONTROL);

	lockdep_assert_held(&ldev->cp->lock);

	ldev->cp->ready = false;
	loonggpu_write(ldev, LGPU_CP_CONTROL, control & ~LGPU_CP_CONTROL_RUN);
	/* No status tells when a running processor has stopped. */
	if (control & LGPU_CP_CONTROL_RUN)
		msleep(HALT_MS);
}

/* Stops the firmware, and with it every ring. */
void loonggpu_cp_halt(struct loonggpu_device *ldev)
{
	guard(mutex)(&ldev->cp->lock);
	halt_firmware(ldev);
}

/* Uploads the firmware and waits until it has booted. */
int loonggpu_cp_start(struct loonggpu_device *ldev)
{
	bool lg1xx = ldev->family->gen == LOONGGPU_GEN_LG1XX;
	struct loonggpu_cp *cp = ldev->cp;
	u32 received;
	int ret;

	guard(mutex)(&cp->lock);
	halt_firmware(ldev);

	for (size_t i = 0; i < cp->dwords; i++)
		loonggpu_write(ldev, LGPU_CP_FW_DATA, le32_to_cpu(cp->image[i]));
	received = loonggpu_read(ldev, LGPU_CP_FW_BYTES);
	if (DIV_ROUND_UP_ULL(received, sizeof(u32)) != cp->dwords) {
		drm_err(&ldev->drm, "the GPU received %u bytes of firmware, not %zu\n",
			received, cp->dwords * sizeof(u32));
		return -EIO;
	}

	/* The previous run's DONE must not pass for this one's. */
	loonggpu_write(ldev, LGPU_CP_STATUS, LGPU_CP_STATUS_CLEAR);
	loonggpu_write(ldev, LGPU_CP_CONTROL,
		       loonggpu_read(ldev, LGPU_CP_CONTROL) | LGPU_CP_CONTROL_RUN);
	ret = cp_wait_done(ldev, ANSWER_TIMEOUT_US);
	if (ret) {
		drm_err(&ldev->drm, "the firmware did not boot: status %#010x\n",
			loonggpu_read(ldev, LGPU_CP_STATUS));
		return ret;
	}
	cp->ready = true;

	if (!cp->info.model) {
		cp->info.version = loonggpu_read(ldev, lg1xx ? LGPU_LG1_FW_VERSION :
							       LGPU_LG2_FW_VERSION);
		if (lg1xx)
			cp->info.features = loonggpu_read(ldev, LGPU_LG1_FEATURES);
		cp->info.model = FIELD_GET(LGPU_CP_ID_MODEL, loonggpu_read(ldev, LGPU_CP_ID));
	}
	return 0;
}

/* All zero unless the firmware has run. */
struct loonggpu_cp_info loonggpu_cp_info(struct loonggpu_device *ldev)
{
	return ldev->cp ? ldev->cp->info : (struct loonggpu_cp_info){};
}

/* The time counter. Its halves are not latched, so read until the high one holds still. */
u64 loonggpu_cp_counter(struct loonggpu_device *ldev)
{
	u32 high = loonggpu_read(ldev, LGPU_CP_COUNTER_HI);
	u32 low = loonggpu_read(ldev, LGPU_CP_COUNTER_LO);
	u32 again = loonggpu_read(ldev, LGPU_CP_COUNTER_HI);

	if (again != high)
		low = loonggpu_read(ldev, LGPU_CP_COUNTER_LO);
	return (u64)again << 32 | low;
}

/**
 * loonggpu_cp_init() - read the firmware file
 * @ldev: the device
 *
 * Return: 0, -ENOMEM, or -ENOENT if there is no usable file.
 */
int loonggpu_cp_init(struct loonggpu_device *ldev)
{
	const struct firmware *file __free(firmware) = NULL;
	const char *name = ldev->family->firmware;
	struct loonggpu_cp *cp;
	int ret;

	ret = firmware_request_nowarn(&file, name, ldev->dma_dev);
	if (ret == -ENOMEM)
		return ret;
	if (ret) {
		drm_err(&ldev->drm, "cannot load %s (%pe): it is not part of linux-firmware; Loongnix and AOSC OS package it as firmware-loongson-graphics\n",
			name, ERR_PTR(ret));
		return -ENOENT;
	}
	if (!file->size || file->size > LGPU_FW_MAX_BYTES) {
		drm_err(&ldev->drm, "%s has %zu bytes; the GPU takes 1 to %u\n",
			name, file->size, LGPU_FW_MAX_BYTES);
		return -ENOENT;
	}

	cp = drmm_kzalloc(&ldev->drm, sizeof(*cp), GFP_KERNEL);
	if (!cp)
		return -ENOMEM;
	cp->dwords = DIV_ROUND_UP(file->size, sizeof(u32));
	cp->image = drmm_kcalloc(&ldev->drm, cp->dwords, sizeof(u32), GFP_KERNEL);
	if (!cp->image)
		return -ENOMEM;
	memcpy(cp->image, file->data, file->size);

	ldev->cp = cp;
	return drmm_mutex_init(&ldev->drm, &cp->lock);
}
