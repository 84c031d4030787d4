// SPDX-License-Identifier: MIT

#include <sys/mman.h>

#include "process.h"
#include "util.h"

static struct lgpu_process *_Atomic this_process;
/* A child inherits this, and counts on from it. */
static unsigned int last_generation;

/* Takes no lock, since a fork could leave that one held. */
static int create(void)
{
	struct lgpu_process *none = NULL, *made;
	int ret;

	made = mmap(NULL, sizeof(*made), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	if (made == MAP_FAILED)
		return last_error();
	ret = madvise(made, sizeof(*made), MADV_WIPEONFORK) ? last_error() : 0;
	if (ret || !atomic_compare_exchange_strong(&this_process, &none, made))
		munmap(made, sizeof(*made));
	return ret;
}

int lgpu_process_lock(struct lgpu_process **result)
{
	struct lgpu_process *process;
	int ret = this_process ? 0 : create();

	if (ret)
		return ret;
	process = this_process;
	/* Linux's C libraries all define PTHREAD_MUTEX_INITIALIZER as zeroes. */
	pthread_mutex_lock(&process->lock);
	if (!process->generation)
		process->generation = ++last_generation;
	*result = process;
	return 0;
}

bool lgpu_lock_destroy(pthread_mutex_t *lock)
{
	if (pthread_mutex_trylock(lock))
		return false;
	pthread_mutex_unlock(lock);
	pthread_mutex_destroy(lock);
	return true;
}
