// SPDX-License-Identifier: MIT
/* libloonggpu after a fork: the child cannot use or harm what it inherits, and can open its own. */

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

#include <lgpu_blit.h>

#include "igt_compute.h"

#define FORKS 20

#define assert_refused(call) igt_assert_err(call, ESTALE)

/* One of each object that every family has. */
struct client {
	struct lgpu_device *device;
	struct lgpu_context *context;
	struct lgpu_job *job;
	struct lgpu_bo *bo;
	struct lgpu_bo_list *list;
	struct lgpu_va *va;
	uint32_t *words;	/* of @bo */
};

static struct client client_on(struct lgpu_device *device)
{
	struct client client = { device, igt_lgpu_context(device) };

	client.job = igt_lgpu_job(client.context, IGT_DMA);
	client.bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &client.words);
	igt_assert_ok(lgpu_bo_list_create(device, &client.bo, 1, &client.list));
	igt_assert_ok(lgpu_va_alloc(device, IGT_PAGE, 0, 0, &client.va));
	return client;
}

static void client_free(const struct client *client)
{
	lgpu_device_close(client->device);
	lgpu_context_free(client->context);
	lgpu_job_free(client->job);
	lgpu_bo_free(client->bo);
	lgpu_bo_list_free(client->list);
	lgpu_va_free(client->va);
}

static struct lgpu_fence start_fill(const struct client *client, uint32_t value)
{
	struct lgpu_fence fence;

	lgpu_job_reset(client->job);
	lgpu_job_fill(client->job, client->bo, 0, IGT_PAGE, value);
	igt_assert_ok(lgpu_job_submit(client->job, &fence));
	return fence;
}

static void fill(const struct client *client, uint32_t value)
{
	struct lgpu_fence fence = start_fill(client, value);

	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_filled(client->words, IGT_PAGE, value);
}

/* Its old objects work, and so do new ones. */
static void assert_healthy(const struct client *client)
{
	struct client other = *client;

	other.bo = igt_lgpu_bo(client->device, IGT_PAGE, IGT_GTT, &other.words);
	fill(client, 0x11);
	fill(&other, 0x22);
	igt_assert_filled(client->words, IGT_PAGE, 0x11);
	igt_assert_ok(lgpu_bo_list_update(client->list, &client->bo, 1));
	lgpu_bo_free(other.bo);
}

static void work_on_own_device(void)
{
	struct client own = client_on(igt_lgpu_open());

	fill(&own, 0x33);
	client_free(&own);
}

/* A child that hangs dies of the alarm. */
static void limit_time(void)
{
	alarm(IGT_PATIENCE / NSEC_PER_SEC);
}

static int open_descriptors(void)
{
	struct dirent **names;

	return scandir("/proc/self/fd", &names, NULL, NULL);
}

static bool maps_gpu_memory(void)
{
	return strstr(igt_read("/proc/self/maps"), "/dev/dri/");
}

static void assert_device_refused(struct lgpu_device *device, int dmabuf)
{
	void *memory = aligned_alloc(IGT_PAGE, IGT_PAGE);
	const struct lgpu_resources resources = {};
	struct lgpu_context *context = NULL;
	struct lgpu_kernel *kernel = NULL;
	struct lgpu_bo_list *list = NULL;
	struct lgpu_queue *queue = NULL;
	struct lgpu_bo *bo = NULL;
	struct lgpu_va *va = NULL;
	const uint64_t code = 0;
	uint32_t word;

	assert_refused(lgpu_query(device, LOONGGPU_INFO_ACCEL_WORKING, 0, &word, sizeof(word)));
	assert_refused(lgpu_device_fd(device));
	assert_refused(lgpu_vmid_reserve(device));
	assert_refused(lgpu_vmid_unreserve(device));
	assert_refused(lgpu_semaphore_get(device, &word));
	assert_refused(lgpu_semaphore_put(device, 0));
	assert_refused(lgpu_priority_override(device, igt_open_render(), 0));
	assert_refused(lgpu_bo_create(device, IGT_PAGE, IGT_GTT, 0, &bo));
	assert_refused(lgpu_bo_alloc(device, IGT_PAGE, 0, IGT_GTT, 0, &bo));
	assert_refused(lgpu_bo_from_memory(device, memory, IGT_PAGE, false, &bo));
	assert_refused(lgpu_bo_import(device, dmabuf, &bo));
	assert_refused(lgpu_bo_list_create(device, NULL, 0, &list));
	assert_refused(lgpu_va_alloc(device, IGT_PAGE, 0, 0, &va));
	assert_refused(lgpu_va_reserve(device, 1024 * MIB, IGT_PAGE, &va));
	assert_refused(lgpu_va_op(device, LOONGGPU_VA_OP_CLEAR, 4096 * MIB, MIB, NULL, 0, 0));
	assert_refused(lgpu_context_create(device, 0, &context));
	assert_refused(lgpu_kernel_create(device, &code, sizeof(code), &resources, &kernel));
	assert_refused(lgpu_queue_create(device, 0, &queue));
	igt_assert(!bo && !list && !va && !context && !kernel && !queue);
	free(memory);
}

