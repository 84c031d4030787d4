// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A text dump of the GPU as a reset found it, handed to devcoredump, which lets
 * only root read it. loonggpu-decode parses it; see docs/recovery.md.
 */

#include <linux/devcoredump.h>
#include <linux/seq_buf.h>
#include <linux/sizes.h>
#include <linux/utsname.h>
#include <linux/vmalloc.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "coredump.h"
#include "cp.h"
#include "hw/cp.h"
#include "submit/compute.h"
#include "submit/ring.h"

#define DUMP_FORMAT	2
/* Of guilty commands, all together. As text they take two thirds of the dump. */
#define COMMAND_DWORDS	SZ_16K
#define DUMP_BYTES	SZ_256K
#define ROW_DWORDS	8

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

/* Prints rows of words after their index, and one line for each run of rows that are all zeros. */
void loonggpu_coredump_print_words(const __le32 *words, u32 count, struct drm_printer *p)
{
	for (u32 at = 0, length; at < count; at += length) {
		const void *nonzero = memchr_inv(&words[at], 0, (count - at) * sizeof(*words));

		length = count - at;
		if (nonzero)
			length = round_down((nonzero - (const void *)&words[at]) / sizeof(*words),
					    ROW_DWORDS);
		if (length) {
			drm_printf(p, "  %3u: %u zeros\n", at, length);
			continue;
		}

		length = min_t(u32, count - at, ROW_DWORDS);
		drm_printf(p, "  %3u:", at);
		for (u32 i = 0; i < length; i++)
			drm_printf(p, " %08x", le32_to_cpu(words[at + i]));
		drm_puts(p, "\n");
	}
}

/* drm_coredump_printer() would allocate once the text is full, and fences wait for a dump. */
static void coredump_printfn(struct drm_printer *p, struct va_format *vaf)
{
	seq_buf_printf(p->arg, "%pV", vaf);
}

static void coredump_print_state(struct loonggpu_device *ldev, const char *cause,
				 struct drm_printer *p)
{
	u32 room = COMMAND_DWORDS;

	drm_printf(p, "loonggpu dump %d\n", DUMP_FORMAT);
	drm_printf(p, "cause: %s\n", cause[0] ? cause : "a reset was asked for");
	drm_printf(p, "kernel: %s\nchip: %s, %s\nfirmware: %#08x\n", init_utsname()->release,
		   ldev->chip->name, ldev->family->name, loonggpu_cp_info(ldev).version);

	drm_puts(p, "registers:\n");
	for (u32 reg = 0; reg <= LGPU_CP_CLOCK_SCALE; reg += sizeof(u32))
		drm_printf(p, "  %#04x: %08x\n", reg, loonggpu_read(ldev, reg));
	loonggpu_for_each_ring(ring, ldev)
		loonggpu_ring_print(ring, p);
	loonggpu_compute_print(ldev, p);

	loonggpu_for_each_ring(ring, ldev)
		loonggpu_ring_print_guilty(ring, &room, p);
	loonggpu_compute_print_guilty(ldev, &room, p);
	drm_puts(p, "end\n");
}

void loonggpu_coredump_capture(struct loonggpu_device *ldev)
{
	struct loonggpu_coredump *dump = ldev->coredump;
	struct seq_buf text = { .buffer = dump->text, .size = DUMP_BYTES };
	struct drm_printer p = { .printfn = coredump_printfn, .arg = &text };
	char cause[LOONGGPU_CAUSE_BYTES];

	scoped_guard(spinlock_irq, &dump->lock) {
		strscpy(cause, dump->cause);
		dump->cause[0] = '\0';
	}
	/* Pairs with coredump_publish(). */
	if (smp_load_acquire(&dump->size))
		return;

	coredump_print_state(ldev, cause, &p);
	dump->size = seq_buf_used(&text);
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

static void coredump_free_text(struct drm_device *drm, void *text)
{
	vfree(text);
}

int loonggpu_coredump_init(struct loonggpu_device *ldev)
{
	struct loonggpu_coredump *dump = drmm_kzalloc(&ldev->drm, sizeof(*dump), GFP_KERNEL);

	if (!dump)
		return -ENOMEM;
	dump->ldev = ldev;
	spin_lock_init(&dump->lock);
	INIT_WORK(&dump->work, coredump_publish);
	dump->text = vzalloc(DUMP_BYTES);
	ldev->coredump = dump;
	if (!dump->text)
		return -ENOMEM;
	return drmm_add_action_or_reset(&ldev->drm, coredump_free_text, dump->text);
}
