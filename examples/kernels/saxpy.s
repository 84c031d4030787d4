; SPDX-License-Identifier: MIT
; y = a * x + y, for N elements of FP32.
;
;   saxpy.s --global G --local 256 inout:Y in:X u32:N f32:A
;
; G is N / 4, rounded up to a multiple of 256. A work-item takes four elements, 256
; apart, so that neighbouring lanes touch neighbouring words. Each has its own mask.

GROUP   = 256
EACH    = 4

y       = s[16:19]                      ; buffer descriptors: address, size, format
x       = s[20:23]
n       = s24
a       = s25
offset  = v0                            ; starts as the local id
xs      = v[4:7]
ys      = v[8:11]

        load_s_flat_w2  y[0:1], s[6:7], 0, 0
        load_s_flat_w2  x[0:1], s[6:7], 0, 8
        load_s_flat_w2  s[24:25], s[6:7], 0, 16
        check k
        s_sll_b32       y[2], n, 2
        s_sll_b32       x[2], n, 2
        s_mov_imm_b32   y[3], 0x27fac
        s_mov_imm_b32   x[3], 0x27fac

        s_mul_imm_u32   s11, s11, GROUP * EACH
        v_add_u32       p0, v0, v0, s11, vcc(s0)
.rept EACH, i                           ; lanes beyond the end drop out
        v_cmp_lt_i32    p0, p[i], v0, n
        s_sub_imm_u32   n, n, GROUP
.endr
        v_sll_b32       p0, offset, v0, 2

.rept EACH, i
        load_v_buff_b32 p[i], xs[i], offset, x, 0, 4 * GROUP * i offen
        load_v_buff_b32 p[i], ys[i], offset, y, 0, 4 * GROUP * i offen
.endr
        check vm
.rept EACH, i
        v_fma_f32       p[i], ys[i], a, xs[i], ys[i]
        store_v_buff_b32 p[i], ys[i], offset, y, 0, 4 * GROUP * i offen
.endr
        check vs
        exit
