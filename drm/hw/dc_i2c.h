/* SPDX-License-Identifier: MIT */
/* DDC buses: the pins as GPIO, and the I2C controllers behind them. */
#ifndef LGPU_HW_DC_I2C_H
#define LGPU_HW_DC_I2C_H

#include "dc_reg.h"

/* A write sets the output latches; a read returns the pins. */
#define LGPU_DC_GPIO_DATA		LGPU_DC_SHARED_REG(0x1650, 0x94)
/* 1 makes a pin an input, which releases the line. */
#define LGPU_DC_GPIO_DIR		LGPU_DC_SHARED_REG(0x1660, 0x98)
#define   LGPU_DC_GPIO_SDA(bus)		((bus) ? 0x4U : 0x1U)
#define   LGPU_DC_GPIO_SCL(bus)		((bus) ? 0x8U : 0x2U)

/* Byte-wide, in the OpenCores arrangement. The index is the bus; layout B has one. */
#define LGPU_I2C_REG(a, b)		LGPU_DC_REG(a, 0x10, b, 0)

/* Written while the controller is disabled. */
#define LGPU_I2C_PRESCALE_LO		LGPU_I2C_REG(0x1f00, 0x10b8)
#define LGPU_I2C_PRESCALE_HI		LGPU_I2C_REG(0x1f01, 0x10b9)
#define   LGPU_I2C_PRESCALE_LAYOUT_A	0x012c
#define   LGPU_I2C_PRESCALE_LAYOUT_B	0x0a0a

#define LGPU_I2C_CTRL			LGPU_I2C_REG(0x1f02, 0x10ba)
#define   LGPU_I2C_CTRL_IRQ_ENABLE	0x40U
#define   LGPU_I2C_CTRL_ENABLE		0x80U

#define LGPU_I2C_DATA			LGPU_I2C_REG(0x1f03, 0x10bb)

#define LGPU_I2C_CMD			LGPU_I2C_REG(0x1f04, 0x10bc)
#define   LGPU_I2C_CMD_CLEAR_IRQ	0x01U
#define   LGPU_I2C_CMD_NAK		0x08U
#define   LGPU_I2C_CMD_WRITE		0x10U
#define   LGPU_I2C_CMD_READ		0x20U
#define   LGPU_I2C_CMD_STOP		0x40U
#define   LGPU_I2C_CMD_START		0x80U

#define LGPU_I2C_STATUS			LGPU_I2C_CMD /* when read */
#define   LGPU_I2C_STATUS_IRQ		0x01U
#define   LGPU_I2C_STATUS_IN_PROGRESS	0x02U
#define   LGPU_I2C_STATUS_ARB_LOST	0x20U
#define   LGPU_I2C_STATUS_BUSY		0x40U
#define   LGPU_I2C_STATUS_NO_ACK	0x80U

#endif