static void assert_buffer_refused(struct lgpu_bo *bo)
{
	struct lgpu_bo_metadata metadata = {};
	struct drm_loonggpu_gem_create_in info;
	void *memory;
	int dmabuf;

	assert_refused(lgpu_bo_export(bo, &dmabuf));
	assert_refused(lgpu_bo_map(bo, &memory));
	assert_refused(lgpu_bo_unmap(bo));
	assert_refused(lgpu_bo_wait(bo, 0));
	assert_refused(lgpu_bo_query(bo, &info));
	assert_refused(lgpu_bo_set_domains(bo, IGT_VRAM));
	assert_refused(lgpu_bo_set_metadata(bo, &metadata));
	assert_refused(lgpu_bo_get_metadata(bo, &metadata));
}

static void assert_fence_refused(const struct lgpu_fence *fence)
{
	struct drm_loonggpu_fence_status_out status;
	uint32_t word;
	int fd;

	assert_refused(lgpu_fence_wait(fence, 0));
	assert_refused(lgpu_fence_wait_many(fence, 1, 0, NULL));
	assert_refused(lgpu_fence_status(fence, &status));
	assert_refused(lgpu_fence_to_syncobj(fence, &word));
	assert_refused(lgpu_fence_to_sync_file(fence, &fd));
}

static int submit_own_ib(struct lgpu_context *context, const struct lgpu_bo_list *list)
{
	const struct drm_loonggpu_cs_chunk_ib ib = { .ip_type = IGT_DMA };
	const struct drm_loonggpu_cs_chunk chunk = {
		LOONGGPU_CHUNK_ID_IB, sizeof(ib) / sizeof(uint32_t), to_user_pointer(&ib)
	};

	return lgpu_submit(context, list, &chunk, 1, NULL);
}

/* A job remembers its first error, which would hide a call that has no check of its own. */
#define assert_job_call_refused(function, job, ...) do { \
	igt_fork(caller, 1) \
		assert_refused(function(job, __VA_ARGS__)); \
	igt_waitchildren(); \
} while (0)

static void test_calls(void)
{
	struct client client = client_on(igt_lgpu_open());
	struct lgpu_fence fence = start_fill(&client, 1);
	uint64_t address = lgpu_bo_address(client.bo);
	int dmabuf;

	igt_assert_ok(lgpu_bo_export(client.bo, &dmabuf));
	igt_fork(child, 1) {
		struct drm_loonggpu_ctx_state3 state;
		struct lgpu_job *job;

		assert_device_refused(client.device, dmabuf);
		assert_buffer_refused(client.bo);
		assert_fence_refused(&fence);
		assert_refused(lgpu_bo_list_update(client.list, NULL, 0));
		assert_refused(lgpu_context_state(client.context, &state));
		assert_refused(lgpu_job_create(client.context, IGT_DMA, &job));
		assert_refused(submit_own_ib(client.context, client.list));
		lgpu_job_reset(client.job);
		assert_refused(lgpu_job_submit(client.job, NULL));
		igt_assert_eq_u64(lgpu_bo_address(client.bo), address);
	}
	igt_waitchildren();
	assert_healthy(&client);
}

