/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_MEM_WAIT_H
#define LOONGGPU_MEM_WAIT_H

#include <linux/errno.h>
#include <linux/types.h>

struct dma_fence;
struct loonggpu_client;

/**
 * struct loonggpu_wait - why an attempt has to be made again; it starts zeroed
 * @fence: what is in the way, or NULL
 * @client: the file whose work that is, or NULL. Without @fence it is its user queue.
 * @transfer: a clear or a copy that has to end first, or NULL
 * @polls: other things than these may make the next attempt succeed
 * @since: when an attempt first had to wait for room, in jiffies, or 0
 * @last_blocked: when an attempt that must have VRAM last saw what was in its way, or 0
 * @asked: the file that has been asked to hold new work back until the next attempt is over
 * @ringing: the file whose doorbell this is, while that counts as its queue's work; or NULL
 * @needs_vram: the doorbell is fetching a buffer that can be nowhere else
 */
struct loonggpu_wait {
	struct dma_fence *fence;
	struct loonggpu_client *client;
	struct dma_fence *transfer;
	bool polls;
	unsigned long since;
	unsigned long last_blocked;
	struct loonggpu_client *asked;
	struct loonggpu_client *ringing;
	bool needs_vram;
};

/*
 * Evaluates @attempt, and waits for what it has put in @wait, until it gives
 * something other than -EINPROGRESS. A signal ends that with -ERESTARTSYS.
 */
#define loonggpu_retry(wait, attempt) ({			\
	struct loonggpu_wait wait = {};				\
	int _result;						\
								\
	do {							\
		_result = (attempt);				\
	} while (loonggpu_wait_again(&(wait), &_result));	\
	_result;						\
})

bool loonggpu_wait_again(struct loonggpu_wait *wait, int *result);
int loonggpu_wait_for(struct loonggpu_wait *wait, struct dma_fence *fence,
		      struct loonggpu_client *client);
int loonggpu_wait_for_transfer(struct loonggpu_wait *wait, struct dma_fence *transfer);
int loonggpu_wait_for_room(struct loonggpu_wait *wait, long patience);
void loonggpu_wait_forget(struct loonggpu_wait *wait);
void loonggpu_wait_fini(struct loonggpu_wait *wait);
int loonggpu_wait_give_way(struct loonggpu_client *client);

static inline bool loonggpu_wait_has_blocker(const struct loonggpu_wait *wait)
{
	return wait->fence || wait->client;
}

#endif
