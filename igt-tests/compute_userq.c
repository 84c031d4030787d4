// SPDX-License-Identifier: MIT
/* The USERQ ioctl, without the library. */

#include "igt.h"

#define RING_OFFSET	0x1000
#define RING_SIZE	0x1000
#define BUF_SIZE	(4 * IGT_PAGE)
#define MOST_QUEUES	8
#define WRITE32		0x00000010

struct client {
	struct igt_gpu *gpu;
	struct igt_buf buf;
	struct drm_loonggpu_userq_in good;
};

static struct client open_client(void)
{
	struct client client = { .gpu = igt_gpu_open_ours() };

	client.buf = igt_buf_create(client.gpu, BUF_SIZE, IGT_GTT);
	client.good = (struct drm_loonggpu_userq_in){
		.ip_type = LOONGGPU_HW_IP_COMPUTE,
		.queue_va = client.buf.va + RING_OFFSET,
		.queue_size = RING_SIZE,
	};
	return client;
}

static int try_op(struct client *client, uint32_t op, struct drm_loonggpu_userq_in in)
{
	union drm_loonggpu_userq args = { .in = in };
	int ret;

	args.in.op = op;
	ret = igt_try(client->gpu->fd, USERQ, &args);
	if (!ret && op == LOONGGPU_USERQ_OP_CREATE)
		client->good.queue_id = args.out.queue_id;
	return ret;
}

#define try_good(client, op) try_op(client, LOONGGPU_USERQ_OP_##op, (client)->good)
#define assert_changed(client, op, field, value, error) do { \
	struct drm_loonggpu_userq_in in_ = (client)->good; \
	in_.field = (value); \
	igt_assert_err(try_op(client, LOONGGPU_USERQ_OP_##op, in_), error); \
} while (0)

static struct client open_compute_client(void)
{
	struct client client = open_client();

	igt_require_f(client.gpu->lg2, IGT_NO_COMPUTE);
	igt_assert(client.gpu->info.features & LOONGGPU_FEATURE_USERQ);
	return client;
}

static void test_create_invalid(void)
{
	struct client client = open_compute_client();
	uint64_t va = client.buf.va;

	igt_assert_err(try_op(&client, 0, client.good), EINVAL);
	igt_assert_err(try_op(&client, 4, client.good), EINVAL);
	assert_changed(&client, CREATE, ip_type, IGT_GFX, EINVAL);
	assert_changed(&client, CREATE, queue_size, 0, EINVAL);
	assert_changed(&client, CREATE, queue_size, RING_SIZE / 2, EINVAL);
	assert_changed(&client, CREATE, queue_size, 3 * RING_SIZE, EINVAL);
	assert_changed(&client, CREATE, queue_size, 2 * MIB, EINVAL);
	assert_changed(&client, CREATE, queue_size, 1ULL << 32 | RING_SIZE, EINVAL);
	assert_changed(&client, CREATE, queue_va, va + RING_OFFSET + 32, EINVAL);
	assert_changed(&client, CREATE, queue_va, 0, EINVAL);
	assert_changed(&client, CREATE, queue_va, -64ULL, EINVAL);
	/* The positions, the ring's end, and all of it outside the mapping. */
	assert_changed(&client, CREATE, queue_va, va, EINVAL);
	assert_changed(&client, CREATE, queue_va, va + BUF_SIZE - RING_SIZE + 64, EINVAL);
	assert_changed(&client, CREATE, queue_va, igt_va_alloc(client.gpu, BUF_SIZE) + 64, EINVAL);

	assert_changed(&client, CREATE, queue_va, va + BUF_SIZE - RING_SIZE, 0);
}

static void test_life_cycle(void)
{
	struct client client = open_compute_client(), other = open_client();

	igt_assert_err(try_good(&client, DOORBELL), EINVAL);
	igt_assert_err(try_good(&client, FREE), EINVAL);
	igt_assert_ok(try_good(&client, CREATE));
	igt_assert_err(try_good(&client, CREATE), EBUSY);

	assert_changed(&client, DOORBELL, wptr, 32, EINVAL);
	assert_changed(&client, DOORBELL, wptr, RING_SIZE, EINVAL);
	assert_changed(&client, DOORBELL, queue_id, client.good.queue_id + 1, EINVAL);
	assert_changed(&client, DOORBELL, ip_type, IGT_DMA, EINVAL);
	assert_changed(&client, FREE, ip_type, IGT_DMA, EINVAL);
	assert_changed(&other, DOORBELL, queue_id, client.good.queue_id, EINVAL);
	assert_changed(&other, FREE, queue_id, client.good.queue_id, EINVAL);

	igt_assert_ok(try_good(&client, DOORBELL));
	igt_assert_ok(try_good(&client, FREE));
	igt_assert_err(try_good(&client, FREE), EINVAL);
	igt_assert_ok(try_good(&client, CREATE));
}

static struct igt_buf wrap_memory(struct igt_gpu *gpu, uint64_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct igt_buf buf;
	uint32_t handle;

	igt_assert_ok(igt_try_userptr(gpu->fd, memory, size, LOONGGPU_GEM_USERPTR_REGISTER,
				      &handle));
	buf = igt_buf_bind(gpu, handle, size);
	buf.cpu = memory;
	return buf;
}

/* The ring is all zeros, which do nothing. Without @domains it is in the process's own memory. */
static void test_positions(uint64_t domains)
{
	struct client client = open_compute_client();
	uint64_t *positions;

	igt_require_emulator();
	client.buf = domains ? igt_buf_create(client.gpu, BUF_SIZE, domains) :
			       wrap_memory(client.gpu, BUF_SIZE);
	client.good.queue_va = client.buf.va + RING_OFFSET;
	positions = (uint64_t *)((char *)client.buf.cpu + RING_OFFSET - 64);
	igt_assert_ok(try_good(&client, CREATE));
	for (uint64_t wptr = 64; wptr < RING_SIZE; wptr *= 3) {
		__atomic_store_n(&positions[0], wptr, __ATOMIC_RELEASE);
		/* The argument is only checked. */
		assert_changed(&client, DOORBELL, wptr, 64, 0);
		igt_assert(igt_wait_until(__atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) ==
					  wptr));
	}
}

