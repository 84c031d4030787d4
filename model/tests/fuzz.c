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
#include "hw/mailbox.h"
#include "hw/mmu.h"
#include "hw/packets.h"
#include "hw/pci.h"
#include "hw/xdma.h"
#include "loonggpu-model/rig.h"

#define MEMORY_SIZE	(1 << 20)
#define CLIENT_SIZE	(1 << 17)	/* mapped from 0, where the fuzzer soon finds it */
#define IB_OFFSET	(1 << 16)
#define SECRET_SIZE	4096
#define MAX_DWORDS	31
#define MAX_ACTIONS	64

struct guest {
	const uint8_t *input, *end;
	const struct lgm_board *board;
	bool lg1;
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

/* Headers and commands that would take the fuzzer long to guess. */
static const uint32_t known_words[] = {
	LGPU_LG1_PKT(LGPU_LG1_OP_WRITE, 2),
	LGPU_LG1_PKT(LGPU_LG1_OP_WRITE, 3) | LGPU_LG1_WRITE_MEMORY,
	LGPU_LG1_PKT(LGPU_LG1_OP_CALL, 3),
	LGPU_LG1_PKT(LGPU_LG1_OP_FENCE, 4) | LGPU_LG1_FENCE_64BIT | LGPU_LG1_FENCE_INTERRUPT,
	LGPU_LG1_PKT(LGPU_LG1_OP_POLL, 5) | LGPU_POLL_MEMORY,
	LGPU_LG1_PKT(LGPU_LG1_OP_BIND_PASID, 3),
	LGPU_LG2_OP_POLL | LGPU_POLL_MEMORY,
	LGPU_MMU_ENABLE,
	LGPU_GEOMETRY_CLIENT_4K,
	LGPU_PTE_VRAM >> 32,
	(LGPU_PTE_VRAM | LGPU_ADDR_PHYSICAL) >> 32,
	LGPU_LG210_DOORBELL_OFFSET,
	LGPU_POWER_LEVEL_TAG,
};

/* A length, then that many bytes, since most useful words are small; or a change to a known one. */
static uint32_t take_word(struct guest *guest)
{
	uint8_t tag = take_byte(guest);
	unsigned int bytes = tag % 8;
	uint32_t word = 0;

	if (bytes > sizeof(word)) {
		word = known_words[tag / 8 % LGM_ARRAY_SIZE(known_words)];
		bytes -= sizeof(word) + 1;
		return bytes ? word ^ (uint32_t)take_byte(guest) << 8 * (bytes - 1) : word;
	}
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
	unsigned int count = take_byte(guest) % (MAX_DWORDS + 1);

	for (unsigned int i = 0; i < count; i++)
		words[i] = take_word(guest);
	return count;
}

static void boot(struct guest *guest)
{
	lgm_rig_boot(guest->rig);
	lgm_rig_bind(guest->rig, LGPU_VMID_FIRST_CLIENT, guest->directory);
}

static enum lgm_pipe_id take_pipe(struct guest *guest)
{
	return take_byte(guest) % (guest->lg1 ? LGM_PIPE_XDMA + 1 : LGM_PIPES);
}

static uint32_t *client_ib(struct guest *guest)
{
	return (uint32_t *)((char *)guest->client.cpu + IB_OFFSET);
}

static void call_client_ib(struct guest *guest, enum lgm_pipe_id pipe, unsigned int dwords)
{
	const uint32_t call[] = {
		guest->lg1 ? LGPU_LG1_PKT(LGPU_LG1_OP_CALL, 3) : LGPU_LG2_OP_CALL,
		IB_OFFSET, 0, LGPU_FIELD_PREP(LGPU_IB_VMID, LGPU_VMID_FIRST_CLIENT) | dwords,
	};

	lgm_rig_submit(guest->rig, pipe, call, LGM_ARRAY_SIZE(call));
}

static void run_client_ib(struct guest *guest)
{
	enum lgm_pipe_id pipe = take_pipe(guest);

	call_client_ib(guest, pipe, take_words(guest, client_ib(guest)));
}

/* A well-framed change of state, and mostly a run of it. */
static void run_state(struct guest *guest)
{
	uint32_t *ib = client_ib(guest);
	uint32_t choice = take_word(guest);
	unsigned int count = take_words(guest, ib + 1);

	ib[0] = LGPU_LG2_OP_WRITE_STATE | LGPU_FIELD_PREP(LGPU_LG2_STATE_COUNT, count) |
		LGPU_FIELD_PREP(LGPU_LG2_STATE_FIRST, choice % LGM_STATE_DWORDS);
	ib[1 + count] = choice & LGM_STATE_DWORDS ? LGPU_LG2_OP_NOP : LGPU_LG2_OP_RUN;
	call_client_ib(guest, take_pipe(guest), count + 2);
}

/* A well-framed transfer, which where the input is zeros copies 4 by 4 elements. */
static void run_transfer(struct guest *guest)
{
	uint32_t choice = take_byte(guest), mode = (choice & 7) ^ LGPU_XDMA_MODE_COPY;
	uint32_t submode = choice & 8 ? choice >> 4 : 0, format = take_word(guest);
	uint32_t *ib = client_ib(guest), *word = ib;

	if (guest->lg1) {
		*word++ = LGPU_LG1_XDMA_HEADER | LGPU_FIELD_PREP(LGPU_LG1_XDMA_FORMAT, format) |
			  LGPU_FIELD_PREP(LGPU_LG1_XDMA_MODE, mode) |
			  LGPU_FIELD_PREP(LGPU_LG1_XDMA_SUBMODE, submode);
	} else {
		*word++ = LGPU_LG2_XDMA_HEADER;
		*word++ = LGPU_FIELD_PREP(LGPU_LG2_XDMA_FORMAT, format) |
			  LGPU_FIELD_PREP(LGPU_LG2_XDMA_MODE, mode) |
			  LGPU_FIELD_PREP(LGPU_LG2_XDMA_SUBMODE, submode);
	}
	*word++ = take_word(guest) ^ 0x00040004;
	for (unsigned int i = 1; i < LGPU_XDMA_BODY_DWORDS; i++)
		*word++ = take_word(guest);
	*word++ = LGPU_LG2_OP_RUN;
	call_client_ib(guest, LGM_PIPE_XDMA, word - ib);
}

static void write_client_memory(struct guest *guest)
{
	uint32_t index = take_word(guest) % (CLIENT_SIZE / sizeof(uint32_t) - MAX_DWORDS);

	take_words(guest, (uint32_t *)guest->client.cpu + index);
}

static void submit_to_ring(struct guest *guest)
{
	enum lgm_pipe_id pipe = take_pipe(guest);
	uint32_t words[MAX_DWORDS];

	lgm_rig_submit(guest->rig, pipe, words, take_words(guest, words));
}

static void access_register(struct guest *guest)
{
	uint32_t choice = take_byte(guest), offset = choice & ~3U;

	if (choice & 1)
		lgm_rig_read(guest->rig, offset);
	else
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
	/* Every known block and operation is below 16. */
	uint32_t choice = take_byte(guest);
	uint32_t command = LGPU_FIELD_PREP(LGPU_CMD_BLOCK, choice % 16) |
			   LGPU_FIELD_PREP(LGPU_CMD_OPERATION, choice / 16) |
			   LGPU_FIELD_PREP(LGPU_CMD_QUALIFIER, take_word(guest));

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

#define CLIENT_ACTIONS 5

static void (*const actions[])(struct guest *guest) = {
	run_client_ib, run_state, run_transfer, write_client_memory, boot,
	submit_to_ring, access_register, access_bar, send_command, write_page_table, order_fault,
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
	guest->lg1 = guest->board->family->generation == 1;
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
