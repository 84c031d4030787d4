// SPDX-License-Identifier: MIT
/*
 * Dispatch streams against those captured from Loongson's runtime by the
 * contributors to the Unofficial LoongArch Intrinsics Guide.
 */
#include <errno.h>
#include <glib.h>

#include <loonggpu-builders/dispatch.h>

enum { LOCAL_SIZE = 1, RSRC0 = 7, RSRC1 = 8, COUNTS = 26 };

static const struct lgpu_dispatch captured = {
	.grid = { { 1, 1, 1 }, { 1, 1, 1 } },
	.resources = { .sgprs = 8, .vgprs = 8 },
	.code = 0x13e80099a8,
	.arguments = 0x13e8200080,
	.descriptor = 0x13e8200120,
	.signal = 0x400bff780,
};

static uint32_t stream[LGPU_DISPATCH_DWORDS], descriptor[LGPU_DESCRIPTOR_DWORDS];

static void encode(const struct lgpu_dispatch *dispatch)
{
	memset(stream, 0xff, sizeof(stream));
	memset(descriptor, 0xff, sizeof(descriptor));
	g_assert_cmpint(lgenc_dispatch(dispatch, stream, descriptor), ==, 0);
}

static void test_vendor_streams(void)
{
	uint32_t expected[LGPU_DISPATCH_DWORDS] = {
		0x00300189, 0x00000000, 0x00010000, 0x00020000, 0x00400889, 0xe80099a8, 0x00000013,
		0x00000042, 0x083c2076, 0x00401089, 0x00000000, 0x80000000, 0x00000000, 0x00ca4fac,
		0x00201489, 0xe8200120, 0x00000013, 0x00201689, 0xe8200080, 0x00000013, 0x00201889,
		0x00000000, 0x00000000, 0x00101a89, 0x00000000, 0x00000787, 0x00000001, 0x00000001,
		0x00000001, 0x0000008d, 0x00000f8b, 0x0000008a, 0x00bff780, 0x00000004, 0x00000016,
	};
	struct lgpu_dispatch dispatch = captured;

	encode(&dispatch);
	g_assert_cmpmem(stream, sizeof(stream), expected, sizeof(expected));

	dispatch.grid = (struct lgpu_grid){ { 2, 8, 8 }, { 1, 4, 2 } };
	expected[LOCAL_SIZE] = 0x00100c00;
	memcpy(&expected[COUNTS], (uint32_t[]){ 2, 2, 4 }, 3 * sizeof(uint32_t));
	encode(&dispatch);
	g_assert_cmpmem(stream, sizeof(stream), expected, sizeof(expected));
}

static void test_launch_test(void)
{
	static const uint32_t expected[LGPU_DISPATCH_DWORDS] = {
		0x00300189, 0x00000003, 0x00010000, 0x00020000, 0x00400889, 0x00080000, 0x00000001,
		0x000000c7, 0x08002076, 0x00401089, 0x00000000, 0x80000000, 0x00000000, 0x00ca4fac,
		0x00201489, 0x00090000, 0x00000001, 0x00201689, 0x000a0000, 0x00000001, 0x00201889,
		0x00000000, 0x00000000, 0x00101a89, 0x00000000, 0x00000787, 0x00000001, 0x00000001,
		0x00000001, 0x0000008d, 0x00000f8b, 0x0000008a, 0x000c0000, 0x00000001, 0x00000016,
	};
	static const uint32_t expected_descriptor[LGPU_DESCRIPTOR_DWORDS] = {
		0x00000fac, 0x00010004, 0x00000001, 0x00000004, 0x00000001, 0x00000001, 0x00000000,
		0x00000000, 0x00080000, 0x00000001, 0x000a0000, 0x00000001, 0x000000c7, 0x08002076,
	};

	encode(&(struct lgpu_dispatch){
		{ { 4, 1, 1 }, { 4, 1, 1 } }, { 22, 28, 0, LGPU_KERNEL_FLUSH_DENORMALS },
		0x100080000, 0x1000a0000, 0x100090000, 0x1000c0000,
	});
	g_assert_cmpmem(stream, sizeof(stream), expected, sizeof(expected));
	g_assert_cmpmem(descriptor, sizeof(descriptor), expected_descriptor, sizeof(descriptor));
}

static void test_single_words(void)
{
	/* Local size, its word, and the count of waves at the top of RSRC1. */
	static const uint32_t cases[][5] = {
		{ 8, 1, 1, 0x00000007, 1 },    { 32, 1, 1, 0x0000001f, 1 },
		{ 64, 1, 1, 0x0000003f, 2 },   { 512, 1, 1, 0x000001ff, 16 },
		{ 1, 512, 1, 0x0007fc00, 16 }, { 3, 2, 1, 0x00000402, 1 },
		{ 4, 4, 1, 0x00000c03, 1 },    { 2, 2, 2, 0x00100401, 1 },
		{ 4, 4, 4, 0x00300c03, 2 },    { 32, 32, 1, 0x00007c1f, 0 },
	};
	struct lgpu_dispatch dispatch = captured;

	dispatch.resources.shared_bytes = 4097;
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		memcpy(dispatch.grid.local, cases[i], sizeof(dispatch.grid.local));
		memcpy(dispatch.grid.global, cases[i], sizeof(dispatch.grid.global));
		encode(&dispatch);
		g_assert_cmphex(stream[LOCAL_SIZE], ==, cases[i][3]);
		g_assert_cmphex(stream[RSRC0], ==, 0x42 | ((4097 * 8 + 0x3f8) & 0x1ffc00));
		g_assert_cmphex(stream[RSRC1], ==, 0x003c2076 | cases[i][4] << 27);
	}
}

static void test_refusals(void)
{
	struct lgpu_dispatch bad[12];

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		bad[i] = captured;
	bad[0].grid.local[2] = 0;
	bad[1].grid = (struct lgpu_grid){ { 33, 32, 1 }, { 33, 32, 1 } };
	bad[2].grid = (struct lgpu_grid){ { 65536, 65536, 1 }, { 65536, 65536, 1 } };
	bad[3].grid = (struct lgpu_grid){ { 100, 1, 1 }, { 64, 1, 1 } };
	bad[4].grid.global[1] = LGPU_MAX_GROUPS + 1;
	bad[5].resources.sgprs = LGPU_MAX_SGPRS + 1;
	bad[6].resources.vgprs = LGPU_MAX_VGPRS + 1;
	bad[7].resources.shared_bytes = LGPU_MAX_SHARED_BYTES + 1;
	bad[8].resources.flags = 2;
	bad[9].code += 4;
	bad[10].descriptor += 16;
	bad[11].signal += 32;
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(lgenc_dispatch(&bad[i], stream, descriptor), ==, -EINVAL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/dispatch/vendor-streams", test_vendor_streams);
	g_test_add_func("/dispatch/launch-test", test_launch_test);
	g_test_add_func("/dispatch/single-words", test_single_words);
	g_test_add_func("/dispatch/refusals", test_refusals);
	return g_test_run();
}
