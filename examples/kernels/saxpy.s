; SPDX-License-Identifier: MIT
; y = a * x + y, with one work-item for each element.
;
;   saxpy.s --global N --local 256 inout:Y in:X u32:N f32:A
;
; Round the global size up to a multiple of the local one.

y       = s[16:19]                      ; buffer descriptors: address, size, format
x       = s[20:23]
n       = s24
a       = s25
local   = s26
group   = s11
offset  = v0                            ; starts as the local id

        load_s_flat_w2  y[0:1], s[6:7], 0, 0
        load_s_flat_w2  x[0:1], s[6:7], 0, 8
        load_s_flat_w2  s[24:25], s[6:7], 0, 16
        load_s_flat_w1  local, s[4:5], 0, 4     ; X in the low half, Y in the high
        s_mov_imm_b32   y[3], 0x27fac
        s_mov_imm_b32   x[3], 0x27fac
        check k

        s_and_imm_b32   local, local, 0xffff
        s_sll_b32       y[2], n, 2
        s_sll_b32       x[2], n, 2
        v_mad_u32       p0, offset, group, local, offset
        v_cmp_lt_u32    p0, p0, offset, n       ; lanes beyond the end drop out
        v_sll_b32       p0, offset, offset, 2

        load_v_buff_b32 p0, v1, offset, x, 0, 0 offen
        load_v_buff_b32 p0, v2, offset, y, 0, 0 offen
        check vm
        v_fma_f32       p0, v2, a, v1, v2
        store_v_buff_b32 p0, v2, offset, y, 0, 0 offen
        check vs
        exit
