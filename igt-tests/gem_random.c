// SPDX-License-Identifier: MIT
/*
 * Random valid and invalid operations by two clients, held against a plain
 * reference: for each client a table of pages, and for each buffer its bytes.
 */

#include "igt.h"

#define CLIENTS		2
#define BUFFERS		8
#define MAX_PAGES	6
#define WINDOW_PAGES	24
#define WORDS		(IGT_PAGE / 4)
/* The window lies across a seam at every level of the page tables. */
#define WINDOW		((1ULL << 36) - WINDOW_PAGES / 2 * IGT_PAGE)

struct buffer {
	uint32_t pages;			/* 0 if it does not exist */
	uint32_t handles[CLIENTS];
	uint32_t *cpu;
	uint32_t expected[MAX_PAGES * WORDS];
};

struct page {
	struct buffer *buffer;		/* NULL if nothing is mapped */
	uint32_t index;			/* which page of it */
	bool starts_mapping;
};

struct client {
	struct igt_gpu *gpu;
	struct igt_job *jobs[2];
	struct page window[WINDOW_PAGES + 1];	/* the last stays empty */
};

static struct buffer buffers[BUFFERS];
static struct client clients[CLIENTS];
static uint64_t state;
static unsigned int jobs_run, refusals;

static uint32_t below(uint32_t limit)
{
	return igt_random_below(&state, limit);
}

static uint32_t *handle_of(const struct client *client, struct buffer *buffer)
{
	return &buffer->handles[client - clients];
}

static uint64_t address_of(uint32_t page)
{
	return WINDOW + page * IGT_PAGE;
}

#define expect(call, error) do { \
	int error_ = (error); \
	igt_assert_err(call, error_); \
	refusals += error_ != 0; \
} while (0)

static void check_buffer(const struct buffer *buffer)
{
	igt_assert_memeq(buffer->cpu, buffer->expected, buffer->pages * IGT_PAGE);
}

static void forget_range(struct client *client, uint32_t first, uint32_t count)
{
	memset(&client->window[first], 0, count * sizeof(client->window[0]));
	client->window[first + count].starts_mapping = true;
}

static void op_create(struct client *client, struct buffer *buffer)
{
	static const uint32_t domains[] = { IGT_VRAM, IGT_GTT, IGT_VRAM | IGT_GTT };
	int fd = client->gpu->fd;

	if (buffer->pages)
		return;
	buffer->pages = 1 + below(MAX_PAGES);
	*handle_of(client, buffer) = igt_gem_create(fd, buffer->pages * IGT_PAGE, domains[below(3)],
						    0);
	buffer->cpu = igt_gem_mmap(fd, *handle_of(client, buffer), buffer->pages * IGT_PAGE);
	memset(buffer->expected, 0, sizeof(buffer->expected));
}

static void op_close(struct client *client, struct buffer *buffer)
{
	struct drm_gem_close args = { *handle_of(client, buffer) };

	expect(igt_try_ioctl(client->gpu->fd, DRM_IOCTL_GEM_CLOSE, &args),
	       args.handle ? 0 : EINVAL);
	*handle_of(client, buffer) = 0;
	for (uint32_t i = 0; i < WINDOW_PAGES; i++)
		if (client->window[i].buffer == buffer)
			forget_range(client, i, 1);
	if (buffer->pages && !buffer->handles[0] && !buffer->handles[1]) {
		check_buffer(buffer);
		munmap(buffer->cpu, buffer->pages * IGT_PAGE);
		buffer->pages = 0;
	}
}

static void op_share(struct client *client, struct buffer *buffer)
{
	struct client *other = &clients[client == clients];
	uint32_t handle;
	int dmabuf;

	if (!*handle_of(client, buffer))
		return;
	dmabuf = igt_prime_export(client->gpu->fd, *handle_of(client, buffer));
	handle = igt_prime_import(other->gpu->fd, dmabuf);
	close(dmabuf);
	if (*handle_of(other, buffer))
		igt_assert_eq(handle, *handle_of(other, buffer));
	*handle_of(other, buffer) = handle;
}

static void op_map(struct client *client, struct buffer *buffer)
{
	uint32_t handle = *handle_of(client, buffer), offset = below(3) ? 0 : below(MAX_PAGES);
	uint32_t count = 1 + below(buffer->pages + 1), first = below(WINDOW_PAGES - count + 1);
	uint32_t op = below(2) ? LOONGGPU_VA_OP_MAP : LOONGGPU_VA_OP_REPLACE;
	uint32_t delay = below(4) ? 0 : LOONGGPU_VM_DELAY_UPDATE, skew = below(16) ? 0 : 0x800;
	int error = skew || offset + count > buffer->pages ? EINVAL : 0;

	for (uint32_t i = 0; i < count && op == LOONGGPU_VA_OP_MAP; i++)
		if (client->window[first + i].buffer)
			error = EINVAL;
	if (!handle)
		error = ENOENT;
	expect(igt_try_va(client->gpu->fd, op, handle, address_of(first) + skew, offset * IGT_PAGE,
			  count * IGT_PAGE, IGT_READ_WRITE | delay), error);
	if (error)
		return;
	forget_range(client, first, count);
	for (uint32_t i = 0; i < count; i++)
		client->window[first + i] = (struct page){ buffer, offset + i, !i };
}

