// SPDX-License-Identifier: MIT
/* Compute kernels through the library and the tools. */

#include <loonggpu-isa/asm.h>

#include "igt_compute.h"

static void test_store(uint32_t domains)
{
	struct igt_compute client = igt_compute_open(0, domains);

	igt_compute_start(&client, igt_kernel(&client, IGT_KERNEL_STORE), 0xc0ffee);
	igt_compute_wait(&client);
	igt_assert_eq_u32(client.words[0], 0xc0ffee);
	igt_assert_filled(client.words + 2, IGT_COMPUTE_BYTES - 8, 0);
}

/* Each work-item adds its own three global ids to the word of its place in the grid. */
static void test_grid(void)
{
	const struct lgpu_grid grid = { { 15, 8, 6 }, { 5, 4, 3 } };
	struct igt_compute client = igt_compute_open(0, IGT_GTT);
	const uint64_t arguments[2] = { lgpu_bo_address(client.bo) };
	struct lgpu_kernel *kernel = igt_kernel(&client,
		".rept 3, i\nv_mad_u32 p0, v[i], s[11 + i], 5 - i, v[i]\n.endr\n"
		"v_mad_u32 p0, v3, v2, 8, v1\nv_mad_u32 p0, v3, v3, 15, v0\nv_sll_b32 p0, v3, v3, 2\n"
		"v_add_u32 p0, v4, v4, v3, vcc(s0)\nv_addc_u32 p0, v5, v5, 0, vcc(s0)\n"
		"v_mov_b32 p0, v6, 1\n.rept 3, i\nv_pack_u8_u32 p0, v6, v[i], i + 1, v6\n.endr\n"
		IGT_KERNEL_ADD);

	igt_assert_ok(lgpu_queue_dispatch(client.queue, kernel, &grid, arguments, sizeof(arguments),
					  &client.bo, 1));
	igt_compute_wait(&client);
	for (uint32_t i = 0; i < 15 * 8 * 6; i++)
		igt_assert_eq_u32(client.words[i],
				  1 | i % 15 << 8 | i / 15 % 8 << 16 | i / 120 << 24);
	igt_assert_eq_u32(client.words[15 * 8 * 6], 0);
}

/* A freed kernel's address is soon another's, with other pages behind it. */
static void test_kernels_replace_one_another(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);

	for (uint32_t i = 1; i <= 8; i++) {
		struct lgpu_kernel *kernel =
			igt_kernel(&client,
				   igt_format("v_mov_b32 p0, v6, %u\n" IGT_KERNEL_STORE, i));

		igt_compute_start(&client, kernel, 0);
		lgpu_kernel_free(kernel);
		igt_compute_wait(&client);
		igt_assert_eq(client.words[0], i);
	}
}

static void test_wait_times_out(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);

	igt_assert_ok(lgpu_queue_wait(client.queue, 0));
	igt_compute_hold(&client);
	igt_assert_err(lgpu_queue_wait(client.queue, 0), EBUSY);
	igt_assert_err(lgpu_queue_wait(client.queue, 30 * NSEC_PER_MSEC), EBUSY);
	client.words[0] = 0;
	igt_compute_wait(&client);
}

static void test_invalid(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);
	struct lgpu_kernel *kernel = igt_kernel(&client, IGT_KERNEL_STORE), *other;
	struct lgpu_bo *foreign = igt_lgpu_bo(igt_lgpu_open(), IGT_PAGE, IGT_GTT, NULL);
	struct lgpu_grid grid = { { 1, 1, 1 }, { 1, 1, 1 } };
	struct lgpu_resources resources = {};
	struct lgpu_queue *queue;

	igt_assert_err(lgpu_queue_create(client.device, 0, &queue), EBUSY);
	igt_assert_err(lgpu_queue_create(igt_lgpu_open(), 5000, &queue), EINVAL);
	igt_assert_err(lgpu_queue_create(igt_lgpu_open(), 2 * MIB, &queue), EINVAL);
	igt_assert_err(lgpu_kernel_create(client.device, client.words, 0, &resources, &other),
		       EINVAL);
	igt_assert_err(lgpu_kernel_create(client.device, client.words, 12, &resources, &other),
		       EINVAL);
	resources.vgprs = LGPU_MAX_VGPRS + 1;
	igt_assert_err(lgpu_kernel_create(client.device, client.words, 8, &resources, &other),
		       EINVAL);

	igt_assert_err(igt_compute_try_start(&client, kernel, LGPU_MAX_GROUP_ITEMS + 1, 0, 0),
		       EINVAL);
	igt_assert_err(lgpu_queue_dispatch(client.queue, kernel, &grid, client.words,
					   LGPU_MAX_ARGUMENT_BYTES + 1, NULL, 0), E2BIG);
	igt_assert_err(lgpu_queue_dispatch(client.queue, kernel, &grid, NULL, 0, &foreign, 1),
		       EINVAL);
	/* If this ran, it would store to address 0. */
	grid.global[1] = 0;
	igt_assert_ok(lgpu_queue_dispatch(client.queue, kernel, &grid, NULL, 0, NULL, 0));
	igt_compute_assert_healthy(&client);
}

