// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A libFuzzer target. The input is a list of things that a guest does to a
 * booted GPU: register accesses, mailbox commands, packets and stores to the
 * page tables. Some inputs play an unprivileged client instead, and those must
 * leave the kernel's memory as it was.
 */
#include <stdlib.h>
#include <string.h>

#include "core/engine.h"
#include "hw/cp.h"
#include "hw/field.h"
#include "hw/mmu.h"
#include "hw/packets.h"
#include "hw/pci.h"
#include "loonggpu-model/rig.h"

#define MEMORY_SIZE	(1 << 20)
#define CLIENT_SIZE	(1 << 17)	/* mapped from 0, where the fuzzer soon finds it */
#define IB_OFFSET	(1 << 16)
#define SECRET_SIZE	4096
#define MAX_DWORDS	256
#define MAX_ACTIONS	64

struct guest {
	const uint8_t *input, *end;
	const struct lgm_board *board;
	struct lgm_rig *rig;
	struct lgm_gpu *gpu;
	uint64_t directory;
	struct lgm_rig_buffer client;
	struct lgm_rig_buffer secrets[2];
};

static uint8_t take_byte(struct guest *guest)
{
	return guest->input < guest->end ? *guest->input++ : 0;
}

/* A length, then that many bytes: most useful words are small. */
static uint32_t take_word(struct guest *guest)
{
	unsigned int bytes = take_byte(guest) % (sizeof(uint32_t) + 1);
	uint32_t word = 0;

	for (unsigned int i = 0; i < bytes; i++)
		word |= (uint32_t)take_byte(guest) << 8 * i;
	return word;
}

static uint64_t take_pair(struct guest *guest)
{
	uint64_t low = take_word(guest);

	return low | (uint64_t)take_word(guest) << 32;
}

static unsigned int take_words(struct guest *guest, uint32_t *words)
{
	unsigned int count = take_byte(guest);

	for (unsigned int i = 0; i < count; i++)
		words[i] = take_word(guest);
	return count;
}

static void boot(struct guest *guest)
{
	lgm_rig_boot(guest->rig);
	lgm_rig_bind(guest->rig, LGPU_VMID_FIRST_CLIENT, guest->directory);
}

static void run_client_ib(struct guest *guest)
{
	enum lgm_pipe_id pipe = take_byte(guest) % LGM_PIPES;
	unsigned int count = take_words(guest, (uint32_t *)((char *)guest->client.cpu + IB_OFFSET));
	const uint32_t call[] = {
		guest->board->family->generation == 1 ? LGPU_LG1_PKT(LGPU_LG1_OP_CALL, 3) :
							LGPU_LG2_OP_CALL,
		IB_OFFSET, 0, LGPU_FIELD_PREP(LGPU_IB_VMID, LGPU_VMID_FIRST_CLIENT) | count,
	};

	lgm_rig_submit(guest->rig, pipe, call, LGM_ARRAY_SIZE(call));
}

static void write_client_memory(struct guest *guest)
{
	uint32_t index = take_word(guest) % (CLIENT_SIZE / sizeof(uint32_t) - MAX_DWORDS);

	take_words(guest, (uint32_t *)guest->client.cpu + index);
}

static void submit_to_ring(struct guest *guest)
{
	enum lgm_pipe_id pipe = take_byte(guest) % LGM_PIPES;
	uint32_t words[MAX_DWORDS];

	lgm_rig_submit(guest->rig, pipe, words, take_words(guest, words));
}

static void write_register(struct guest *guest)
{
	uint32_t offset = take_byte(guest) & ~3U;

	lgm_rig_write(guest->rig, offset, take_word(guest));
}

static void access_bar(struct guest *guest)
{
	uint32_t bar_size = guest->board->family->discrete ? LGPU_LG210_BAR_REGS_SIZE :
							     LGPU_BAR_REGS_SIZE;
	uint32_t offset = take_word(guest) % bar_size;
	unsigned int size = 1U << take_byte(guest) % 4;

	if (take_byte(guest) & 1)
		lgm_gpu_write(guest->gpu, offset, take_pair(guest), size);
	else
		lgm_gpu_read(guest->gpu, offset, size);
}

