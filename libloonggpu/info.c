// SPDX-License-Identifier: MIT
/* Queries, and the description of a device that is built from them. */

#include <string.h>
#include <unistd.h>

#include <xf86drm.h>

#include "device.h"
#include "hw/pci.h"
#include "nodes.h"

#define DRIVER_MAJOR 1

static const struct family {
	uint32_t device_id, number;
	const char *name;
} families[] = {
	{ LGPU_PCI_DEVICE_LG100, LOONGGPU_GPU_FAMILY_LG100, "LG100" },
	{ LGPU_PCI_DEVICE_LG200, LOONGGPU_GPU_FAMILY_LG200, "LG200" },
	{ LGPU_PCI_DEVICE_LG210, LOONGGPU_GPU_FAMILY_LG210, "LG210" },
};

int lgpu_query(struct lgpu_device *device, uint32_t query, uint32_t argument, void *answer,
	       uint32_t size)
{
	/* Every query keeps its main argument in the union's first word. */
	struct drm_loonggpu_info args = {
		.return_pointer = (uintptr_t)answer,
		.return_size = size,
		.query = query,
		.read_mmr_reg.dword_offset = argument,
	};

	if (query == LOONGGPU_INFO_READ_MMR_REG)
		args.read_mmr_reg.count = size / sizeof(uint32_t);
	return lgpu_ioctl(device, INFO, &args);
}

/* The DRM name of @fd's driver if the library can use it, else NULL. */
static const char *driver_name(int fd)
{
	static const char *const names[] = { "loonggpu", "gsgpu" };
	const char *name = NULL;
	drmVersion *version;

	if (!lgpu_is_drm_node(fd))
		return NULL;
	version = drmGetVersion(fd);
	if (!version)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (version->name && !strcmp(version->name, names[i]) &&
		    version->version_major == DRIVER_MAJOR)
			name = names[i];
	drmFreeVersion(version);
	return name;
}

/* Other drivers tell less. A compute unit's figures are the same on every family. */
static void describe_from_dev_info(struct lgpu_device *device, const struct family *family,
				   const struct drm_loonggpu_info_device *legacy)
{
	bool discrete = family->device_id == LGPU_PCI_DEVICE_LG210;
	struct drm_loonggpu_info_firmware firmware = {};

	lgpu_query(device, LOONGGPU_INFO_FW_VERSION, LOONGGPU_INFO_FW_GFX_CE, &firmware,
		   sizeof(firmware));
	device->gpu = (struct drm_loonggpu_info_gpu){
		.size = sizeof(device->gpu),
		.family = family->number,
		.flags = discrete ? 0 : LOONGGPU_GPU_FLAG_INTEGRATED,
		.cu_count = legacy->cu_active_number,
		.simd_per_cu = 4,
		.max_waves_per_simd = 10,
		.wave_front_size = legacy->wave_front_size,
		.max_scratch_slots_per_cu = 40,
		.lds_size_kb = 128,
		.core_clock_khz = legacy->max_engine_clock,
		.memory_clock_khz = legacy->max_memory_clock,
		.page_size = legacy->gart_page_size,
		.va_bits = 64 - __builtin_clzll(legacy->virtual_address_max),
		.firmware_version = firmware.ver,
	};
}

static uint32_t find_engines(struct lgpu_device *device)
{
	uint32_t engines = 0;

	for (uint32_t type = 0; type < LOONGGPU_HW_IP_NUM; type++) {
		uint32_t count = 0;

		/* Older drivers refuse the types that they do not know. */
		if (!lgpu_query(device, LOONGGPU_INFO_HW_IP_COUNT, type, &count, sizeof(count)) &&
		    count)
			engines |= 1U << type;
	}
	return engines;
}

static const struct family *find_family(uint32_t device_id)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (families[i].device_id == device_id)
			return &families[i];
	return NULL;
}

int lgpu_device_describe(struct lgpu_device *device)
{
	struct lgpu_device_info *info = &device->info;
	struct drm_loonggpu_info_device legacy = {};
	const struct family *family;
	uint32_t working = 0;
	int ret;

	info->driver_name = driver_name(device->fd);
	if (!info->driver_name)
		return -ENODEV;
	ret = lgpu_query(device, LOONGGPU_INFO_ACCEL_WORKING, 0, &working, sizeof(working));
	if (!ret)
		ret = lgpu_query(device, LOONGGPU_INFO_DEV_INFO, 0, &legacy, sizeof(legacy));
	if (ret)
		return ret;
	family = find_family(legacy.device_id);
	info->va_start = legacy.virtual_address_offset;
	info->va_end = legacy.virtual_address_max;
	info->va_alignment = max_u64(legacy.virtual_address_alignment, getpagesize());
	if (!family || info->va_start >= info->va_end ||
	    info->va_alignment & (info->va_alignment - 1))
		return -ENODEV;

	info->extended = !lgpu_query(device, LOONGGPU_INFO_GPU, 0, &device->gpu,
				     sizeof(device->gpu));
	if (!info->extended)
		describe_from_dev_info(device, family, &legacy);
	device->gpu.chip_name[sizeof(device->gpu.chip_name) - 1] = '\0';
	info->gpu = &device->gpu;
	info->family_name = family->name;
	info->chip_name = device->gpu.chip_name;
	info->device_id = legacy.device_id;
	info->revision = legacy.pci_rev;
	info->engines = find_engines(device);
	info->accelerated = working;
	return lgpu_device_locate(device);
}

const struct lgpu_device_info *lgpu_device_info(const struct lgpu_device *device)
{
	return &device->info;
}
