/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_GATE_H
#define LOONGGPU_GATE_H

#include <linux/list.h>

struct dma_fence;
struct loonggpu_gate;

enum loonggpu_pass_state {
	LOONGGPU_PASS_OUTSIDE,
	LOONGGPU_PASS_WAITING,
	LOONGGPU_PASS_INSIDE,
};

/**
 * struct loonggpu_pass - one job's way through the gate; it starts zeroed
 * @state: how far it has got
 * @link: entry in &loonggpu_gate.waiting
 * @opened: from loonggpu_fence_alloc(), for its one wait; NULL if the job needs no pass
 */
struct loonggpu_pass {
	enum loonggpu_pass_state state;
	struct list_head link;
	struct dma_fence *opened;
};

void loonggpu_gate_init(struct loonggpu_gate *gate);
struct dma_fence *loonggpu_gate_enter(struct loonggpu_gate *gate, struct loonggpu_pass *pass);
bool loonggpu_gate_leave(struct loonggpu_gate *gate, struct loonggpu_pass *pass);
bool loonggpu_gate_close(struct loonggpu_gate *gate);
void loonggpu_gate_open(struct loonggpu_gate *gate);

#endif