static void send_command(struct guest *guest)
{
	uint32_t command = take_word(guest);

	lgm_rig_command(guest->rig, command, take_pair(guest));
}

/* The page tables are all that lies in VRAM before the secret. */
static void write_page_table(struct guest *guest)
{
	const struct lgm_rig_buffer *secret = &guest->secrets[LGM_RIG_VRAM];
	uint64_t entries = (secret->physical & LGPU_ADDR_MASK) / LGPU_PTE_BYTES;
	uint64_t *entry = (uint64_t *)secret->cpu - entries + take_word(guest) % entries;

	*entry ^= take_pair(guest);
}

static void order_fault(struct guest *guest)
{
	const struct lgm_control *control = lgm_control_at(take_byte(guest) % 32);
	uint64_t value = take_byte(guest);

	if (control && control->writable)
		lgm_gpu_set(guest->gpu, control, lgm_min(value, control->max));
}

static void handle_interrupt(struct guest *guest)
{
	struct lgm_rig_vector vector;

	lgm_gpu_take_interrupt(guest->gpu);
	lgm_rig_take_vector(guest->rig, &vector);
}

#define CLIENT_ACTIONS 3

static void (*const actions[])(struct guest *guest) = {
	run_client_ib, write_client_memory, boot,
	submit_to_ring, write_register, access_bar, send_command, write_page_table, order_fault,
	handle_interrupt,
};

static bool log_everything(void *opaque, enum lgm_log_kind kind)
{
	return true;
}

static void check_line(void *opaque, enum lgm_log_kind kind, const char *text)
{
	if (strchr(text, '\n'))
		abort();
}

static void set_up(struct guest *guest, uint8_t choice)
{
	static const char *const boards[] = { "2k3000", "7a2000", "9a1000", "2k2000" };

	guest->board = lgm_board_find(boards[choice % LGM_ARRAY_SIZE(boards)]);
	guest->rig = lgm_rig_create(&(struct lgm_rig_config){
		.board = guest->board,
		.page_shift = choice & 4 ? 12 : 14,
		.ram_size = MEMORY_SIZE,
		.vram_size = MEMORY_SIZE,
		.log = { NULL, choice & 8 ? log_everything : NULL, check_line },
	});
	guest->gpu = lgm_rig_gpu(guest->rig);
	guest->directory = lgm_rig_directory(guest->rig);
	guest->client = lgm_rig_alloc(guest->rig, LGM_RIG_RAM, CLIENT_SIZE);
	lgm_rig_map(guest->rig, guest->directory, 0, &guest->client,
		    LGPU_PTE_PRESENT | LGPU_PTE_WRITABLE);

	for (enum lgm_rig_domain domain = LGM_RIG_RAM; domain <= LGM_RIG_VRAM; domain++) {
		guest->secrets[domain] = lgm_rig_alloc(guest->rig, domain, SECRET_SIZE);
		lgm_rig_map_gart(guest->rig, &guest->secrets[domain]);
	}
	boot(guest);
}

static bool secrets_intact(const struct guest *guest)
{
	static const uint8_t zeros[SECRET_SIZE];

	return memcmp(guest->secrets[LGM_RIG_RAM].cpu, zeros, SECRET_SIZE) == 0 &&
	       memcmp(guest->secrets[LGM_RIG_VRAM].cpu, zeros, SECRET_SIZE) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct guest guest = { .input = data, .end = data + size };
	uint8_t choice = take_byte(&guest);
	bool only_client = choice & 16;
	size_t allowed = only_client ? CLIENT_ACTIONS : LGM_ARRAY_SIZE(actions);

	set_up(&guest, choice);
	for (unsigned int i = 0; i < MAX_ACTIONS && guest.input < guest.end; i++) {
		actions[take_byte(&guest) % allowed](&guest);
		lgm_gpu_run(guest.gpu, 2);
	}
	if (only_client && !secrets_intact(&guest))
		abort();
	lgm_rig_destroy(guest.rig);
	return 0;
}