static void test_job_calls(void)
{
	struct client client = client_on(igt_lgpu_open());
	struct lgpu_fence fence = start_fill(&client, 1);
	struct lgpu_job *job = client.job;
	struct lgpu_bo *bo = client.bo;
	const struct lgpu_surface top = { bo, 0, 64 }, bottom = { bo, 4096, 64 };
	const struct lgpu_image image = { bo, 0, 16, 16, 64, LGPU_FORMAT_ARGB8888 };
	const struct lgpu_rect rect = { 0, 0, 4, 4 };
	const uint32_t word = 0;

	assert_job_call_refused(lgpu_job_submit, job, NULL);
	assert_job_call_refused(lgpu_job_write, job, bo, 0, 1);
	assert_job_call_refused(lgpu_job_fill, job, bo, 0, 0, 1);
	assert_job_call_refused(lgpu_job_copy, job, bo, 0, bo, 64, 64);
	assert_job_call_refused(lgpu_job_timestamp, job, bo, 0);
	assert_job_call_refused(lgpu_job_transfer, job, LGPU_TRANSFER_COPY, &top, &bottom, 4, 4);
	assert_job_call_refused(lgpu_job_emit, job, &word, 1);
	assert_job_call_refused(lgpu_job_use, job, bo);
	assert_job_call_refused(lgpu_job_after, job, &fence);
	assert_job_call_refused(lgpu_job_after_syncobj, job, 1, 0, 0);
	assert_job_call_refused(lgpu_job_signal_syncobj, job, 1, 0);
	assert_job_call_refused(lgpu_job_user_fence, job, bo, 0);

	if (lgpu_device_info(client.device)->engines & 1 << LOONGGPU_HW_IP_BPIPE)
		job = igt_lgpu_job(client.context, LOONGGPU_HW_IP_BPIPE);
	assert_job_call_refused(lgpu_blit_fill, job, &image, &rect, 0);
	assert_job_call_refused(lgpu_blit_copy, job, &image, 8, 8, &image, &rect);
	assert_job_call_refused(lgpu_blit_rotate, job, &image, 8, 8, &image, &rect, 90);
	assert_job_call_refused(lgpu_blit_scale, job, &image, &rect, &image, &rect,
				LGPU_FILTER_LINEAR);
	assert_healthy(&client);
}

static void test_inherited_arguments(void)
{
	struct client parent = client_on(igt_lgpu_open());
	struct lgpu_fence fence = start_fill(&parent, 1);

	igt_fork(child, 1) {
		struct client own = client_on(igt_lgpu_open());
		const struct lgpu_fence fences[] = { start_fill(&own, 2), fence };

		assert_refused(lgpu_fence_wait_many(fences, ARRAY_SIZE(fences), 0, NULL));
		assert_refused(lgpu_job_fill(own.job, parent.bo, 0, IGT_PAGE, 3));
		lgpu_job_reset(own.job);
		assert_refused(lgpu_job_after(own.job, &fence));
		assert_refused(lgpu_bo_list_update(own.list, &parent.bo, 1));
		assert_refused(submit_own_ib(own.context, parent.list));
		assert_refused(lgpu_va_op(own.device, LOONGGPU_VA_OP_MAP, lgpu_va_address(own.va),
					  IGT_PAGE, parent.bo, 0, IGT_READ_WRITE));
		assert_healthy(&own);
	}
	igt_waitchildren();
	assert_healthy(&parent);
}

static void test_both_submit(void)
{
	struct client client = client_on(igt_lgpu_open());
	atomic_bool *done = igt_shared_memory(sizeof(*done));
	struct lgpu_bo *other = igt_lgpu_bo(client.device, IGT_PAGE, IGT_GTT, NULL);

	fill(&client, 0);
	igt_fork(child, 1) {
		int ret;

		do {
			lgpu_job_fill(client.job, other, 0, IGT_PAGE, 1);
			ret = igt_lgpu_try_run(client.job);
		} while (!*done);
		assert_refused(ret);
	}
	for (uint32_t i = 1; i <= 200; i++)
		fill(&client, i);
	*done = true;
	igt_waitchildren();
}

static void test_child_makes_buffer(void)
{
	struct client client = client_on(igt_lgpu_open());
	struct lgpu_bo *bo;

	igt_fork(child, 1)
		lgpu_bo_create(client.device, IGT_PAGE, IGT_GTT, 0, &bo);
	igt_waitchildren();
	assert_healthy(&client);
}