/* Each round's packets are in the ring before the doorbell that has to fetch the new pages. */
static void test_doorbell_refreshes_first(void)
{
	struct client client = open_compute_client();
	uint32_t *ring = client.buf.cpu + RING_OFFSET / 4;
	uint64_t *positions = (uint64_t *)ring - 8;
	struct igt_buf targets[2];

	igt_require_emulator();
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		targets[i] = wrap_memory(client.gpu, MIB);

	for (uint32_t round = 1; round <= 20; round++) {
		positions[0] = 64;
		positions[1] = 0;
		igt_assert_ok(try_good(&client, CREATE));
		igt_assert_ok(try_good(&client, DOORBELL));
		igt_assert(igt_wait_until(__atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) == 64));

		for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
			const uint32_t packet[] = { WRITE32, targets[i].va, targets[i].va >> 32,
						    round };

			igt_assert_sys(madvise(targets[i].cpu, MIB, MADV_DONTNEED));
			memcpy(ring + 16 + 4 * i, packet, sizeof(packet));
		}
		__atomic_store_n(&positions[0], 128, __ATOMIC_RELEASE);
		assert_changed(&client, DOORBELL, wptr, 128, 0);
		igt_assert(igt_wait_until(try_good(&client, DOORBELL) ||
					  __atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) == 128));
		igt_assert_ok(try_good(&client, FREE));
		for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
			igt_assert_eq(targets[i].cpu[0], round);
	}
}

