// SPDX-License-Identifier: MIT
/* GEM_USERPTR: the process's own memory as a buffer. */

#include "igt.h"

#define READONLY	LOONGGPU_GEM_USERPTR_READONLY
#define ANONONLY	LOONGGPU_GEM_USERPTR_ANONONLY
#define VALIDATE	LOONGGPU_GEM_USERPTR_VALIDATE
#define REGISTER	LOONGGPU_GEM_USERPTR_REGISTER
#define SIZE		(16 * IGT_PAGE)

static struct igt_gpu *gpu;
static struct igt_buf video;

/* Loongson's driver oopses on a job with a user pointer. */
static void open_gpu(void)
{
	gpu = igt_gpu_open_ours();
	video = igt_buf_create(gpu, SIZE, IGT_VRAM);
}

static void *map_at(void *address, int flags, int fd)
{
	void *memory = mmap(address, SIZE, PROT_READ | PROT_WRITE, flags, fd, 0);

	igt_assert(memory != MAP_FAILED);
	return memory;
}

static void *anonymous(void)
{
	return map_at(NULL, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

static void *file_backed(void)
{
	int fd = memfd_create("userptr", 0);

	igt_assert_sys(ftruncate(fd, SIZE));
	return map_at(NULL, MAP_SHARED, fd);
}

static struct igt_buf wrap(void *memory, uint32_t flags)
{
	struct igt_buf buf;
	uint32_t handle;

	igt_assert_ok(igt_try_userptr(gpu->fd, memory, SIZE, flags, &handle));
	buf = igt_buf_bind(gpu, handle, SIZE);
	buf.cpu = memory;
	return buf;
}

static void assert_gpu_reads(const struct igt_buf *buf, uint64_t key)
{
	igt_gpu_copy(gpu, &video, buf);
	igt_assert_pattern(video.cpu, SIZE, key);
}

static void assert_both_ways(const struct igt_buf *buf, uint64_t key)
{
	igt_pattern_fill(buf->cpu, SIZE, key);
	assert_gpu_reads(buf, key);
	igt_pattern_fill(video.cpu, SIZE, ~key);
	igt_gpu_copy(gpu, buf, &video);
	igt_assert_pattern(buf->cpu, SIZE, ~key);
}

static int try_use(const struct igt_buf *buf)
{
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);

	igt_job_use(job, buf);
	return igt_job_try_run(job);
}

static void test_copy(uint32_t flags, void *(*allocate)(void))
{
	struct igt_buf buf;

	open_gpu();
	buf = wrap(allocate(), flags);
	assert_both_ways(&buf, 1);
}

/* Pages of a file, mapped in a shuffled order, are neighbours for nobody but the process. */
static void test_scattered(void)
{
	size_t page = getpagesize(), pages = SIZE / page;
	int fd = memfd_create("userptr", 0);
	char *memory = anonymous();
	struct igt_buf buf;

	open_gpu();
	igt_assert_sys(fallocate(fd, 0, 0, SIZE));
	for (size_t i = 0; i < pages; i++)
		igt_assert(mmap(memory + i * page, page, PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_FIXED, fd, i * 7 % pages * page) != MAP_FAILED);
	buf = wrap(memory, REGISTER | VALIDATE);
	assert_both_ways(&buf, 1);
}

static void test_read_only(void)
{
	void *memory = anonymous();
	struct igt_buf buf;

	open_gpu();
	igt_pattern_fill(memory, SIZE, 1);
	igt_assert_sys(mprotect(memory, SIZE, PROT_READ));
	igt_assert_err(igt_try_userptr(gpu->fd, memory, SIZE, REGISTER | VALIDATE, NULL), EFAULT);
	buf = wrap(memory, READONLY | REGISTER | VALIDATE);
	assert_gpu_reads(&buf, 1);
}

static void test_follows_the_mapping(void)
{
	struct igt_buf buf;

	open_gpu();
	buf = wrap(anonymous(), REGISTER | VALIDATE);
	assert_both_ways(&buf, 1);
	map_at(buf.cpu, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
	assert_both_ways(&buf, 2);
	igt_assert_sys(madvise(buf.cpu, SIZE, MADV_DONTNEED));
	assert_both_ways(&buf, 3);

	igt_assert_sys(mprotect(buf.cpu + SIZE / 8, SIZE / 2, PROT_NONE));
	igt_assert_err(try_use(&buf), EFAULT);
	map_at(buf.cpu, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
	assert_both_ways(&buf, 4);
}

/* The job keeps the old pages, and leaves what is mapped there next alone. */
static void test_unmap_while_busy(void)
{
	struct igt_job *job;
	struct igt_buf buf;

	open_gpu();
	buf = wrap(anonymous(), REGISTER | VALIDATE);
	job = igt_job_create_gated(gpu, IGT_DMA);
	igt_job_fill(job, igt_job_use(job, &buf), 0xbad, SIZE);
	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	memset(map_at(buf.cpu, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1), 0x11, SIZE);
	igt_job_release(job);
	igt_job_wait(job);
	igt_assert_filled(buf.cpu, SIZE, 0x11111111);
}

static void test_fork(void)
{
	struct igt_buf buf;

	open_gpu();
	buf = wrap(anonymous(), REGISTER | VALIDATE);
	igt_pattern_fill(buf.cpu, SIZE, 1);
	igt_fork(child, 1) {
		igt_pattern_fill(buf.cpu, SIZE, 2);
		igt_va_alloc(gpu, MIB);
		igt_assert_err(try_use(&buf), EPERM);
	}
	igt_waitchildren();
	assert_gpu_reads(&buf, 1);
	assert_both_ways(&buf, 3);
}

static void test_restrictions(void)
{
	union drm_loonggpu_gem_mmap map = {};
	int fd = igt_open_render(), dmabuf;

	igt_assert_ok(igt_try_userptr(fd, anonymous(), SIZE, REGISTER, &map.in.handle));
	igt_assert_err(igt_try_gem_place(fd, map.in.handle, IGT_VRAM), EPERM);
	igt_assert_eq(drmPrimeHandleToFD(fd, map.in.handle, 0, &dmabuf), -1);
	igt_assert_err(-errno, EPERM);
	igt_assert_eq(igt_gem_info(fd, map.in.handle).domains, IGT_GTT);
	igt_assert_err(igt_try(fd, GEM_MMAP, &map), EPERM);
}

static void test_bad_arguments(void)
{
	char *memory = anonymous();
	int fd = igt_open_render();

	igt_assert_err(igt_try_userptr(fd, memory + 8, IGT_PAGE, REGISTER, NULL), EINVAL);
	igt_assert_err(igt_try_userptr(fd, memory, IGT_PAGE + 8, REGISTER, NULL), EINVAL);
	igt_assert_err(igt_try_userptr(fd, memory, SIZE, REGISTER | 0x10, NULL), EINVAL);
	igt_assert_err(igt_try_userptr(fd, memory, SIZE, VALIDATE, NULL), EACCES);
	igt_assert_err(igt_try_userptr(fd, file_backed(), SIZE, REGISTER | VALIDATE | ANONONLY,
				       NULL), EPERM);
	igt_assert_sys(munmap(memory + SIZE - IGT_PAGE, IGT_PAGE));
	igt_assert_err(igt_try_userptr(fd, memory, SIZE, REGISTER | VALIDATE, NULL), EFAULT);
	igt_assert_eq(igt_gem_create(fd, 1, IGT_GTT, 0), 1);
}

static void test_bad_sizes(void)
{
	char *memory = anonymous();

	open_gpu();
	igt_assert_err(igt_try_userptr(gpu->fd, memory, 0, REGISTER, NULL), EINVAL);
	igt_assert_err(igt_try_userptr(gpu->fd, memory, -IGT_PAGE, REGISTER, NULL), EINVAL);
	igt_assert_err(igt_try_userptr(gpu->fd, (void *)IGT_PAGE, 1ULL << 39, REGISTER, NULL),
		       ENOMEM);
	igt_assert_err(igt_try_userptr(gpu->fd, (void *)(0xffffULL << 48), SIZE, REGISTER, NULL),
		       EFAULT);
	/* Device memory has no pages to hold on to. */
	igt_assert_err(igt_try_userptr(gpu->fd, video.cpu, SIZE, REGISTER | VALIDATE, NULL),
		       EFAULT);
}

igt_main
{
	igt_subtest("copy")
		test_copy(REGISTER | VALIDATE | ANONONLY, anonymous);
	igt_subtest("copy-fetched-late")
		test_copy(REGISTER, anonymous);
	igt_subtest("copy-file-backed")
		test_copy(REGISTER | VALIDATE, file_backed);
	igt_subtest("scattered")
		test_scattered();
	igt_subtest("read-only")
		test_read_only();
	igt_subtest("follows-the-mapping")
		test_follows_the_mapping();
	igt_subtest("unmap-while-busy")
		test_unmap_while_busy();
	igt_subtest("fork")
		test_fork();
	igt_subtest("restrictions")
		test_restrictions();
	igt_subtest("bad-arguments")
		test_bad_arguments();
	igt_subtest("bad-sizes")
		test_bad_sizes();
}