static void test_register_counts(void)
{
	static const struct {
		const char *source;
		struct lgpu_resources resources;
		int result;
	} cases[] = {
		{ "v_mov_b32 p0, v8, 0\nexit", { 0, 8 }, -EINVAL },
		{ "v_mov_b32 p0, v8, 0\nexit", { 0, 9 }, 0 },
		{ "czb p0, 1f\ns_mov_b32 s24, 0\n1: exit", { 24, 0 }, -EINVAL },
		/* The launch rounds these up to 24 and 8. */
		{ "v_mov_b32 p0, v7, s23\nexit", { 17, 5 }, 0 },
		{ "b 1f\n.word 100, 0\n1: exit\n.word 100, 0", { 0, 0 }, 0 },
	};
	struct igt_compute client = igt_compute_open(0, IGT_GTT);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct lgpu_kernel *kernel = NULL;
		struct lgisa_program program;
		struct lgisa_error error;
		int result;

		igt_assert(lgisa_assemble(cases[i].source, strlen(cases[i].source), &program,
					  &error));
		result = lgpu_kernel_create(client.device, program.words,
					    program.count * sizeof(*program.words),
					    &cases[i].resources, &kernel);
		igt_assert_f(result == cases[i].result, "case %zu gives %d", i, result);
		if (kernel) {
			igt_compute_start(&client, kernel, 0);
			igt_compute_wait(&client);
		}
		lgpu_kernel_free(kernel);
		lgisa_program_free(&program);
	}
}

static void test_example(const char *name)
{
	char *output;
	int status;

	lgpu_queue_free(igt_compute_open(0, IGT_GTT).queue);
	/* Nobody has tried the texture unit in a kernel on silicon. */
	if (!strcmp(name, "resize") && !igt_has_emulator())
		igt_require_risky();
	igt_export_device();
	igt_require_program("loonggpu-kernels");
	status = igt_run(&output, "loonggpu-kernels", name);
	igt_assert_f(!status && strstr(output, "matches plain C"), "%s", output);
}

static void test_refused_on_lg100(void)
{
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_kernel *kernel;
	struct lgpu_queue *queue;
	char *output;

	igt_require_f(!igt_is_lg2(igt_device()), "not an LG100");
	igt_assert_err(lgpu_queue_create(device, 0, &queue), ENODEV);
	igt_assert_err(lgpu_kernel_create(device, &(uint64_t){}, 8, &(struct lgpu_resources){},
					  &kernel),
		       ENODEV);
	igt_export_device();
	igt_require_program("loonggpu-run");
	igt_assert_eq(igt_run(&output, "sh", "-c",
			      "echo exit | loonggpu-run - --global 1 --local 1"), 1);
	igt_assert_f(strstr(output, "the LG100 cannot run compute kernels"), "%s", output);
}

igt_main
{
	static const char *const examples[] = {
		"saxpy", "matmul-f32", "matmul-i8", "reduce", "mandelbrot", "histogram", "resize",
	};

	igt_subtest("store")
		test_store(IGT_GTT);
	igt_subtest("store-vram")
		test_store(IGT_VRAM);
	igt_subtest("grid")
		test_grid();
	igt_subtest("kernels-replace-one-another")
		test_kernels_replace_one_another();
	igt_subtest("wait-times-out")
		test_wait_times_out();
	igt_subtest("invalid")
		test_invalid();
	igt_subtest("register-counts")
		test_register_counts();
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		igt_subtest("example-%s", examples[i])
			test_example(examples[i]);
	igt_subtest("refused-on-lg100")
		test_refused_on_lg100();
}
