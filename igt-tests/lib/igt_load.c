// SPDX-License-Identifier: MIT

#include <stdatomic.h>

#include "igt_load.h"
#include "igt_recovery.h"

#define IN_FLIGHT	6
#define BLOCK		4096
/* Leaves a small machine's CPUs to the subtest. */
#define PAUSE_US	5000

struct igt_load {
	atomic_uint completed, cancelled;
	atomic_bool stop;
};

struct slot {
	struct igt_job *job;
	struct igt_buf system, video;
	uint32_t key;
};

static void start(struct slot *slot, uint32_t key)
{
	struct igt_job *job = slot->job;
	uint64_t system = slot->system.va, video = slot->video.va;

	slot->key = key;
	igt_job_reset(job);
	igt_job_use(job, &slot->system);
	igt_job_use(job, &slot->video);
	if (job->engine == IGT_DMA) {
		igt_pattern_fill(slot->system.cpu, BLOCK, key);
		igt_job_copy(job, video, system, BLOCK);
		igt_job_copy(job, system + BLOCK, video, BLOCK);
	} else {
		igt_job_write(job, system, key);
	}
	igt_job_submit(job);
}

/* Returns whether the job was cancelled. */
static bool finish(const struct slot *slot, bool may_be_cancelled)
{
	int result = igt_job_try_wait(slot->job);

	if (result == -ECANCELED && may_be_cancelled)
		return true;
	igt_assert_ok(result);
	if (slot->job->engine == IGT_DMA)
		igt_assert_pattern(slot->system.cpu + BLOCK / 4, BLOCK, slot->key);
	else
		igt_assert_eq(slot->system.cpu[0], slot->key);
	return false;
}

static void run(struct igt_load *load, bool resets)
{
	struct igt_gpu *gpu = igt_gpu_open();
	struct slot slots[IN_FLIGHT];
	uint32_t cancelled[2] = {};

	for (int i = 0; i < IN_FLIGHT; i++) {
		slots[i].job = igt_job_create(gpu, i % 2 ? IGT_GFX : IGT_DMA);
		slots[i].system = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
		slots[i].video = igt_buf_create(gpu, IGT_PAGE, IGT_VRAM);
	}
	for (uint32_t i = 0; !load->stop; i++) {
		struct slot *slot = &slots[i % IN_FLIGHT];

		if (i >= IN_FLIGHT && finish(slot, resets)) {
			load->cancelled++;
			igt_resets(gpu);
			igt_assert_lte(++cancelled[i % 2], igt_ctx_state3(gpu, gpu->ctx).hangs);
		} else if (i >= IN_FLIGHT) {
			load->completed++;
		}
		start(slot, i + 1);
		if (slot == slots)
			usleep(PAUSE_US);
	}
	igt_assert(!(igt_ctx_flags(gpu->fd, gpu->ctx) & LOONGGPU_CTX_QUERY2_FLAGS_GUILTY));
}

struct igt_load *igt_load_start(bool resets)
{
	struct igt_load *load = igt_shared_memory(sizeof(*load));

	igt_fork(child, 1)
		run(load, resets);
	igt_load_assert_progress(load);
	return load;
}

void igt_load_assert_progress(struct igt_load *load)
{
	unsigned int before = load->completed;

	igt_assert_f(igt_wait_until(load->completed > before + IN_FLIGHT), "the load is stuck");
}

void igt_load_stop(struct igt_load *load)
{
	load->stop = true;
	igt_waitchildren();
	igt_note("beside %u verified jobs and %u cancelled", load->completed, load->cancelled);
}