static struct client freed_at_exit;

static void free_at_exit(void)
{
	client_free(&freed_at_exit);
}

static void test_free_at_exit(void)
{
	freed_at_exit = client_on(igt_lgpu_open());
	fill(&freed_at_exit, 1);
	igt_fork(child, 1) {
		igt_assert_eq(atexit(free_at_exit), 0);
		exit(EXIT_SUCCESS);
	}
	igt_waitchildren();
	assert_healthy(&freed_at_exit);
}

static void test_free_releases(void)
{
	int before = open_descriptors();
	struct client client = client_on(igt_lgpu_open());

	start_fill(&client, 1);
	igt_fork(child, 1) {
		igt_assert(maps_gpu_memory());
		client_free(&client);
		igt_assert(!maps_gpu_memory());
		igt_assert_eq(open_descriptors(), before);
	}
	igt_waitchildren();
	assert_healthy(&client);
}

/* The parent's job cannot start until its children have gone, so they must not wait for it. */
static void test_unfinished_job(void)
{
	struct client client = client_on(igt_lgpu_open());
	struct igt_job *gate = igt_job_create_gated(igt_gpu_open(), IGT_GFX);
	uint32_t syncobj;
	struct lgpu_fence fence;
	pid_t killed;
	int fd = lgpu_device_fd(client.device), sync_file;

	igt_job_submit(gate);
	sync_file = (int)igt_job_export(gate, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD);
	syncobj = igt_syncobj_create(fd);
	igt_assert_sys(drmSyncobjImportSyncFile(fd, syncobj, sync_file));
	lgpu_job_after_syncobj(client.job, syncobj, 0, 0);
	lgpu_job_fill(client.job, client.bo, 0, IGT_PAGE, 7);
	igt_assert_ok(lgpu_job_submit(client.job, &fence));

	igt_fork(child, 1) {
		limit_time();
		client_free(&client);
	}
	igt_waitchildren();
	killed = igt_fork_child();
	if (!killed)
		raise(SIGKILL);
	igt_assert_sys(waitpid(killed, NULL, 0));

	igt_assert_err(lgpu_fence_wait(&fence, 0), EBUSY);
	igt_job_release(gate);
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_filled(client.words, IGT_PAGE, 7);
	assert_healthy(&client);
}

static void test_compute(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);
	struct lgpu_kernel *add = igt_kernel(&client, IGT_KERNEL_ADD);
	const struct lgpu_grid grid = { { 1, 1, 1 }, { 1, 1, 1 } };
	uint64_t address = lgpu_bo_address(client.bo);

	igt_compute_add(&client, add, 10);
	igt_compute_start(&client, add, 1);
	igt_fork(child, 1) {
		struct igt_compute own;

		assert_refused(igt_compute_try_start(&client, add, 1, address, 100));
		assert_refused(lgpu_queue_wait(client.queue, 0));
		assert_refused(lgpu_job_dispatch(client.job, add, &grid, NULL, 0));
		own = igt_compute_open(0, IGT_GTT);
		assert_refused(igt_compute_try_start(&own, add, 1, address, 100));
		assert_refused(lgpu_job_dispatch(own.job, add, &grid, NULL, 0));
		lgpu_job_free(client.job);
		lgpu_queue_free(client.queue);
		lgpu_kernel_free(add);
		igt_compute_assert_healthy(&own);
	}
	igt_waitchildren();
	igt_compute_start(&client, add, 2);
	igt_compute_wait(&client);
	igt_lgpu_run(client.job);
	igt_assert_eq_u32(client.words[0], 13);
}

/* A second device object would hand out the addresses that the parent's does. */
static void test_descriptor_in_use(void)
{
	int fd = igt_open_render();
	struct lgpu_device *device;
	struct client client;

	igt_require_switched_on("accel");
	igt_assert_ok(lgpu_device_from_fd(fd, &device));
	client = client_on(device);
	igt_fork(child, 1) {
		int before = open_descriptors();

		assert_refused(lgpu_device_from_fd(fd, &device));
		igt_assert_eq(open_descriptors(), before);
		client_free(&client);
		assert_refused(lgpu_device_from_fd(fd, &device));
	}
	igt_waitchildren();
	assert_healthy(&client);

	/* Once the parent has let go, the file is the child's to use, and then not the parent's. */
	client_free(&client);
	igt_fork(child, 1) {
		igt_assert_ok(lgpu_device_from_fd(fd, &device));
		client = client_on(device);
		assert_healthy(&client);
	}
	igt_waitchildren();
	assert_refused(lgpu_device_from_fd(fd, &device));
}

