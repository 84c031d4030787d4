// SPDX-License-Identifier: MIT
/* loonggpu-info, loonggpu-roundtrip and loonggpu-first, run as a user would. */

#include <fnmatch.h>

#include "igt.h"

#define assert_prints(status, glob, program, ...) do { \
	char *output_; \
	int status_; \
	igt_require_program(program); \
	status_ = igt_run(&output_, program, ##__VA_ARGS__); \
	igt_assert_f(status_ == (status) && !fnmatch(glob, output_, 0), "status %d: %s", status_, \
		     output_); \
} while (0)

static double json_number(const char *json, const char *key)
{
	char *label = igt_format("\"%s\": ", key);
	const char *found = strstr(json, label);

	igt_assert_f(found, "the description has no %s", key);
	return strtod(found + strlen(label), NULL);
}

static void assert_close(double found, double expected)
{
	igt_assert_f(found > expected - 0.006 && found < expected + 0.006, "%f is not %f", found,
		     expected);
}

static void test_versions(void)
{
	static const char *const tools[] = {
		"info", "as", "run", "tests", "kernels", "first", "roundtrip", "show", "cube",
	};

	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		char *name = igt_format("loonggpu-%s", tools[i]);

		assert_prints(0, igt_format("%s [0-9]*.[0-9]*.[0-9]*", name), name, "--version");
	}
}

static void test_info(void)
{
	uint16_t id = igt_device()->gpu_id;
	int units = id == 0x7a25 ? 1 : id == 0x7a35 ? 2 : 8;
	double ghz;
	char *json;

	igt_export_device();
	assert_prints(0, igt_format("Loongson LG*0014:%04x*Compute units (SPs) * %d, *", id, units),
		      "loonggpu-info");
	igt_assert_eq(igt_run(&json, "loonggpu-info", "--json"), 0);
	igt_assert_eq(json_number(json, "count"), units);
	igt_assert_eq(json_number(json, "vram_bytes"),
		      igt_memory_info(igt_open_render()).vram.total_heap_size);
	if (id != 0x7a35) {
		igt_assert(!strstr(json, "peaks") && !strstr(json, "alus"));
		return;
	}
	ghz = json_number(json, "core_mhz") / 1000;
	assert_close(json_number(json, "fp32_gflops"), 256 * ghz);
	assert_close(json_number(json, "fp64_gflops"), 16 * ghz);
	assert_close(json_number(json, "int8_tops"), 8.192 * ghz);
	assert_close(json_number(json, "fill_gpixels_per_second"), 16 * ghz);
}

static void test_info_lists_every_gpu(void)
{
	struct igt_device devices[IGT_MAX_DEVICES];
	size_t count = igt_devices(devices);
	char *glob = "*";

	igt_export_device();
	unsetenv("LOONGGPU_DEVICE");
	for (size_t i = 0; i < count; i++)
		if (devices[i].gpu_id)
			glob = igt_format("%s%04x*%s*", glob, devices[i].gpu_id,
					  basename(igt_device_sysfs(&devices[i])));
	assert_prints(0, glob, "loonggpu-info");
}

static void test_info_refusals(void)
{
	assert_prints(1, "*/dev/null: not a Loongson GPU", "loonggpu-info", "--device",
		      "/dev/null");
	assert_prints(1, "*/dev/dri/none: No such*", "loonggpu-info", "--device", "/dev/dri/none");
	assert_prints(2, "*usage:*", "loonggpu-info", "--jason");
	assert_prints(2, "*unexpected argument 'card0'*", "loonggpu-info", "card0");
	assert_prints(1, "*not a Loongson GPU", "loonggpu-info", "--device",
		      drmGetDeviceNameFromFd2(igt_open_vgem()));
}

/* A file that the programs which this process runs can open by name. */
static char *file_of(uint64_t size)
{
	int fd = memfd_create("input", 0);
	void *memory;

	igt_assert_sys(ftruncate(fd, size));
	if (size >= 8) {
		memory = mmap(NULL, size, PROT_WRITE, MAP_SHARED, fd, 0);
		igt_assert(memory != MAP_FAILED);
		igt_pattern_fill(memory, size, size);
	}
	return igt_format("/proc/self/fd/%d", fd);
}

static void test_roundtrip(size_t size)
{
	char *copied = size ? igt_format("copied %zu bytes*all are equal", size) : "is empty";

	igt_export_device();
	assert_prints(0, igt_format("*%s*Graphics ring: wrote*", copied), "loonggpu-roundtrip",
		      file_of(size));
}

static void test_roundtrip_refusals(void)
{
	assert_prints(2, "usage:*", "loonggpu-roundtrip");
	assert_prints(2, "*/none: No such file*", "loonggpu-roundtrip", "/none");
	assert_prints(2, "*/: Is a directory", "loonggpu-roundtrip", "/");
	assert_prints(2, "*larger than the limit of 64 MiB", "loonggpu-roundtrip", "/dev/zero");
}

igt_main
{
	static const uint64_t sizes[] = { 0, 1, IGT_PAGE + 1, 5 * MIB + 3 };

	igt_subtest("info")
		test_info();
	igt_subtest("info-lists-every-gpu")
		test_info_lists_every_gpu();
	igt_subtest("info-refusals")
		test_info_refusals();
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		igt_subtest("roundtrip-%llu-bytes", (unsigned long long)sizes[i])
			test_roundtrip(sizes[i]);
	igt_slow_subtest("roundtrip-64-mib")
		test_roundtrip(64 * MIB);
	igt_subtest("roundtrip-refusals")
		test_roundtrip_refusals();
	igt_subtest("versions")
		test_versions();
	igt_subtest("first") {
		igt_export_device();
		assert_prints(0, "The LG??0 wrote 0xc0ffee", "loonggpu-first");
	}
}
