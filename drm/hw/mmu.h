/* SPDX-License-Identifier: MIT */
/* Addresses, page tables and the MMU's internal registers. */
#ifndef LGPU_HW_MMU_H
#define LGPU_HW_MMU_H

#define LGPU_VA_BITS			40
#define LGPU_LG1_VMIDS			4
#define LGPU_LG2_VMIDS			8
#define LGPU_VMID_KERNEL		0	/* the GART */
#define LGPU_VMID_FIRST_CLIENT		1
#define LGPU_VMID_FIRST_COMPUTE		4	/* from here on the firmware assigns them */

/*
 * A physical address is a VRAM offset if it has the VRAM bit. On 2K2000 and
 * 2K3000 the CPU's address of the VRAM BAR means VRAM too. Anything else is a
 * bus address.
 */
#define LGPU_ADDR_MASK			0x000000ffffffffffULL
#define LGPU_ADDR_VRAM			0x0001000000000000ULL
#define LGPU_ADDR_PHYSICAL		0x0002000000000000ULL	/* XDMA operands: untranslated */

/* Entries, 64-bit. Directory entries carry only PRESENT and an address. */
#define LGPU_PTE_BYTES			8
#define LGPU_PTE_PRESENT		0x0000000000000001ULL	/* and readable */
#define LGPU_PTE_HUGE			0x0000000000000002ULL	/* never seen in use */
#define LGPU_PTE_EXCEPTION		0x0000000000000004ULL	/* never seen in use */
#define LGPU_PTE_WRITABLE		0x0000000000000008ULL
#define LGPU_PTE_COMPRESSION		0x0000000000000070ULL
#define LGPU_PTE_ADDRESS		0x000000fffffff000ULL
#define LGPU_PTE_VRAM			LGPU_ADDR_VRAM

/* The geometry word: index width and address shift of each level. Shift 0 skips a level. */
#define LGPU_GEOMETRY_LEAF_SHIFT	0x0000003fU
#define LGPU_GEOMETRY_LEAF_WIDTH	0x000003c0U
#define LGPU_GEOMETRY_MIDDLE_SHIFT	0x0000fc00U
#define LGPU_GEOMETRY_MIDDLE_WIDTH	0x000f0000U
#define LGPU_GEOMETRY_ROOT_SHIFT	0x03f00000U
#define LGPU_GEOMETRY_ROOT_WIDTH	0xfc000000U

/* The words that the vendor's driver uses. */
#define LGPU_GEOMETRY_GART_16K		0x380e038eU	/* 256 MiB */
#define LGPU_GEOMETRY_GART_16K_LARGE	0x380e03ceU	/* 512 MiB, LG2xx */
#define LGPU_GEOMETRY_GART_4K		0x380e03ccU	/* 128 MiB */
#define LGPU_GEOMETRY_CLIENT_16K	0x124b66ceU	/* 4, 11 and 11 bits */
#define LGPU_GEOMETRY_CLIENT_4K		0x29e9564cU	/* 10, 9 and 9 bits */

/* Internal registers: outside the BAR, reached by packet or by the matching mailbox command. */
#define LGPU_MMU_ENABLE			0x10000
#define   LGPU_MMU_ENABLE_ON		0x00000001U
#define   LGPU_MMU_ENABLE_NO_RETRY	0x7fff0000U	/* LG2xx */
#define LGPU_MMU_FAULT_CONTROL		0x10004
#define   LGPU_MMU_FAULT_REPORT		0x00000001U
#define   LGPU_MMU_FAULT_INIT		0x00000003U
#define LGPU_MMU_FAULT_ADDR_LO		0x10008
#define LGPU_MMU_FAULT_ADDR_HI		0x1000c
#define LGPU_MMU_SAFE_PAGE_LO		0x10010
#define LGPU_MMU_SAFE_PAGE_HI		0x10014
#define LGPU_MMU_FLUSH			0x10018
#define   LGPU_MMU_FLUSH_GO		0x00000001U
#define   LGPU_MMU_FLUSH_ALL		0x00000002U
#define   LGPU_MMU_FLUSH_VMID		0x0000ff00U
#define LGPU_MMU_MISC			0x1001c
#define LGPU_MMU_DIRECTORY_LO(vmid)	(0x10020 + 8 * (vmid))
#define LGPU_MMU_DIRECTORY_HI(vmid)	(0x10024 + 8 * (vmid))
#define LGPU_MMU_GEOMETRY(vmid)		(0x100a0 + 4 * (vmid))

#define LGPU_SAFE_PAGE_FILL		0xdd

/* The compression tag table has one byte for this many of VRAM, and is aligned to as many pages. */
#define LGPU_ZIP_BYTES_PER_TAG		128

#endif
