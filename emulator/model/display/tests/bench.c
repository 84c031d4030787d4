// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench.h"

static uint64_t host_now(void *opaque)
{
	return ((struct bench *)opaque)->now;
}

static void host_set_timer(void *opaque, uint64_t deadline)
{
	((struct bench *)opaque)->deadline = deadline;
}

static void host_set_irq(void *opaque, bool level)
{
	((struct bench *)opaque)->irq = level;
}

static uint64_t host_vram_address(void *opaque)
{
	return VRAM_BASE;
}

static bool log_enabled(void *opaque, enum lgm_log_kind kind)
{
	return true;
}

static void log_write(void *opaque, enum lgm_log_kind kind, const char *text)
{
	struct bench *b = opaque;

	if (kind != LGM_LOG_GUESS && b->errors++ < 3)
		g_test_message("model: %s", text);
}

static void log_event(void *opaque, const struct lgm_event *event)
{
	struct bench *b = opaque;

	g_strlcpy(b->last_access, event->name, sizeof(b->last_access));
}

struct bench *bench_new(const char *board, unsigned int flags)
{
	struct bench *b = g_new0(struct bench, 1);
	struct lgm_dc_config config = {
		.board = lgm_board_find(board),
		.host = { b, { b, log_enabled, log_write, log_event }, host_now, host_set_timer,
			  host_set_irq, host_vram_address },
		.vram = g_malloc0(VRAM_SIZE),
		.vram_size = VRAM_SIZE,
	};
	struct lgm_dc_firmware firmware = {
		.cold = flags & COLD,
		.dp_hotplug = flags & FIRMWARE_HOTPLUG,
	};
	struct lgm_dc_text error;

	b->layout_a = config.board->display != LGM_DISPLAY_2K3000;
	b->vram = config.vram;
	b->vbios = g_malloc(0x40000);
	b->deadline = LGM_DC_NEVER;
	g_assert_true(lgm_dc_make_vbios(config.board, &firmware.laptop, "default", b->vbios,
					&error));
	b->dc = lgm_dc_create(&config);
	plug(b, 0, "1920x1080");
	firmware.vbios = b->vbios;
	lgm_dc_reset(b->dc, &firmware);
	return b;
}

void bench_free(struct bench *b)
{
	g_assert_cmpuint(b->errors, ==, 0);
	lgm_dc_destroy(b->dc);
	g_free(b->vbios);
	g_free(b->vram);
	g_free(b);
}

unsigned int bench_take_errors(struct bench *b)
{
	unsigned int errors = b->errors;

	b->errors = 0;
	return errors;
}

void plug(struct bench *b, unsigned int head, const char *monitor)
{
	struct lgm_dc_text error;

	if (!lgm_dc_set_monitor(b->dc, head, monitor, &error))
		g_error("%s: %s", monitor, error.line);
}

void wait_ns(struct bench *b, uint64_t ns)
{
	uint64_t end = b->now + ns;

	while (b->deadline <= end) {
		g_assert_cmpuint(b->deadline, >, b->now);
		b->now = b->deadline;
		b->deadline = LGM_DC_NEVER;
		b->ticks++;
		lgm_dc_tick(b->dc);
	}
	b->now = end;
}

uint32_t rd(struct bench *b, uint32_t offset)
{
	return lgm_dc_read(b->dc, offset, 4);
}

static uint32_t surviving(const struct bench *b, uint32_t offset, uint32_t value)
{
	return offset == b->lose_offset ? value & ~b->lose_bits : value;
}

void wr(struct bench *b, uint32_t offset, uint32_t value)
{
	lgm_dc_write(b->dc, offset, surviving(b, offset, value), 4);
}

static void chipcfg_wr(struct bench *b, uint32_t offset, uint32_t value)
{
	lgm_dc_chipcfg_write(b->dc, offset, surviving(b, offset, value));
}

uint32_t pipe_reg(const struct bench *b, unsigned int pipe, enum pipe_reg reg)
{
	static const uint16_t layout_a[] = {
		[CFG] = 0x1240, [FB0_LO] = 0x1260, [FB1_LO] = 0x1580, [FB0_HI] = 0x15a0,
		[FB1_HI] = 0x15c0, [STRIDE] = 0x1280, [PANEL] = 0x13c0, [HDISPLAY] = 0x1400,
		[HSYNC] = 0x1420, [VDISPLAY] = 0x1480, [VSYNC] = 0x14a0, [SCAN_POS] = 0x14c0,
		[GAMMA_INDEX] = 0x14e0, [GAMMA_DATA] = 0x1500, [FRAME_COUNT] = 0x1a00,
	};

	return b->layout_a ? layout_a[reg] + 0x10 * pipe : reg + 0x400 * pipe;
}

