/* SPDX-License-Identifier: MIT */
/* DisplayPort link, AUX channel and PHY of the 2K3000. The index is the port, and its pipe. */
#ifndef LGPU_HW_DP_H
#define LGPU_HW_DP_H

#include "dc_reg.h"

#define LGPU_DP_REG(b)				LGPU_DC_REG(LGPU_DC_ABSENT, 0, b, 0x400)

#define LGPU_DP_LINK0				LGPU_DP_REG(0x2000)
#define   LGPU_DP_LINK0_ENABLE			0x00000001U
#define   LGPU_DP_LINK0_VIDEO			0x00200000U
#define   LGPU_DP_LINK0_PATTERN1		0x00400000U
#define   LGPU_DP_LINK0_PATTERN2		0x00800000U
#define   LGPU_DP_LINK0_PATTERN3		0x01000000U
#define   LGPU_DP_LINK0_CONVERTER		0x02000000U /* unexplained; for two bridges */
#define   LGPU_DP_LINK0_BASE			0x3810038aU /* always set with the above */
#define   LGPU_DP_LINK0_RESET			0x80000000U /* self-clearing */

#define LGPU_DP_LINK1				LGPU_DP_REG(0x2004)
#define   LGPU_DP_LINK1_RATE			0x000000ffU /* as in the DPCD */
#define   LGPU_DP_LINK1_LANES			0x0000ff00U
#define   LGPU_DP_LINK1_DEPTH			0x000f0000U
#define     LGPU_DP_DEPTH_8BPC			0
#define     LGPU_DP_DEPTH_10BPC			1

#define LGPU_DP_LINK4				LGPU_DP_REG(0x2010)
#define   LGPU_DP_LINK4_TU_DATA			0x000000ffU /* data symbols in a transfer unit */
#define     LGPU_DP_TU_SIZE			64
#define     LGPU_DP_TU_DATA_MAX			61

#define LGPU_DP_AUX_CTRL			LGPU_DP_REG(0x2080)
#define   LGPU_DP_AUX_CTRL_ENABLE		0x00000002U
#define   LGPU_DP_AUX_CTRL_START		0x00000004U /* self-clearing */
#define   LGPU_DP_AUX_CTRL_WRITE		0x00000008U
#define   LGPU_DP_AUX_CTRL_REV1			0x00000010U /* set on revision 0x01 */
#define LGPU_DP_AUX_ADDR			LGPU_DP_REG(0x2084)
#define   LGPU_DP_AUX_ADDR_MASK			0x000fffffU
#define LGPU_DP_AUX_LEN				LGPU_DP_REG(0x2088) /* bytes minus one */
#define   LGPU_DP_AUX_MAX_BYTES			16
#define LGPU_DP_AUX_TX				LGPU_DP_REG(0x208c) /* 16 bytes, written singly */
#define LGPU_DP_AUX_MODE			LGPU_DP_REG(0x20a0)
#define   LGPU_DP_AUX_MODE_I2C			0x00000001U
#define   LGPU_DP_AUX_MODE_MOT			0x00000002U /* meaning assumed */
#define   LGPU_DP_AUX_MODE_I2C_BASE		0x00ff0000U /* set along with the two above */
#define   LGPU_DP_AUX_MODE_DEFAULT		0x1a0ffff8U
#define LGPU_DP_AUX_TIMING0			LGPU_DP_REG(0x20a4)
#define   LGPU_DP_AUX_TIMING0_DEFAULT		0x0004aeaeU
#define   LGPU_DP_AUX_TIMING0_REV1		0x00003232U /* ORed in on revision 0x01 */
#define LGPU_DP_AUX_TIMING1			LGPU_DP_REG(0x20a8)
#define   LGPU_DP_AUX_TIMING1_REV1		0x0000aa32U