static void op_unmap(struct client *client, struct buffer *buffer)
{
	uint32_t first = below(WINDOW_PAGES), count = 1;
	const struct page *page = &client->window[first];
	bool matches;

	if (page->buffer && below(4))
		buffer = page->buffer;
	matches = page->buffer == buffer && page->starts_mapping;
	expect(igt_try_va(client->gpu->fd, LOONGGPU_VA_OP_UNMAP, *handle_of(client, buffer),
			  address_of(first), 0, IGT_PAGE, 0), matches ? 0 : ENOENT);
	while (page[count].buffer && !page[count].starts_mapping)
		count++;
	if (matches)
		forget_range(client, first, count);
}

static void op_clear(struct client *client, struct buffer *buffer)
{
	uint32_t count = 1 + below(3), first = below(WINDOW_PAGES - count + 1);

	igt_assert_ok(igt_try_va(client->gpu->fd, LOONGGPU_VA_OP_CLEAR, 0, address_of(first), 0,
				 count * IGT_PAGE, 0));
	forget_range(client, first, count);
}

static void op_place(struct client *client, struct buffer *buffer)
{
	uint32_t handle = *handle_of(client, buffer);

	expect(igt_try_gem_place(client->gpu->fd, handle, below(2) ? IGT_VRAM : IGT_GTT),
	       handle ? 0 : ENOENT);
}

static void op_evict(struct client *client, struct buffer *buffer)
{
	if (!below(8))
		igt_evict_vram();
}

static void op_cpu_write(struct client *client, struct buffer *buffer)
{
	uint32_t first;

	if (!buffer->pages)
		return;
	check_buffer(buffer);
	first = below(buffer->pages) * WORDS;
	igt_pattern_fill(&buffer->expected[first], IGT_PAGE, igt_random(&state));
	memcpy(&buffer->cpu[first], &buffer->expected[first], IGT_PAGE);
}

/* A mapped page from a random place on, which @job then lists. NULL if there is none. */
static const struct page *use_page(struct client *client, struct igt_job *job, uint64_t *address)
{
	uint32_t start = below(WINDOW_PAGES);

	for (uint32_t i = 0; i < WINDOW_PAGES; i++) {
		const struct page *page = &client->window[(start + i) % WINDOW_PAGES];

		if (page->buffer) {
			igt_job_use(job, &(struct igt_buf){ *handle_of(client, page->buffer) });
			*address = address_of(page - client->window);
			return page;
		}
	}
	return NULL;
}

static uint32_t *words_of(const struct page *page)
{
	return &page->buffer->expected[page->index * WORDS];
}

static void op_submit(struct client *client, struct buffer *buffer)
{
	struct igt_job *job = client->jobs[below(2)];
	uint32_t word = below(WORDS), value = igt_random(&state);
	const struct page *dst, *src;
	uint64_t to, from;

	igt_job_reset(job);
	dst = use_page(client, job, &to);
	src = use_page(client, job, &from);
	if (!dst || !src)
		return;
	if (job->engine == IGT_DMA && words_of(dst) != words_of(src))
		igt_job_copy(job, to, from, IGT_PAGE);
	igt_job_write(job, to + 4 * word, value);
	if (!below(10)) {
		igt_job_use(job, &(struct igt_buf){ IGT_BAD_HANDLE });
		expect(igt_job_try_submit(job), ENOENT);
		return;
	}

	igt_job_run(job);
	jobs_run++;
	if (job->engine == IGT_DMA)
		memmove(words_of(dst), words_of(src), IGT_PAGE);
	words_of(dst)[word] = value;
	check_buffer(dst->buffer);
}

static void test_random(unsigned int steps)
{
	static void (*const ops[])(struct client *client, struct buffer *buffer) = {
		op_create, op_create, op_close, op_share, op_share, op_map, op_map, op_map, op_map,
		op_map, op_unmap, op_clear, op_place, op_evict, op_cpu_write, op_submit, op_submit,
		op_submit,
	};

	state = igt_seed();
	for (int i = 0; i < CLIENTS; i++) {
		clients[i].gpu = igt_gpu_open_ours();
		clients[i].jobs[0] = igt_job_create(clients[i].gpu, IGT_GFX);
		clients[i].jobs[1] = igt_job_create(clients[i].gpu, IGT_DMA);
	}
	for (unsigned int step = 0; step < steps; step++) {
		struct client *client = &clients[below(CLIENTS)];
		struct buffer *buffer = &buffers[below(BUFFERS)];

		igt_note("(seed %llu, step %u, %u jobs, %u refusals)",
			 (unsigned long long)igt_seed(), step + 1, jobs_run, refusals);
		ops[below(ARRAY_SIZE(ops))](client, buffer);
	}
	for (int i = 0; i < BUFFERS; i++)
		check_buffer(&buffers[i]);
	igt_assert(jobs_run && refusals);
}

igt_main
{
	igt_subtest("1000-steps")
		test_random(1000);
	igt_slow_subtest("6000-steps")
		test_random(6000);
}