uint32_t int_reg(const struct bench *b)
{
	return b->layout_a ? 0x1570 : 0x7c;
}

void set_address(struct bench *b, unsigned int pipe, uint64_t address)
{
	wr(b, pipe_reg(b, pipe, FB0_LO), address);
	wr(b, pipe_reg(b, pipe, FB0_HI), address >> 32);
}

void start_pipe(struct bench *b, unsigned int pipe)
{
	set_address(b, pipe, VRAM_BASE);
	wr(b, pipe_reg(b, pipe, STRIDE), 1920 * 4);
	wr(b, pipe_reg(b, pipe, HDISPLAY), 2200 << 16 | 1920);
	wr(b, pipe_reg(b, pipe, HSYNC), 0x40000000 | 2052 << 16 | 2008);
	wr(b, pipe_reg(b, pipe, VDISPLAY), 1125 << 16 | 1080);
	wr(b, pipe_reg(b, pipe, VSYNC), 0x40000000 | 1089 << 16 | 1084);
	wr(b, pipe_reg(b, pipe, PANEL), 0x80001311);
	wr(b, pipe_reg(b, pipe, CFG), 0x00100104);
}

void start_pixel_pll(struct bench *b, unsigned int pipe, unsigned int ref, unsigned int loop,
		     unsigned int out)
{
	uint32_t low = 0x4b0 + 0x10 * pipe, high = low + 4;

	chipcfg_wr(b, high, 0x2000 | ref);
	g_assert_false(lgm_dc_chipcfg_read(b->dc, high) & 0x80);
	chipcfg_wr(b, low, loop << 21 | out);
	chipcfg_wr(b, high, 0x0800 | ref);
	g_assert_true(lgm_dc_chipcfg_read(b->dc, high) & 0x80);
	chipcfg_wr(b, high, 0x0900 | ref);
}

void start_hdmi_7a2000(struct bench *b, unsigned int hdmi)
{
	wr(b, 0x1700 + 0x10 * hdmi, 0x00400040);
	wr(b, 0x1820 + 0x10 * hdmi, 1 << 13 | 40 << 6 | 8 << 1 | 1);
	wr(b, 0x1720 + 0x10 * hdmi, 0x283);
	wr(b, 0x1800 + 0x10 * hdmi, 0xf03);
}

static void phy_wr(struct bench *b, uint32_t address, uint32_t value)
{
	/* Internal addresses get lost as 0x10000 plus the address. */
	chipcfg_wr(b, 0x790, surviving(b, 0x10000 | address, value));
	chipcfg_wr(b, 0x794, 0x0c000000 | address);
	chipcfg_wr(b, 0x794, 0x04000000 | address);
	g_assert_cmphex(lgm_dc_chipcfg_read(b->dc, 0x79c), ==, 0);
}

void start_hdmi_2k3000(struct bench *b, unsigned int m, unsigned int d_code, unsigned int r_code,
		       bool fast)
{
	wr(b, 0x1000, 0x00400040);
	wr(b, 0x3004, 0x33330000);
	wr(b, 0x3008, 0x20000200);
	g_assert_cmphex(rd(b, 0x3080) & 0x40f0, ==, 0x4000);
	phy_wr(b, 0x4000, 0x1f);
	phy_wr(b, 0x4001, m << 8);
	phy_wr(b, 0x4002, d_code << 12 | 0x800);
	phy_wr(b, 0x4006, r_code << 11);
	for (uint32_t lane = 0x5000; lane <= 0x5300; lane += 0x100) {
		phy_wr(b, lane + 0x11, fast);
		phy_wr(b, lane, 0x718);
	}
	phy_wr(b, 0x4041, 0x5811);
	phy_wr(b, 0x4042, 0x224);
	wr(b, 0x3004, 0);
	wr(b, 0x3000, 0xc0000100);
	wr(b, 0x3000, 0xe0000100);
	wr(b, 0x1004, 0x383);
}

void light_head0(struct bench *b)
{
	if (b->layout_a) {
		start_pixel_pll(b, 1, 4, 101, 17);
		start_hdmi_7a2000(b, 1);
	} else {
		start_hdmi_2k3000(b, 110, 0, 3, false);
	}
	start_pipe(b, 1);
}

