// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The firmware starts a compute queue wherever its read position says. That word
 * must be writable, and no check bounds what a draw or a blit writes. One that
 * changed it could have the operands of a checked dispatch taken for commands.
 * So a file's draws and blits pass a gate, which the compute engine keeps closed,
 * with none inside, from zeroing the word until the firmware has read it.
 *
 * Fences wait for all of this, so it allocates nothing.
 */

#include <linux/dma-fence.h>

#include "client.h"
#include "submit/fence.h"
#include "submit/gate.h"

void loonggpu_gate_init(struct loonggpu_gate *gate)
{
	spin_lock_init(&gate->lock);
	INIT_LIST_HEAD(&gate->waiting);
}

/* NULL if the job may run until loonggpu_gate_leave(), or a reference to a fence for when. */
struct dma_fence *loonggpu_gate_enter(struct loonggpu_gate *gate, struct loonggpu_pass *pass)
{
	guard(spinlock_irqsave)(&gate->lock);
	if (pass->state == LOONGGPU_PASS_OUTSIDE && gate->closed) {
		loonggpu_fence_init(pass->opened, dma_fence_context_alloc(1), 1);
		list_add_tail(&pass->link, &gate->waiting);
		pass->state = LOONGGPU_PASS_WAITING;
	} else if (pass->state == LOONGGPU_PASS_OUTSIDE) {
		gate->inside++;
		pass->state = LOONGGPU_PASS_INSIDE;
	}
	return pass->state == LOONGGPU_PASS_WAITING ? dma_fence_get(pass->opened) : NULL;
}

/* From any context, and in any state. Returns whether the closed gate was waiting for this. */
bool loonggpu_gate_leave(struct loonggpu_gate *gate, struct loonggpu_pass *pass)
{
	bool last = false;

	guard(spinlock_irqsave)(&gate->lock);
	if (pass->state == LOONGGPU_PASS_WAITING) {
		list_del(&pass->link);
		loonggpu_fence_signal(pass->opened, 0);
	} else if (pass->state == LOONGGPU_PASS_INSIDE) {
		last = !--gate->inside;
	}
	pass->state = LOONGGPU_PASS_OUTSIDE;
	return last && gate->closed;
}

/* Closes it unless it is closed, and returns whether no job is inside. */
bool loonggpu_gate_close(struct loonggpu_gate *gate)
{
	guard(spinlock_irqsave)(&gate->lock);
	if (!gate->closed)
		gate->closed_at = ktime_get();
	gate->closed = true;
	return !gate->inside;
}

/* Those that wait are inside at once, so that none waits twice. */
void loonggpu_gate_open(struct loonggpu_gate *gate)
{
	struct loonggpu_pass *pass, *next;

	guard(spinlock_irqsave)(&gate->lock);
	gate->closed = false;
	list_for_each_entry_safe(pass, next, &gate->waiting, link) {
		list_del(&pass->link);
		gate->inside++;
		pass->state = LOONGGPU_PASS_INSIDE;
		loonggpu_fence_signal(pass->opened, 0);
	}
}
