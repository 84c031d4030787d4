/* SPDX-License-Identifier: MIT */
/*
 * The CPIPE management ring of LG2xx, through which the kernel tells the
 * firmware about user compute queues. A header is its opcode alone, and no
 * packet may cross the end of the ring. NOP and WRITE64 (packets.h) work too.
 */
#ifndef LGPU_HW_CPIPE_H
#define LGPU_HW_CPIPE_H

#define LGPU_CPIPE_RING_ALIGN		512	/* bytes */
#define LGPU_CPIPE_QUEUES		8

/* Lengths include the header, and the names below each are dword indices. */
#define LGPU_CPIPE_OP_MAP_PROCESS	0xe0
#define LGPU_CPIPE_MAP_PROCESS_DWORDS	10
#define   LGPU_MAP_PROCESS_PASID	1
#define   LGPU_MAP_PROCESS_DIRECTORY_LO	3	/* physical */
#define   LGPU_MAP_PROCESS_DIRECTORY_HI	4
#define   LGPU_MAP_PROCESS_TRAP_CODE_LO	5	/* from here on zero on LG200 */
#define   LGPU_MAP_PROCESS_TRAP_CODE_HI	6
#define   LGPU_MAP_PROCESS_TRAP_DATA_LO	7
#define   LGPU_MAP_PROCESS_TRAP_DATA_HI	8
#define   LGPU_MAP_PROCESS_DEBUG	9

#define LGPU_CPIPE_OP_MAP_QUEUE		0xe2	/* the queue descriptor follows inline */
#define LGPU_CPIPE_MAP_QUEUE_DWORDS	15

#define LGPU_CPIPE_OP_UNMAP_QUEUES	0xe3	/* also forgets the processes concerned */
#define LGPU_CPIPE_UNMAP_QUEUES_DWORDS	3
#define   LGPU_UNMAP_QUEUES_FILTER	1
#define     LGPU_UNMAP_ALL		1
#define     LGPU_UNMAP_DYNAMIC		2
#define     LGPU_UNMAP_BY_PASID		3
#define   LGPU_UNMAP_QUEUES_PASID	2

#define LGPU_CPIPE_OP_DOORBELL		0xe4
#define LGPU_CPIPE_DOORBELL_DWORDS	3
#define   LGPU_DOORBELL_PASID		1
#define   LGPU_DOORBELL_QUEUE_ID	2

/* The queue descriptor, by dword. Both positions are 64-bit byte offsets in the ring. */
#define LGPU_MQD_DWORDS			14
#define LGPU_MQD_RING_LO		0
#define LGPU_MQD_RING_HI		1
#define LGPU_MQD_RPTR_ADDR_LO		2
#define LGPU_MQD_RPTR_ADDR_HI		3
#define LGPU_MQD_WPTR_ADDR_LO		4
#define LGPU_MQD_WPTR_ADDR_HI		5
#define LGPU_MQD_RING_DWORDS		6
#define LGPU_MQD_PASID			7
#define LGPU_MQD_QUEUE_ID		8
#define LGPU_MQD_FLAGS			9
#define   LGPU_MQD_TYPE			0x0000000fU
#define     LGPU_MQD_TYPE_COMPUTE	0
#define     LGPU_MQD_TYPE_TRANSFER	1
#define     LGPU_MQD_TYPE_MANAGEMENT	2
#define   LGPU_MQD_ACTIVE		0x00000010U
#define LGPU_MQD_DOORBELL_SLOT		10
#define LGPU_MQD_WAVE_SAVE_LO		11
#define LGPU_MQD_WAVE_SAVE_HI		12
#define LGPU_MQD_WAVE_SAVE_SIZE		13

/* LG210 doorbells. The table behind the aperture is in VRAM, aligned to its size. */
#define LGPU_DOORBELL_SLOT_BYTES	8
#define LGPU_DOORBELL_PROCESS_SLOTS	1024

#endif