/* As a daemon forks twice. _Fork() runs no handlers, like a bare clone(). */
static void test_generations(void)
{
	struct client first = client_on(igt_lgpu_open());

	igt_fork(child, 1) {
		struct client second = client_on(igt_lgpu_open());
		pid_t grandchild = _Fork();

		igt_assert_sys(grandchild);
		if (!grandchild) {
			assert_buffer_refused(second.bo);
			work_on_own_device();
			assert_buffer_refused(first.bo);
			assert_buffer_refused(second.bo);
			igt_success();
		}
		igt_waitchildren();
		assert_healthy(&second);
	}
	igt_waitchildren();
	assert_healthy(&first);
}

struct worker {
	void (*step)(const struct client *client);
	struct client client;
	atomic_uint steps;
	atomic_bool stop;
};

static void open_and_close(const struct client *client)
{
	struct lgpu_device *device;

	igt_assert_ok(lgpu_device_open(lgpu_device_info(client->device)->render_node, &device));
	lgpu_device_close(device);
}

/* Spends its time under the device's, the buffer's and the context's locks. */
static void use_objects(const struct client *client)
{
	struct lgpu_bo *bo;
	void *memory;
	int dmabuf;

	igt_assert_ok(lgpu_bo_alloc(client->device, IGT_PAGE, 0, IGT_GTT, 0, &bo));
	igt_assert_ok(lgpu_bo_export(bo, &dmabuf));
	lgpu_bo_free(bo);
	igt_assert_ok(lgpu_bo_import(client->device, dmabuf, &bo));
	close(dmabuf);
	lgpu_job_reset(client->job);
	lgpu_job_fill(client->job, bo, 0, IGT_PAGE, 1);
	igt_assert_ok(lgpu_job_submit(client->job, NULL));
	lgpu_bo_free(bo);
	igt_assert_ok(lgpu_bo_map(client->bo, &memory));
	igt_assert_ok(lgpu_bo_unmap(client->bo));
}

static void *work(void *data)
{
	struct worker *worker = data;

	for (; !worker->stop; worker->steps++)
		worker->step(&worker->client);
	return NULL;
}

static void test_busy_thread(void (*step)(const struct client *client))
{
	struct worker worker = { step, client_on(igt_lgpu_open()) };
	pthread_t thread;

	igt_assert_ok(lgpu_bo_unmap(worker.client.bo));
	igt_assert_eq(pthread_create(&thread, NULL, work, &worker), 0);
	for (int i = 0; i < FORKS; i++) {
		unsigned int steps = worker.steps;

		igt_assert(igt_wait_until(worker.steps != steps));
		igt_fork(child, 1) {
			limit_time();
			work_on_own_device();
			client_free(&worker.client);
		}
		igt_waitchildren();
	}
	worker.stop = true;
	pthread_join(thread, NULL);
	igt_assert_ok(lgpu_bo_map(worker.client.bo, (void **)&worker.client.words));
	assert_healthy(&worker.client);
}

igt_main
{
	igt_subtest("calls")
		test_calls();
	igt_subtest("job-calls")
		test_job_calls();
	igt_subtest("inherited-arguments")
		test_inherited_arguments();
	igt_subtest("both-submit")
		test_both_submit();
	igt_subtest("child-makes-buffer")
		test_child_makes_buffer();
	igt_subtest("free-at-exit")
		test_free_at_exit();
	igt_subtest("free-releases")
		test_free_releases();
	igt_subtest("unfinished-job")
		test_unfinished_job();
	igt_subtest("compute")
		test_compute();
	igt_subtest("descriptor-in-use")
		test_descriptor_in_use();
	igt_subtest("generations")
		test_generations();
	igt_subtest("thread-opening")
		test_busy_thread(open_and_close);
	igt_subtest("thread-working")
		test_busy_thread(use_objects);
}
