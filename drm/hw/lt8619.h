/* SPDX-License-Identifier: MIT */
/* The Lontium LT8619, which converts HDMI to LVDS. It is a slave on its pipe's DDC bus. */
#ifndef LGPU_HW_LT8619_H
#define LGPU_HW_LT8619_H

#define LGPU_LT8619_PAGE		0xff
#define   LGPU_LT8619_PAGE_SYSTEM	0x60

/* On the system page */
#define LGPU_LT8619_CORE_CLOCKS		0x04
#define   LGPU_LT8619_CORE_CLOCKS_LVDS	0xf2
#define LGPU_LT8619_PORT_CLOCKS		0x06
#define   LGPU_LT8619_PORT_CLOCKS_TX	0xc0

#endif