/* What the community library's users expect of a queue's hold on its mapping. */
static void test_holds_its_mapping(void)
{
	struct client client = open_compute_client();
	const struct igt_buf *buf = &client.buf;
	int fd = client.gpu->fd;

	igt_assert_ok(try_good(&client, CREATE));
	igt_assert_err(igt_try_va(fd, LOONGGPU_VA_OP_UNMAP, buf->handle, buf->va, 0, BUF_SIZE, 0),
		       EBUSY);
	igt_assert_err(igt_try_va(fd, LOONGGPU_VA_OP_CLEAR, 0, buf->va, 0, BUF_SIZE, 0), EBUSY);
	igt_assert_err(igt_try_vm(fd, LOONGGPU_VM_OP_UNRESERVE_VMID), EBUSY);
	igt_assert_ok(try_good(&client, FREE));
	igt_assert_ok(igt_try_va(fd, LOONGGPU_VA_OP_UNMAP, buf->handle, buf->va, 0, BUF_SIZE, 0));
}

static void test_outlives_its_handle(void)
{
	struct client client = open_compute_client();
	uint64_t *positions = (uint64_t *)((char *)client.buf.cpu + RING_OFFSET - 64);

	igt_require_emulator();
	igt_assert_ok(try_good(&client, CREATE));
	igt_gem_close(client.gpu->fd, client.buf.handle);
	__atomic_store_n(&positions[0], 128, __ATOMIC_RELEASE);
	igt_assert_ok(try_good(&client, DOORBELL));
	igt_assert(igt_wait_until(__atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) == 128));
	igt_assert_ok(try_good(&client, FREE));
}

static void test_many_files(void)
{
	for (int i = 0; i < 2 * MOST_QUEUES; i++) {
		struct client client = open_compute_client();

		igt_assert_ok(try_good(&client, CREATE));
		igt_assert_lt(client.good.queue_id, MOST_QUEUES);
	}
}

/* The store lies across the ring's end and two doorbells, and runs once it is whole. */
static void test_wraps(void)
{
	struct client client = open_compute_client();
	uint32_t *ring = client.buf.cpu + RING_OFFSET / 4;
	const uint32_t packet[] = { WRITE32, client.buf.va, client.buf.va >> 32, 42 };
	uint64_t *positions = (uint64_t *)ring - 8;

	igt_require_emulator();
	igt_assert_ok(try_good(&client, CREATE));
	memcpy(ring + RING_SIZE / 4 - 2, packet, 8);
	positions[0] = RING_SIZE - 4;
	igt_assert_ok(try_good(&client, DOORBELL));
	igt_assert(igt_wait_until(__atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) ==
				  RING_SIZE - 8));
	igt_assert_eq(client.buf.cpu[0], 0);

	memcpy(ring, packet + 2, 8);
	positions[0] = 64;
	igt_assert_ok(try_good(&client, DOORBELL));
	igt_assert(igt_wait_until(__atomic_load_n(&positions[1], __ATOMIC_ACQUIRE) == 64));
	igt_assert_eq(client.buf.cpu[0], 42);

	positions[0] = 66;
	igt_assert_err(try_good(&client, DOORBELL), EINVAL);
}

static void test_lg100(void)
{
	struct client client = open_client();

	igt_require_f(!client.gpu->lg2, "not an LG100");
	igt_assert(!(client.gpu->info.features & LOONGGPU_FEATURE_USERQ));
	igt_assert_err(try_good(&client, CREATE), ENODEV);
	igt_assert_err(try_good(&client, DOORBELL), ENODEV);
	igt_assert_err(try_good(&client, FREE), ENODEV);
}

igt_main
{
	igt_subtest("create-invalid")
		test_create_invalid();
	igt_subtest("life-cycle")
		test_life_cycle();
	igt_subtest("positions")
		test_positions(IGT_GTT);
	igt_subtest("positions-in-vram")
		test_positions(IGT_VRAM);
	igt_subtest("positions-in-user-memory")
		test_positions(0);
	igt_subtest("doorbell-refreshes-first")
		test_doorbell_refreshes_first();
	igt_subtest("holds-its-mapping")
		test_holds_its_mapping();
	igt_subtest("outlives-its-handle")
		test_outlives_its_handle();
	igt_subtest("many-files")
		test_many_files();
	igt_subtest("wraps")
		test_wraps();
	igt_subtest("lg100")
		test_lg100();
}