/* Stays zero when no sink answers. */
#define LGPU_DP_AUX_STATUS			LGPU_DP_REG(0x20c0)
#define   LGPU_DP_AUX_STATUS_FAILED		0x00000001U
#define   LGPU_DP_AUX_STATUS_DONE		0x00000002U
#define LGPU_DP_AUX_RX				LGPU_DP_REG(0x20c4) /* 16 bytes */
#define LGPU_DP_AUX_ERROR			LGPU_DP_REG(0x20d4)
#define   LGPU_DP_AUX_ERROR_TIMEOUT		0x00000001U
#define   LGPU_DP_AUX_ERROR_LENGTH		0x00000002U
#define   LGPU_DP_AUX_ERROR_REPLY		0x00000004U
#define   LGPU_DP_AUX_ERROR_NAK			0x00000008U
#define   LGPU_DP_AUX_ERROR_DEFER		0x00000010U
#define   LGPU_DP_AUX_ERROR_I2C_REPLY		0x00000020U
#define   LGPU_DP_AUX_ERROR_I2C_NAK		0x00000040U
#define   LGPU_DP_AUX_ERROR_I2C_DEFER		0x00000080U
#define LGPU_DP_AUX_DEBUG0			LGPU_DP_REG(0x20d8)
#define LGPU_DP_AUX_DEBUG1			LGPU_DP_REG(0x20dc)
#define   LGPU_DP_AUX_DEBUG1_REPLY		0x00000f00U /* zero: the failure is spurious */

#define LGPU_DP_SDP0				LGPU_DP_REG(0x2100)
#define   LGPU_DP_SDP0_STREAM			0x4000000fU /* set before the MSA is written */
#define LGPU_DP_SDP5				LGPU_DP_REG(0x2114)
#define   LGPU_DP_SDP5_AUDIO			0x80000000U
#define LGPU_DP_SDP7				LGPU_DP_REG(0x211c)
#define   LGPU_DP_SDP7_AUDIO			0xc0000000U

/* Main stream attributes, which take effect when loaded. */
#define LGPU_DP_MSA_LOAD			LGPU_DP_REG(0x21f4)
#define   LGPU_DP_MSA_LOAD_NOW			0x00000001U
#define LGPU_DP_MSA_START			LGPU_DP_REG(0x21f8) /* total minus sync start */
#define LGPU_DP_MSA_TOTAL			LGPU_DP_REG(0x21fc)
#define LGPU_DP_MSA_ACTIVE			LGPU_DP_REG(0x2200)
#define LGPU_DP_MSA_SYNC_WIDTH			LGPU_DP_REG(0x2204)
#define   LGPU_DP_MSA_H				0x0000ffffU
#define   LGPU_DP_MSA_V				0xffff0000U

#define LGPU_DP_PHY0				LGPU_DP_REG(0x4000)
#define   LGPU_DP_PHY0_TRANSMIT			0x00000001U
#define   LGPU_DP_PHY0_LANES_LOG2		0x00000006U
#define   LGPU_DP_PHY0_RATE			0x00000700U
#define     LGPU_DP_PHY_RATE_1_62		0
#define     LGPU_DP_PHY_RATE_2_16		1
#define     LGPU_DP_PHY_RATE_2_43		2
#define     LGPU_DP_PHY_RATE_2_7		3
#define     LGPU_DP_PHY_RATE_3_24		4
#define     LGPU_DP_PHY_RATE_4_32		5
#define     LGPU_DP_PHY_RATE_5_4		6
#define     LGPU_DP_PHY_RATE_8_1		7
#define   LGPU_DP_PHY0_APPLY_LEVELS		0x80000000U
#define LGPU_DP_PHY2				LGPU_DP_REG(0x4008)
#define   LGPU_DP_PHY2_LOW_BITS			0x0000000fU /* set; meaning unknown */
#define   LGPU_DP_PHY2_PREEMPHASIS_SHIFT(lane)	(8 + 2 * (lane)) /* two bits */
#define LGPU_DP_PHY7				LGPU_DP_REG(0x401c)
/* Three bits: 0 and 1 are full swing, 2 three quarters, 3 half, the rest a quarter. */
#define   LGPU_DP_PHY7_SWING_SHIFT(lane)	(3 * (lane))
#define LGPU_DP_PHY11				LGPU_DP_REG(0x402c)
#define   LGPU_DP_PHY11_SWING_CONTROL		0x000003c0U
/* Pixel clock = 2700 MHz / (INTEGER + FRACTION / 65536), at every link rate. */
#define LGPU_DP_PHY12				LGPU_DP_REG(0x4030)
#define   LGPU_DP_PHY12_INTEGER			0x000000ffU
#define   LGPU_DP_PHY12_FRACTION		0x00ffff00U
#define   LGPU_DP_PHY12_ENABLE			0x80000000U
#define     LGPU_DP_PHY12_INPUT_KHZ		2700000
#define LGPU_DP_PHY_STATUS			LGPU_DP_REG(0x4080)
#define   LGPU_DP_PHY_STATUS_READY		0x00000003U /* both bits */

#endif
