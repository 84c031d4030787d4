// SPDX-License-Identifier: MIT
/* How the device describes itself: VERSION, INFO and gpu_info/ in sysfs. */

#include "igt.h"

#define CANARY 0xa5a5a5a5U

struct chip {
	uint16_t id;
	uint32_t family, cu_count, vmid_count;
	const char *driver;
};

static const struct chip *expected_chip(void)
{
	static const struct chip chips[] = {
		{ 0x7a25, 100, 1, 4, "gsgpu" },
		{ 0x7a35, 200, 2, 8, "loonggpu" },
		{ 0x9a10, 210, 8, 8, "loonggpu" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (chips[i].id == igt_device()->gpu_id)
			return &chips[i];
	igt_skip(IGT_NO_GPU);
}

/* Asks a query whose arguments are up to three words. */
static int ask(int fd, uint32_t query, uint32_t a, uint32_t b, uint32_t c, void *answer,
	       uint32_t size)
{
	struct drm_loonggpu_info info = {
		.return_pointer = to_user_pointer(answer),
		.return_size = size,
		.query = query,
		.read_mmr_reg = { a, b, c },
	};

	memset(answer, 0xa5, size);
	return igt_try(fd, INFO, &info);
}

/* The least that can be asked of a board, even one that has only its display function. */
static void test_bound(void)
{
	const struct igt_device *device = igt_device();

	close(igt_open_card());
	igt_note("GPU 0014:%04x, display 0014:%04x", device->gpu_id, device->display_id);
}

static void test_version(void)
{
	static const uint64_t capabilities[] = { DRM_CAP_SYNCOBJ, DRM_CAP_SYNCOBJ_TIMELINE };
	int fd = igt_open_render();
	drmVersion *version = drmGetVersion(fd);
	uint64_t value;

	igt_assert(version);
	igt_assert_streq(version->name, expected_chip()->driver);
	igt_assert_eq(version->version_major, 1);
	igt_assert_eq(version->version_minor, 0);
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		igt_assert_sys(drmGetCap(fd, capabilities[i], &value));
		igt_assert_eq(value, 1);
	}
	igt_assert_sys(drmGetCap(fd, DRM_CAP_PRIME, &value));
	igt_assert_eq(value, DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT);
}

static void test_dev_info(void)
{
	struct drm_loonggpu_info_device found, expected = {
		.device_id = expected_chip()->id,
		.pci_rev = igt_read_u64("/sys/bus/pci/devices/%s/revision", igt_device()->gpu),
		.family = 130,
		.num_shader_engines = 2,
		.num_shader_arrays_per_engine = 1,
		.cu_active_number = expected_chip()->cu_count,
		.cu_bitmap = { { 1 }, { 1 } },
		.cu_ao_bitmap = { { 1 }, { 1 } },
		.num_rb_pipes = 4,
		.num_hw_gfx_contexts = 8,
		.virtual_address_offset = 0x100000,
		.virtual_address_max = 0xffeff00000,
		.virtual_address_alignment = 16384,
		.pte_fragment_size = 16384,
		.gart_page_size = 16384,
		.ce_ram_size = 0x8000,
		.vram_bit_width = 32,
		.wave_front_size = 32,
		.num_shader_visible_vgprs = 256,
		.num_cu_per_sh = 2,
		.num_tcc_blocks = 4,
		.max_gs_waves_per_vgt = 32,
	};

	igt_assert_ok(ask(igt_open_render(), LOONGGPU_INFO_DEV_INFO, 0, 0, 0, &found,
			  sizeof(found)));
	if (expected_chip()->family == 200)
		igt_assert(found.max_engine_clock && found.max_memory_clock);
	expected.max_engine_clock = found.max_engine_clock;
	expected.max_memory_clock = found.max_memory_clock;
	igt_assert_memeq(&found, &expected, sizeof(found));
}

static void test_gpu_query(void)
{
	const struct drm_loonggpu_info_gpu *info = &igt_gpu_open_ours()->info;
	const struct chip *chip = expected_chip();

	igt_assert_eq(info->size, sizeof(*info));
	igt_assert(info->features & LOONGGPU_FEATURE_CTX_STATE3);
	igt_assert(info->features & LOONGGPU_FEATURE_FENCE_STATUS);
	igt_assert(info->features & LOONGGPU_FEATURE_RECOVERY);
	igt_assert_eq(info->family, chip->family);
	igt_assert_eq(info->hw_id >> 8, chip->family / 100);
	igt_assert_eq(!!(info->flags & LOONGGPU_GPU_FLAG_INTEGRATED), chip->family != 210);
	igt_assert_eq(info->cu_count, chip->cu_count);
	igt_assert_eq(info->simd_per_cu, 4);
	igt_assert_eq(info->max_waves_per_simd, 10);
	igt_assert_eq(info->wave_front_size, 32);
	igt_assert_eq(info->max_scratch_slots_per_cu, 40);
	igt_assert_eq(info->lds_size_kb, 128);
	igt_assert_eq(info->page_size, getpagesize());
	igt_assert_eq(info->va_bits, 40);
	igt_assert_eq(info->vmid_count, chip->vmid_count);
	igt_assert_neq(info->firmware_version, 0);
	igt_assert(!info->chip_name[sizeof(info->chip_name) - 1]);
	if (chip->family == 200 && igt_has_emulator())
		igt_assert_eq(info->core_clock_khz / 1000,
			      igt_emulator_get_u64(igt_emulated_gpu(), "core-mhz"));
}

static void test_gpu_query_grows(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct {
		struct drm_loonggpu_info_gpu info;
		uint32_t later[8];
	} newer;

	igt_assert_ok(ask(gpu->fd, LOONGGPU_INFO_GPU, 0, 0, 0, &newer, sizeof(newer)));
	igt_assert_memeq(&newer.info, &gpu->info, sizeof(newer.info));
	igt_assert_filled(newer.later, sizeof(newer.later), CANARY);
	igt_assert_err(ask(gpu->fd, LOONGGPU_INFO_GPU, 1, 0, 0, &newer, sizeof(newer)), EINVAL);
	igt_assert_err(ask(gpu->fd, LOONGGPU_INFO_GPU, 0, 0, 1, &newer, sizeof(newer)), EINVAL);
}

static void test_sysfs(void)
{
	uint32_t firmware = igt_gpu_open_ours()->info.firmware_version;
	char *dir = igt_format("%s/gpu_info", igt_device_sysfs(igt_device()));

	igt_assert_streq(igt_read("%s/family", dir), igt_format("LG%u", expected_chip()->family));
	igt_assert_eq(igt_read_u64("%s/cu_count", dir), expected_chip()->cu_count);
	igt_assert_streq(igt_read("%s/simd_per_cu", dir), "4");
	igt_assert_streq(igt_read("%s/max_waves_per_simd", dir), "10");
	igt_assert_streq(igt_read("%s/wave_front_size", dir), "32");
	igt_assert_streq(igt_read("%s/max_scratch_slots_per_cu", dir), "40");
	igt_assert_streq(igt_read("%s/lds_size_kb", dir), "128");
	igt_assert_streq(igt_read("%s/firmware_version", dir),
			 igt_format("%u.%u.%u", firmware & 0xff, firmware >> 8 & 0xff,
				    firmware >> 16 & 0xff));
	igt_assert_err(igt_write("3", "%s/cu_count", dir), EACCES);
}

static void check_engine(int fd, uint32_t type, uint32_t major, uint32_t start_alignment)
{
	struct drm_loonggpu_info_hw_ip found, expected = {
		.hw_ip_version_major = major,
		.ib_start_alignment = start_alignment,
		.ib_size_alignment = 8,
		.available_rings = 1,
	};
	uint32_t count;

	igt_assert_ok(ask(fd, LOONGGPU_INFO_HW_IP_COUNT, type, 0, 0, &count, sizeof(count)));
	igt_assert_eq(count, 1);
	igt_assert_ok(ask(fd, LOONGGPU_INFO_HW_IP_INFO, type, 0, 0, &found, sizeof(found)));
	igt_assert_memeq(&found, &expected, sizeof(found));
}

static void test_engines(void)
{
	struct drm_loonggpu_info_hw_ip ip;
	uint32_t limits[LOONGGPU_HW_IP_NUM];
	int fd = igt_open_render();

	check_engine(fd, IGT_GFX, 8, 32);
	check_engine(fd, IGT_DMA, 1, 256);
	igt_assert_err(ask(fd, LOONGGPU_INFO_HW_IP_INFO, 11, 0, 0, &ip, sizeof(ip)), EINVAL);
	igt_assert_err(ask(fd, LOONGGPU_INFO_HW_IP_COUNT, 11, 0, 0, &ip, 4), EINVAL);
	igt_assert_err(ask(fd, LOONGGPU_INFO_HW_IP_INFO, IGT_GFX, 1, 0, &ip, sizeof(ip)), EINVAL);
	igt_assert_ok(ask(fd, LOONGGPU_INFO_MAX_IBS, 0, 0, 0, limits, sizeof(limits)));
	igt_assert_lte(50, limits[IGT_GFX]);
	igt_assert_lte(50, limits[IGT_DMA]);
}

static void check_heap(const struct drm_loonggpu_heap_info *heap, uint64_t unpinned)
{
	igt_assert_lt(0, heap->usable_heap_size);
	igt_assert_lte(heap->usable_heap_size, heap->total_heap_size);
	igt_assert_lte(heap->heap_usage, heap->total_heap_size);
	igt_assert_eq(heap->max_allocation, heap->usable_heap_size * 3 / 4);
	igt_assert_eq(heap->usable_heap_size, unpinned);
}

static uint64_t bar_size(int bar)
{
	char *text = igt_read("/sys/bus/pci/devices/%s/resource", igt_device()->gpu);
	uint64_t start;

	while (bar--)
		text = strchr(text, '\n') + 1;
	start = strtoull(text, &text, 16);
	return strtoull(text, NULL, 16) - start + 1;
}

static void test_memory(void)
{
	int fd = igt_open_render();
	struct drm_loonggpu_memory_info memory = igt_memory_info(fd);
	struct drm_loonggpu_info_vram_gtt sizes;

	igt_assert_ok(ask(fd, LOONGGPU_INFO_VRAM_GTT, 0, 0, 0, &sizes, sizeof(sizes)));
	check_heap(&memory.vram, sizes.vram_size);
	check_heap(&memory.cpu_accessible_vram, sizes.vram_cpu_accessible_size);
	check_heap(&memory.gtt, sizes.gtt_size);
	igt_assert_eq(memory.vram.total_heap_size,
		      bar_size(expected_chip()->family == 210 ? 0 : 2));
	igt_assert_eq(memory.cpu_accessible_vram.total_heap_size, memory.vram.total_heap_size);
}

static void test_firmware(void)
{
	const uint32_t query = LOONGGPU_INFO_FW_VERSION;
	struct drm_loonggpu_info_firmware firmware;
	int fd = igt_gpu_open()->fd;

	for (uint32_t type = 0; type < 0x14; type++) {
		bool known = type >= 1 && type <= 0x11 && type != 9;

		igt_assert_err(ask(fd, query, type, 0, 0, &firmware, 8), known ? 0 : EINVAL);
		if (known)
			igt_assert_eq(firmware.ver != 0, type == LOONGGPU_INFO_FW_GFX_CE);
	}
	igt_assert_err(ask(fd, query, LOONGGPU_INFO_FW_GFX_CE, 1, 0, &firmware, 8), EINVAL);
	igt_assert_err(ask(fd, query, LOONGGPU_INFO_FW_XDMA, 0, 1, &firmware, 8), EINVAL);
}

static void test_timestamp(void)
{
	struct igt_gpu *gpu = igt_gpu_open();
	uint64_t first = igt_info_u64(gpu->fd, LOONGGPU_INFO_TIMESTAMP);

	usleep(1000);
	if (!gpu->lg2)
		igt_assert_eq(first, 0);
	else if (gpu->ours || expected_chip()->family == 200)
		igt_assert_lt(first, igt_info_u64(gpu->fd, LOONGGPU_INFO_TIMESTAMP));
}

static void test_sensors(void)
{
	const uint32_t query = LOONGGPU_INFO_SENSOR;
	struct igt_gpu *gpu = igt_gpu_open_ours();
	uint32_t value;

	if (expected_chip()->family != 200) {
		igt_assert_err(ask(gpu->fd, query, 1, 0, 0, &value, 4), ENOENT);
		return;
	}
	igt_assert_ok(ask(gpu->fd, query, LOONGGPU_INFO_SENSOR_GFX_SCLK, 0, 0, &value, 4));
	igt_assert(value && value <= gpu->info.core_clock_khz / 1000);
	igt_assert_ok(ask(gpu->fd, query, LOONGGPU_INFO_SENSOR_GFX_MCLK, 0, 0, &value, 4));
	igt_assert_eq(value, gpu->info.memory_clock_khz / 1000);
	igt_assert_ok(ask(gpu->fd, query, LOONGGPU_INFO_SENSOR_GPU_LOAD, 0, 0, &value, 4));
	igt_assert_lte(value, 10000);
	igt_assert_ok(ask(gpu->fd, query, LOONGGPU_INFO_SENSOR_GPU_AVG_POWER, 0, 0, &value, 4));
	igt_assert(value && value <= 100);
	igt_assert_err(ask(gpu->fd, query, 3, 0, 0, &value, 4), EINVAL);
}

static void test_registers(void)
{
	const uint32_t query = LOONGGPU_INFO_READ_MMR_REG;
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct igt_job *job = igt_job_create_gated(gpu, IGT_GFX);
	uint32_t words[5];

	igt_assert_ok(ask(gpu->fd, query, 0x8c, 4, 0, words, sizeof(words)));
	igt_assert_filled(words, 16, 0);
	igt_assert_eq_u32(words[4], CANARY);
	igt_assert_err(ask(gpu->fd, query, 0, UINT32_MAX, 0, words, sizeof(words)), EINVAL);
	if (expected_chip()->family != 200)
		return;

	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	igt_assert_ok(ask(gpu->fd, query, 0x44, 1, 0, words, 4));
	igt_job_release(job);
	igt_assert_neq(words[0], 0);
}

static void test_fixed_answers(void)
{
	int fd = igt_open_render();
	uint32_t words[8];

	igt_assert_ok(ask(fd, LOONGGPU_INFO_VBIOS, LOONGGPU_INFO_VBIOS_SIZE, 0, 0, words, 4));
	igt_assert_eq(words[0], 0);
	igt_assert_err(ask(fd, LOONGGPU_INFO_VBIOS, LOONGGPU_INFO_VBIOS_IMAGE, 0, 0, words, 4),
		       EINVAL);
	igt_assert_err(ask(fd, LOONGGPU_INFO_GDS_CONFIG, 0, 0, 0, words, 32), ENODATA);
	igt_assert_err(ask(fd, LOONGGPU_INFO_VCE_CLOCK_TABLE, 0, 0, 0, words, 32), ENODATA);
	igt_assert_err(ask(fd, LOONGGPU_INFO_CRTC_FROM_ID, IGT_BAD_HANDLE, 0, 0, words, 4), EINVAL);
	igt_assert_ok(ask(fd, LOONGGPU_INFO_VRAM_LOST_COUNTER, 0, 0, 0, words, 8));
	igt_assert_eq_u32(words[1], CANARY);
}

static void test_bad_arguments(void)
{
	static const uint32_t unknown[] = { 0x04, 0x06, 0x12, 0x1c, 0x21, 0xfff, 0x1fff, ~0U };
	uint32_t words[2] = { CANARY, CANARY };
	int fd = igt_open_render();

	for (size_t i = 0; i < ARRAY_SIZE(unknown); i++)
		igt_assert_err(igt_try_info(fd, unknown[i], words, sizeof(words)), EINVAL);
	igt_assert_err(igt_try_info(fd, LOONGGPU_INFO_DEV_INFO, NULL, 4), EINVAL);
	igt_assert_err(igt_try_info(fd, LOONGGPU_INFO_DEV_INFO, words, 0), EINVAL);
	igt_assert_err(igt_try_info(fd, LOONGGPU_INFO_DEV_INFO, (void *)IGT_BAD_POINTER, 4),
		       EFAULT);
	igt_assert_filled(words, sizeof(words), CANARY);

	igt_assert_ok(igt_try_info(fd, LOONGGPU_INFO_DEV_INFO, words, 4));
	igt_assert_eq_u32(words[0], expected_chip()->id);
	igt_assert_eq_u32(words[1], CANARY);
}

igt_main
{
	igt_subtest("bound")
		test_bound();
	igt_subtest("version")
		test_version();
	igt_subtest("dev-info")
		test_dev_info();
	igt_subtest("gpu-query")
		test_gpu_query();
	igt_subtest("gpu-query-grows")
		test_gpu_query_grows();
	igt_subtest("sysfs")
		test_sysfs();
	igt_subtest("engines")
		test_engines();
	igt_subtest("memory")
		test_memory();
	igt_subtest("firmware")
		test_firmware();
	igt_subtest("timestamp")
		test_timestamp();
	igt_subtest("sensors")
		test_sensors();
	igt_subtest("registers")
		test_registers();
	igt_subtest("fixed-answers")
		test_fixed_answers();
	igt_subtest("bad-arguments")
		test_bad_arguments();
}
