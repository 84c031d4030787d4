; SPDX-License-Identifier: MIT
; Zeroes the registers and the shared memory that its wave was given. A group is one wave.
;
; A group that ended early would hand its place to the next, and other places would
; be missed. So each first waits until the whole grid is resident. In case fewer fit
; than the driver believes, the wait ends in any case, and the group says so.
;
; The arguments are a struct loonggpu_scrub_arguments. After a change, run words.sh.

SGPRS        = 102
NARROW_VGPRS = 8
WIDE_VGPRS   = 128
SHARED_BYTES = 4096
ROW          = 4 * 32
POLLS        = 0x10000

groups  = s16
wide    = s17
left    = s18
waiting = s19
address = v[4:5]
value   = v6
seen    = v7

        load_s_flat_w2  s[16:17], s[6:7], 0, 8
        s_mov_imm_b32   left, POLLS
        s_mov_b32       p1, 1
        v_mov_b32       p0, address[0], s6
        v_mov_b32       p0, address[1], s7
        v_mov_b32       p0, value, 1
        check k

poll:   atomic_v_flat_add_i32 p1, seen, address, 0, value bl1
        check vm
        v_mov_b32       p0, value, 0
        v_cmp_lt_u32    p1, waiting, seen, groups
        czb             waiting, resident
        s_sub_u32       left, left, 1
        cb              left, poll

        v_add_imm_u32   p0, address[0], address[0], 4
        v_mov_b32       p0, value, 1
        atomic_v_flat_add_i32 p1, seen, address, 0, value bl1
        check vm

resident:
        czb             wide, narrow
        v_sll_b32       p0, v0, v0, 2
        v_mov_b32       p0, value, 0
        s_mov_imm_b32   left, SHARED_BYTES / ROW
1:      store_sm_b32    p0, value, v0
        check sm
        v_add_imm_u32   p0, v0, v0, ROW
        s_sub_u32       left, left, 1
        cb              left, 1b
.rept WIDE_VGPRS - NARROW_VGPRS, i
        v_mov_b32       p0, v[NARROW_VGPRS + i], 0
.endr

narrow:
.rept NARROW_VGPRS, i
        v_mov_b32       p0, v[i], 0
.endr
.rept SGPRS, i
        s_mov_b32       s[i], 0
.endr
        s_mov_b32       p1, 0
        s_mov_b32       p2, 0
        s_mov_b32       p3, 0
        s_cmp_ne_u32    scc, s0, s0
        check 15
        nop
        exit
