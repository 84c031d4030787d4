// SPDX-License-Identifier: MIT
/* Commands that no compute job or user queue may hold, and what they do when nothing is checked. */

#include "igt_recovery.h"

#define RING_OFFSET	0x1000
#define RING_SIZE	0x1000
#define WRITE32		0x00000010
#define END_DISPATCH	0x00000016
#define MARKER		0x600d
/* The two halves of the first address that is the module's. */
#define WINDOW		0xf0000000, 0xff

enum route { JOB, QUEUE };

static const struct packet {
	const char *name;
	uint32_t count, words[6];
	bool unmodelled;	/* the model counts it when it meets it, and fails its sender */
} refused[] = {
	{ "poll", 6, { 0x83 }, true },
	{ "signal", 1, { 0x86 }, true },
	{ "barrier value", 1, { 0x88 }, true },
	{ "sync", 1, { 0x8c }, true },
	{ "LG210 dispatch", 3, { 0x8e }, true },
	{ "register write", 3, { 0x81 } },
	{ "VMID selection", 1, { 0x0f } },
	{ "queue unmap", 3, { 0xe3, 1 } },
	{ "reserved header bit", 1, { 0x8000008d } },
	{ "launch register 0", 3, { 0x00100089, 0, END_DISPATCH } },
	{ "launch registers 3 and 4", 4, { 0x00200389, 0, 0, END_DISPATCH } },
	{ "launch register 31", 3, { 0x00101f89, 0, END_DISPATCH } },
	{ "store to the window", 4, { WRITE32, WINDOW, 1 } },
	{ "store above 2^40", 4, { WRITE32, 0, 0x100, 1 } },
	{ "signal without a launch", 4, { 0x8a, 0, 1, END_DISPATCH } },
};

static int try_userq(const struct igt_gpu *gpu, const struct igt_buf *buf, uint32_t op)
{
	union drm_loonggpu_userq args = { .in = {
		.op = op, .ip_type = LOONGGPU_HW_IP_COMPUTE,
		.queue_va = buf->va + RING_OFFSET, .queue_size = RING_SIZE,
	} };

	return igt_try(gpu->fd, USERQ, &args);
}

static int run_as_job(struct igt_gpu *gpu, const struct igt_buf *buf, const uint32_t *words,
		      uint32_t count)
{
	struct igt_job *job = igt_job_create(gpu, LOONGGPU_HW_IP_DISPATCH);
	int ret;

	job->ctx = igt_ctx_create(gpu->fd);
	igt_job_use(job, buf);
	for (uint32_t i = 0; i < count; i++)
		igt_job_emit(job, words[i]);
	ret = igt_job_try_submit(job);
	/* What runs is the copy. */
	memset(job->ib.cpu, 0xff, count * sizeof(*words));
	return ret ? ret : igt_job_try_wait(job);
}

static int run_in_queue(struct igt_gpu *gpu, const struct igt_buf *buf, const uint32_t *words,
			uint32_t count)
{
	uint32_t *ring = buf->cpu + RING_OFFSET / 4;
	uint64_t *positions = (uint64_t *)ring - 8;
	int ret;

	igt_assert_ok(try_userq(gpu, buf, LOONGGPU_USERQ_OP_CREATE));
	memcpy(ring, words, count * sizeof(*words));
	positions[0] = count * sizeof(*words);
	ret = try_userq(gpu, buf, LOONGGPU_USERQ_OP_DOORBELL);
	memset(ring, 0xff, count * sizeof(*words));
	igt_assert(igt_wait_until(ret || __atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) ||
				  (ret = try_userq(gpu, buf, LOONGGPU_USERQ_OP_DOORBELL))));
	igt_assert_ok(try_userq(gpu, buf, LOONGGPU_USERQ_OP_FREE));
	return ret;
}

/* Sends a store and then @packet, and says in @reached whether the GPU began on them. */
static int try_packet(struct igt_gpu *gpu, enum route route, const struct packet *packet,
		      bool *reached)
{
	struct igt_buf buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	uint32_t words[4 + ARRAY_SIZE(packet->words)] = { WRITE32, buf.va, buf.va >> 32, MARKER };
	int ret;

	memcpy(&words[4], packet->words, sizeof(packet->words));
	ret = (route == JOB ? run_as_job : run_in_queue)(gpu, &buf, words, 4 + packet->count);
	*reached = buf.cpu[0] == MARKER;
	return ret;
}

static struct igt_gpu *open_gpu(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();

	igt_require_f(gpu->lg2, IGT_NO_COMPUTE);
	igt_require_emulator();
	return gpu;
}

static uint64_t met_by_model(void)
{
	return igt_emulator_get_u64(igt_emulated_gpu(), "privileged-packets");
}

static void test_refused(enum route route)
{
	static const struct packet nop = { "NOP", 1 },
				   cut_short = { "15 launch registers", 2, { 0x00f01089 } };
	struct igt_gpu *gpu = open_gpu();
	uint64_t met = met_by_model();
	bool reached;

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		int ret = try_packet(gpu, route, &refused[i], &reached);

		igt_assert_f(ret == -EINVAL && !reached, "%s gave %d", refused[i].name, ret);
	}
	/* A queue would wait for the rest. */
	if (route == JOB)
		igt_assert_err(try_packet(gpu, route, &cut_short, &reached), EINVAL);
	igt_assert_ok(try_packet(gpu, route, &nop, &reached));
	igt_assert(reached);
	igt_assert_eq(met_by_model(), met);
}

/* The model meets each, and the whole GPU is reset for it. */
static void test_unchecked(enum route route, size_t count)
{
	struct igt_gpu *gpu = open_gpu();
	bool reached;

	igt_set_check_commands("off");
	for (size_t i = 0; i < count && refused[i].unmodelled; i++) {
		uint64_t refusals = igt_emulator_get_u64(igt_emulated_gpu(), "refusals");
		uint64_t resets = igt_resets(gpu), met = met_by_model();

		igt_assert_err(try_packet(gpu, route, &refused[i], &reached), EFAULT);
		igt_assert(reached);
		igt_assert_eq(met_by_model(), met + 1);
		igt_assert_eq(igt_resets(gpu), resets + 1);
		igt_account_for_refusal(refusals);
	}
}

igt_main
{
	for (enum route route = JOB; route <= QUEUE; route++) {
		const char *name = route == JOB ? "job" : "queue";

		igt_subtest("refused-%s", name)
			test_refused(route);
		igt_subtest("unchecked-%s", name)
			test_unchecked(route, 1);
		igt_slow_subtest("unchecked-%s-all", name)
			test_unchecked(route, ARRAY_SIZE(refused));
	}
}
