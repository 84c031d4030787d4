/* SPDX-License-Identifier: MIT */
/* The chip's PWMs and GPIO block, which drive a laptop's panel. ACPI says where they are. */
#ifndef LGPU_HW_PINS_H
#define LGPU_HW_PINS_H

/* One node for each PWM, whose _UID is its number. It takes 32-bit accesses only. */
#define LGPU_PWM_ACPI_ID		"LOON0006"
#define LGPU_PWM_TICK_NS		20

#define LGPU_PWM_DUTY			0x4 /* ticks that the output is high */
#define LGPU_PWM_PERIOD			0x8
#define LGPU_PWM_CTRL			0xc
#define   LGPU_PWM_CTRL_RUN		0x001U /* a stopped PWM drives low, even if inverted */
#define   LGPU_PWM_CTRL_OUTPUT_OFF	0x008U
#define   LGPU_PWM_CTRL_RESET		0x080U
#define   LGPU_PWM_CTRL_INVERT		0x200U
#define LGPU_PWM_SIZE			0x10

/* Each line has a byte in each of three banks. */
#define LGPU_GPIO_ACPI_ID		"LOON0002"
#define LGPU_GPIO_ACPI_ID_7A2000	"LOON000D"
#define LGPU_GPIO_LINES			57

#define LGPU_GPIO_DIRECTION		0x800
#define   LGPU_GPIO_DIRECTION_OUT	0
#define   LGPU_GPIO_DIRECTION_IN	1
#define LGPU_GPIO_OUT			0x900
#define LGPU_GPIO_IN			0xa00
#define LGPU_GPIO_BANK_SIZE		0x100

#endif
