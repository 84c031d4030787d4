// SPDX-License-Identifier: GPL-2.0-or-later
/* A text dump of the GPU as a reset found it, handed to devcoredump. */

#include <linux/devcoredump.h>
#include <linux/sizes.h>
#include <linux/utsname.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "coredump.h"
#include "cp.h"
#include "hw/cp.h"
#include "submit/compute.h"
#include "submit/ring.h"

#define DUMP_BYTES	SZ_32K

/**
 * struct loonggpu_coredump - the dump in the making
 * @ldev: the device
 * @lock: guards @cause; taken by the interrupt handler, inside a ring's lock
 * @cause: the first fault or hang since the last dump
 * @work: publishes @text, which a reset may not do because that allocates
 * @size: bytes of @text that await @work, or 0 while a reset may write it
 * @text: the dump
 */
struct loonggpu_coredump {
	struct loonggpu_device *ldev;
	spinlock_t lock; /* see above */
	char cause[LOONGGPU_CAUSE_BYTES];
	struct work_struct work;
	size_t size;
	char *text;
};

void loonggpu_coredump_set_cause(struct loonggpu_device *ldev, const char *cause)
{
	struct loonggpu_coredump *dump = ldev->coredump;

	guard(spinlock_irqsave)(&dump->lock);
	if (!dump->cause[0])
		strscpy(dump->cause, cause);
}

static void coredump_print_state(struct loonggpu_device *ldev, const char *cause,
				 struct drm_printer *p)
{
	drm_printf(p, "cause: %s\n", cause[0] ? cause : "a reset was asked for");
	drm_printf(p, "kernel: %s\nchip: %s, %s\nfirmware: %#08x\n", init_utsname()->release,
		   ldev->chip->name, ldev->family->name, loonggpu_cp_info(ldev).version);

	drm_puts(p, "registers:\n");
	for (u32 reg = 0; reg <= LGPU_CP_CLOCK_SCALE; reg += sizeof(u32))
		drm_printf(p, "  %#04x: %08x\n", reg, loonggpu_read(ldev, reg));
	loonggpu_for_each_ring(ring, ldev)
		loonggpu_ring_print(ring, p);
	loonggpu_compute_print(ldev, p);
}

void loonggpu_coredump_capture(struct loonggpu_device *ldev)
{
	struct loonggpu_coredump *dump = ldev->coredump;
	struct drm_print_iterator iterator = { .data = dump->text, .remain = DUMP_BYTES };
	struct drm_printer p = drm_coredump_printer(&iterator);
	char cause[LOONGGPU_CAUSE_BYTES];

	scoped_guard(spinlock_irq, &dump->lock) {
		strscpy(cause, dump->cause);
		dump->cause[0] = '\0';
	}
	/* Pairs with coredump_publish(). */
	if (smp_load_acquire(&dump->size))
		return;

	coredump_print_state(ldev, cause, &p);
	dump->size = DUMP_BYTES - iterator.remain;
	schedule_work(&dump->work);
}

static void coredump_publish(struct work_struct *work)
{
	struct loonggpu_coredump *dump = container_of(work, struct loonggpu_coredump, work);
	size_t size = dump->size;
	void *copy = vmalloc(size);

	if (copy)
		memcpy(copy, dump->text, size);
	/* The text is read before the next reset writes it. */
	smp_store_release(&dump->size, 0);
	if (copy)
		dev_coredumpv(dump->ldev->drm.dev, copy, size, GFP_KERNEL);
}

/* Call once no reset can happen. A published dump stays, for the bug report. */
void loonggpu_coredump_fini(struct loonggpu_device *ldev)
{
	flush_work(&ldev->coredump->work);
}

int loonggpu_coredump_init(struct loonggpu_device *ldev)
{
	struct loonggpu_coredump *dump = drmm_kzalloc(&ldev->drm, sizeof(*dump), GFP_KERNEL);

	if (!dump)
		return -ENOMEM;
	dump->ldev = ldev;
	spin_lock_init(&dump->lock);
	INIT_WORK(&dump->work, coredump_publish);
	dump->text = drmm_kmalloc(&ldev->drm, DUMP_BYTES, GFP_KERNEL);
	ldev->coredump = dump;
	return dump->text ? 0 : -ENOMEM;
}
