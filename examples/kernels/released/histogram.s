; SPDX-License-Identifier: MIT
; Counts the N bytes of a file into 256 bins of 32 bits.
;
;   histogram.s --global G --local 256 out:BINS:1024 in:DATA u32:N
;
; G is any multiple of 256. A workgroup counts in shared memory, where atomics
; are cheap, and then adds its bins to the result.

GROUP   = 256
.shared 4 * GROUP

bins    = s[16:17]
data    = s[18:19]
n       = s20
stride  = s21
slot    = v0
index   = v1
address = v[2:3]
value   = v4
one     = v5

.macro locate mask, base, offset
        v_add_u32       \mask, address[0], \base[0], \offset, vcc(s0)
        v_addc_u32      \mask, address[1], \base[1], 0, vcc(s0)
.endm

        load_s_flat_w4  s[16:19], s[6:7], 0, 0
        load_s_flat_w1  n, s[6:7], 0, 16
        load_s_flat_w1  stride, s[4:5], 0, 12   ; the global size
        s_mul_imm_u32   s11, s11, GROUP
        v_add_u32       p0, index, v0, s11, vcc(s0)
        v_sll_b32       p0, slot, v0, 2
        v_mov_b32       p0, one, 1
        v_mov_b32       p0, value, 0
        store_sm_b32    p0, value, slot
        check k sm
        barrier

count:  v_cmp_lt_u32    p0, p1, index, n
        locate          p1, data, index
        load_v_flat_u8  p1, value, address, 0 bl1
        v_add_u32       p1, index, index, stride, vcc(s0)
        check vm
        v_sll_b32       p1, value, value, 2
        atomic_sm_add_u32 p1, v6, value, one
        cb              p1, count

        check sm
        barrier
        load_sm_b32     p0, value, slot
        locate          p0, bins, slot
        check sm
        atomic_v_flat_add_i32 p0, v6, address, 0, value bl1
        check vm vs
        exit