uint32_t aux(struct bench *b, unsigned int port, bool write, uint32_t address, uint8_t *data,
	     unsigned int size)
{
	uint32_t base = 0x400 * port;

	wr(b, base + 0x2084, address);
	wr(b, base + 0x2088, size - 1);
	for (unsigned int i = 0; write && i < size; i++)
		lgm_dc_write(b->dc, base + 0x208c + i, data[i], 1);
	wr(b, base + 0x2080, write ? 0xe : 0x6);
	for (unsigned int i = 0; !write && i < size; i++)
		data[i] = lgm_dc_read(b->dc, base + 0x20c4 + i, 1);
	return rd(b, base + 0x20c0);
}

uint32_t dpcd_write(struct bench *b, unsigned int port, uint32_t address, uint8_t value)
{
	/* DPCD addresses get lost as 0x20000 plus the address. */
	value = surviving(b, 0x20000 | address, value);
	return aux(b, port, true, address, &value, 1);
}

void start_dp(struct bench *b, unsigned int port)
{
	uint32_t base = 0x400 * port;

	wr(b, base + 0x4030, 0x802e8b12);
	wr(b, base + 0x4000, 0x80000005);
	wr(b, base + 0x2100, 0x4000000f);
	wr(b, base + 0x21f8, 41 << 16 | 192);
	wr(b, base + 0x21fc, 1125 << 16 | 2200);
	wr(b, base + 0x2200, 1080 << 16 | 1920);
	wr(b, base + 0x2204, 5 << 16 | 44);
	wr(b, base + 0x21f4, 1);
	wr(b, base + 0x2004, 0x0406);
	wr(b, base + 0x2010, 45);

	wr(b, base + 0x2000, 0x3850038b);
	dpcd_write(b, port, 0x600, 1);
	dpcd_write(b, port, 0x100, 0x06);
	dpcd_write(b, port, 0x101, 0xa4);
	dpcd_write(b, port, 0x102, 0x21);
	for (unsigned int lane = 0; lane < 4; lane++)
		dpcd_write(b, port, 0x103 + lane, 1);
	dpcd_write(b, port, 0x102, 0x23);
	wr(b, base + 0x2000, 0x3910038b);
	dpcd_write(b, port, 0x102, 0);
	wr(b, base + 0x2000, 0x3830038b);
}

static uint8_t i2c_command(struct bench *b, uint32_t base, uint8_t command)
{
	uint8_t status;

	lgm_dc_write(b->dc, base + 4, command, 1);
	status = lgm_dc_read(b->dc, base + 4, 1);
	g_assert_true(status & 0x01);
	lgm_dc_write(b->dc, base + 4, 0x01, 1);
	return status;
}

static bool i2c_send(struct bench *b, uint32_t base, uint8_t command, uint8_t byte)
{
	lgm_dc_write(b->dc, base + 3, byte, 1);
	return !(i2c_command(b, base, command) & 0x80);
}

static bool i2c_begin(struct bench *b, uint32_t base, uint8_t address)
{
	lgm_dc_write(b->dc, base + 2, 0, 1);
	lgm_dc_write(b->dc, base, 0x0a, 1);
	lgm_dc_write(b->dc, base + 1, 0x0a, 1);
	lgm_dc_write(b->dc, base + 2, 0xc0, 1);
	return i2c_send(b, base, 0x91, address);
}

bool i2c_write(struct bench *b, uint32_t base, uint8_t slave, const uint8_t *data, size_t size)
{
	bool acknowledged = i2c_begin(b, base, slave << 1);

	for (size_t i = 0; acknowledged && i < size; i++)
		acknowledged = i2c_send(b, base, 0x11, data[i]);
	g_assert_false(i2c_command(b, base, 0x41) & 0x40);
	return acknowledged;
}

bool i2c_read(struct bench *b, uint32_t base, uint8_t slave, uint8_t *data, size_t size)
{
	bool acknowledged = i2c_begin(b, base, slave << 1 | 1);

	for (size_t i = 0; acknowledged && i < size; i++) {
		g_assert_true(i2c_command(b, base, i + 1 < size ? 0x21 : 0x29) & 0x40);
		data[i] = lgm_dc_read(b->dc, base + 3, 1);
	}
	i2c_command(b, base, 0x41);
	return acknowledged;
}

const char *signal_of(struct bench *b, unsigned int head)
{
	static struct lgm_dc_signal signal;

	wait_ns(b, 40 * MS);
	lgm_dc_get_signal(b->dc, head, &signal);
	return signal.text.line;
}

void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		g_error("'%s' does not contain '%s'", text, part);
}
