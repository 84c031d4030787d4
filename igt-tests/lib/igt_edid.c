// SPDX-License-Identifier: MIT

#include "igt.h"
#include "igt_edid.h"
#include "igt_head.h"

#define SAMPLES		"/usr/share/edid-samples"
#define EDID_BLOCK	128
#define EDID_SERIAL	12
#define EDID_TIMING	54

const char *const igt_edid_samples[] = {
	"mon-1366x768-vga", "mon-2560x1440-dl-dvi", "tv-1920x1080", "panel-1366x768",
	"panel-1920x1080-b", "panel-1920x1200", "panel-2240x1400", "panel-2880x1800", NULL,
};

struct igt_edid igt_edid_sample(const char *name)
{
	struct igt_edid edid;
	FILE *file;

	igt_require_f(igt_exists(SAMPLES), "../shared is absent");
	file = fopen(igt_format(SAMPLES "/%s.bin", name), "re");
	igt_assert_f(file, "%s: %s", name, strerror(errno));
	edid.size = fread(edid.bytes, 1, sizeof(edid.bytes), file);
	igt_assert_lte(EDID_BLOCK, edid.size);
	fclose(file);
	return edid;
}

struct igt_edid igt_edid_for(unsigned int width, unsigned int height, unsigned int h_blank,
			     unsigned int v_blank, unsigned int refresh)
{
	unsigned int clock = (width + h_blank) * (height + v_blank) * refresh / 10000;
	/* Front porches of 16 pixels and 3 lines, and separate syncs of 32 and 5 */
	const uint8_t timing[18] = {
		clock, clock >> 8, width, h_blank, (width >> 8) << 4 | h_blank >> 8,
		height, v_blank, (height >> 8) << 4 | v_blank >> 8, 16, 32, 0x35, [17] = 0x1a,
	};
	/* Version 1.4, digital, and the first timing is the preferred one */
	struct igt_edid edid = {
		{ 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0x15, 0xb5,
		  [18] = 1, 4, 0xa0, [24] = 2 },
		EDID_BLOCK,
	};

	memset(edid.bytes + 38, 1, 16);
	memcpy(edid.bytes + EDID_TIMING, timing, sizeof(timing));
	return edid;
}

struct igt_edid igt_edid_random(uint64_t *seed)
{
	unsigned int width = 1024 + igt_random_below(seed, 2880 - 1024 + 1);
	unsigned int height = 600 + igt_random_below(seed, 1800 - 600 + 1);
	unsigned int h_blank = 60 + igt_random_below(seed, 200);
	unsigned int v_blank = 12 + igt_random_below(seed, 100);

	return igt_edid_for(width, height, h_blank, v_blank, 60);
}

struct igt_native igt_edid_native(const struct igt_edid *edid)
{
	const uint8_t *timing = edid->bytes + EDID_TIMING;

	return (struct igt_native){
		.width = timing[2] | (timing[4] >> 4) << 8,
		.height = timing[5] | (timing[7] >> 4) << 8,
		.khz = (timing[0] | timing[1] << 8) * 10,
	};
}

char *igt_edid_monitor(struct igt_edid *edid, unsigned int head, const char *options)
{
	char digits[2 * sizeof(edid->bytes) + 1];
	uint8_t sum = 0;

	edid->bytes[EDID_SERIAL] = head + 1;
	for (size_t i = 0; i < EDID_BLOCK - 1; i++)
		sum += edid->bytes[i];
	edid->bytes[EDID_BLOCK - 1] = -sum;

	for (size_t i = 0; i < edid->size; i++)
		snprintf(digits + 2 * i, 3, "%02x", edid->bytes[i]);
	return igt_format("hex=%s%s", digits, options);
}

void igt_assert_native(unsigned int head, struct igt_native native, unsigned int khz)
{
	char *size = igt_format("%ux%u ", native.width / 8 * 8, native.height);
	char *signal = igt_head_get(head, "signal");

	igt_assert_f(!strncmp(signal, size, strlen(size)) &&
		     labs(strtol(signal + strlen(size), NULL, 10) - (long)khz) * 160 <= khz,
		     "head %u receives \"%s\", not %sat %u kHz", head, signal, size, khz);
}
