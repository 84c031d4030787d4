; SPDX-License-Identifier: MIT
; Draws the Mandelbrot set, as 32-bit pixels with blue in the lowest byte.
;
;   mandelbrot.s --global W,H --local 32,8 out:PICTURE:BYTES u32:W u32:H u32:LIMIT \
;       f32:LEFT f32:TOP f32:STEP
;
; Round the global size up. LIMIT, the most iterations, is a multiple of 4.
; There are no branches for single lanes: p1 holds the ones that still iterate.

UNROLL  = 4

picture = s[16:19]
width   = s20
height  = s21
limit   = s22
left    = s23
top     = s24
step    = s25
to_do   = s26
column  = v0
row     = v1
cx      = v2
cy      = v3
x       = v4
y       = v5
count   = v6
yy      = v7
t       = v8
colour  = v9

.macro channel byte, factor
        v_mul_u32       p1, t, count, \factor
        v_pack_u8_u32   p1, colour, t, \byte, colour
.endm

        load_s_flat_w2  picture[0:1], s[6:7], 0, 0
        load_s_flat_w4  s[20:23], s[6:7], 0, 8
        load_s_flat_w2  s[24:25], s[6:7], 0, 24
        s_mov_imm_b32   picture[2], -1
        s_mov_imm_b32   picture[3], 0x27fac
        v_mad_u32       p0, column, s11, 32, column
        v_mad_u32       p0, row, s12, 8, row
        check k
        v_cmp_lt_u32    p0, p0, column, width
        v_cmp_lt_u32    p0, p0, row, height

        v_fcvt_f32_u32  p0, cx, column
        v_fcvt_f32_u32  p0, cy, row
        v_fma_f32       p0, cx, cx, step, left
        v_fma_f32       p0, cy, cy, step, top
        v_mov_b32       p0, x, 0
        v_mov_b32       p0, y, 0
        v_mov_b32       p0, count, 0
        v_mov_b32       p0, colour, 0
        s_mov_b32       to_do, limit
        s_mov_b32       p1, p0

iterate:
.rept UNROLL
        v_mul_f32       p1, yy, y, y
        v_fma_f32       p1, t, x, x, yy
        v_cmp_le_f32    p1, p1, t, 4.0
        v_add_f32       p1, t, x, x
        v_fma_f32       p1, y, t, y, cy
        v_sub_f32       p1, t, cx, yy
        v_fma_f32       p1, x, x, x, t
        v_add_imm_u32   p1, count, count, 1
.endr
        czb             p1, paint
        s_sub_u32       to_do, to_do, UNROLL
        s_cmp_gt_i32    scc, to_do, 0
        cb              scc, iterate

paint:  s_andn2_b32     p1, p0, p1              ; the set itself stays black
        channel         0, 16
        channel         1, 6
        channel         2, 3
        v_mad_u32       p0, t, row, width, column
        v_sll_b32       p0, t, t, 2
        store_v_buff_b32 p0, colour, t, picture, 0, 0 offen
        check vs
        exit
