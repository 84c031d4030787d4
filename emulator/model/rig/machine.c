// SPDX-License-Identifier: GPL-2.0-or-later
/* The rig as the GPU's host: memory, time and the log. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "core/engine.h"
#include "hw/mmu.h"
#include "rig/state.h"

#define DEFAULT_MEMORY_SIZE	(64ULL << 20)
#define DEFAULT_PAGE_SHIFT	14
#define NS_PER_SECOND		1000000000ULL
/* Sanitizers do not watch mapped memory, so a stray access must hit a hole. */
#define GUARD_SIZE		0x10000ULL

static void *host_map(void *opaque, uint64_t address, uint64_t *size, bool write)
{
	const struct lgm_rig *rig = opaque;
	const struct lgm_rig_memory *ram = &rig->memory[LGM_RIG_RAM];
	uint64_t offset = address - ram->physical;

	if (offset >= ram->size)
		return NULL;
	*size = lgm_min(*size, ram->size - offset);
	return ram->cpu + offset;
}

/* The rig's user looks at the interrupt ring when it wants to. */
static void host_interrupt(void *opaque)
{
}

uint64_t lgm_rig_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static uint64_t host_now_ns(void *opaque)
{
	return lgm_rig_now_ns();
}

static bool user_wants(const struct lgm_rig *rig, enum lgm_log_kind kind)
{
	return rig->log.enabled && lgm_log_enabled(&rig->log, kind);
}

static bool log_enabled(void *opaque, enum lgm_log_kind kind)
{
	return kind == LGM_LOG_GUEST_ERROR || user_wants(opaque, kind);
}

static void log_write(void *opaque, enum lgm_log_kind kind, const char *text)
{
	struct lgm_rig *rig = opaque;

	if (kind == LGM_LOG_GUEST_ERROR) {
		pthread_mutex_lock(&rig->error_lock);
		rig->errors++;
		snprintf(rig->last_error, sizeof(rig->last_error), "%s", text);
		pthread_mutex_unlock(&rig->error_lock);
	}
	if (user_wants(rig, kind))
		rig->log.write(rig->log.opaque, kind, text);
}

static void log_event(void *opaque, const struct lgm_event *event)
{
	const struct lgm_rig *rig = opaque;

	lgm_log_event(&rig->log, event);
}

unsigned int lgm_rig_guest_errors(struct lgm_rig *rig)
{
	unsigned int errors;

	pthread_mutex_lock(&rig->error_lock);
	errors = rig->errors;
	pthread_mutex_unlock(&rig->error_lock);
	return errors;
}

const char *lgm_rig_last_error(struct lgm_rig *rig)
{
	pthread_mutex_lock(&rig->error_lock);
	memcpy(rig->returned_error, rig->last_error, sizeof(rig->returned_error));
	pthread_mutex_unlock(&rig->error_lock);
	return rig->returned_error;
}

static bool make_memory(struct lgm_rig_memory *memory, uint64_t physical, uint64_t size)
{
	uint8_t *guarded;

	memory->physical = physical;
	memory->size = size ? size : DEFAULT_MEMORY_SIZE;
	guarded = mmap(NULL, memory->size + 2 * GUARD_SIZE, PROT_NONE,
		       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (guarded == MAP_FAILED)
		return false;
	memory->cpu = guarded + GUARD_SIZE;
	return mprotect(memory->cpu, memory->size, PROT_READ | PROT_WRITE) == 0;
}

static bool make_gpu(struct lgm_rig *rig, unsigned int threads)
{
	const struct lgm_gpu_config config = {
		.board = rig->board,
		.host = {
			.opaque = rig,
			.log = { rig, log_enabled, log_write, log_event },
			.map = host_map,
			.interrupt = host_interrupt,
			.now_ns = host_now_ns,
		},
		.vram = rig->memory[LGM_RIG_VRAM].cpu,
		.vram_size = rig->memory[LGM_RIG_VRAM].size,
		.threads = threads,
	};

	rig->gpu = lgm_gpu_create(&config);
	if (rig->gpu)
		lgm_gpu_set_vram_bar(rig->gpu, LGM_RIG_VRAM_BAR);
	return rig->gpu;
}

struct lgm_rig *lgm_rig_create(const struct lgm_rig_config *config)
{
	struct lgm_rig *rig = calloc(1, sizeof(*rig));

	if (!rig)
		return NULL;
	rig->board = config->board;
	rig->page_shift = config->page_shift ? config->page_shift : DEFAULT_PAGE_SHIFT;
	rig->log = config->log;
	pthread_mutex_init(&rig->error_lock, NULL);

	if (!make_memory(&rig->memory[LGM_RIG_RAM], LGM_RIG_RAM_BASE, config->ram_size) ||
	    !make_memory(&rig->memory[LGM_RIG_VRAM], LGPU_ADDR_VRAM, config->vram_size) ||
	    !make_gpu(rig, config->threads) || !lgm_rig_init_mappings(rig) ||
	    !lgm_rig_init_driver(rig)) {
		lgm_rig_destroy(rig);
		return NULL;
	}
	return rig;
}

void lgm_rig_destroy(struct lgm_rig *rig)
{
	if (rig->gpu)
		lgm_gpu_destroy(rig->gpu);
	for (size_t i = 0; i < LGM_ARRAY_SIZE(rig->memory); i++)
		if (rig->memory[i].cpu)
			munmap(rig->memory[i].cpu - GUARD_SIZE,
			       rig->memory[i].size + 2 * GUARD_SIZE);
	pthread_mutex_destroy(&rig->error_lock);
	free(rig);
}

struct lgm_gpu *lgm_rig_gpu(struct lgm_rig *rig)
{
	return rig->gpu;
}

struct lgm_rig_buffer lgm_rig_alloc(struct lgm_rig *rig, enum lgm_rig_domain domain, uint64_t size)
{
	struct lgm_rig_memory *memory = &rig->memory[domain];
	uint64_t page_mask = (1ULL << rig->page_shift) - 1;
	const struct lgm_rig_buffer buffer = {
		.cpu = memory->cpu + memory->used,
		.physical = memory->physical + memory->used,
		.size = (size + page_mask) & ~page_mask,
	};

	if (buffer.size < size || buffer.size > memory->size - memory->used)
		return (struct lgm_rig_buffer){};
	memory->used += buffer.size;
	return buffer;
}
