; SPDX-License-Identifier: MIT
; C = A * B on the tensor units: signed bytes in, 32-bit sums out. A is M x K,
; row by row. B is given transposed, N x K, so that both run along K.
;
;   matmul-i8.s --global N,M/32 --local 32 out:C:BYTES in:A in:BT u32:N u32:K
;
; M and N are multiples of 32, and K of 64. A wave keeps 4 x 4 tiles of 8 x 8 sums.
;
; v_mma_8816 wants four bytes of row g from lane 4g + t. Here that lane loads 16
; bytes at once and feeds four instructions. This shuffles the terms of each sum,
; in the same way for A and B.

TILES   = 4                             ; along each side

c       = s[16:19]
a       = s[20:23]
b       = s[24:27]
n       = s28
k       = s29
left    = s30
t       = v0
g       = v1
c_at    = v2
a_at    = v[4:7]
b_at    = v[8:11]
a_bytes = v[12:27]
b_bytes = v[28:43]
sums    = v[44:75]

.macro describe buffer, argument
        load_s_flat_w2  \buffer[0:1], s[6:7], 0, \argument
        s_mov_imm_b32   \buffer[2], -1
        s_mov_imm_b32   \buffer[3], 0x27fac
.endm

.macro aim offsets, first_row
  .rept TILES, i
        v_add_imm_u32   p0, v3, g, 8 * i
        v_add_u32       p0, v3, v3, \first_row, vcc(s0)
        v_mul_u32       p0, v3, v3, k
        v_mad_u32       p0, \offsets[i], t, 16, v3
  .endr
.endm

        describe        c, 0
        describe        a, 8
        describe        b, 16
        load_s_flat_w2  s[28:29], s[6:7], 0, 24
        v_srl_b32       p0, g, v0, 2
        v_and_b32       p0, t, v0, 3
        s_mul_u32       s11, s11, 8 * TILES     ; first column
        s_mul_u32       s12, s12, 8 * TILES     ; first row
        check k

        aim             a_at, s12
        aim             b_at, s11
        s_mov_b32       left, k
.rept 2 * TILES * TILES, i
        v_mov_b32       p0, sums[i], 0
.endr

next:
.rept TILES, i
        load_v_buff_b128 p0, a_bytes[4 * i:4 * i + 3], a_at[i], a, 0, 0 offen
        load_v_buff_b128 p0, b_bytes[4 * i:4 * i + 3], b_at[i], b, 0, 0 offen
        v_add_imm_u32   p0, a_at[i], a_at[i], 64
        v_add_imm_u32   p0, b_at[i], b_at[i], 64
.endr
        check vm
.rept 4, part
  .rept TILES * TILES, i
        sum = sums[2 * i:2 * i + 1]
        v_mma_8816_i8_i8_i32 p0, sum, a_bytes[i / TILES * 4 + part], b_bytes[i % TILES * 4 + part], sum
  .endr
.endr
        s_sub_u32       left, left, 64
        s_cmp_gt_i32    scc, left, 0
        cb              scc, next

        ; Lane 4g + t holds columns 2t and 2t + 1 of row g of each tile.
        v_add_u32       p0, c_at, g, s12, vcc(s0)
        v_mad_u32       p0, c_at, c_at, n, s11
        v_mad_u32       p0, c_at, t, 2, c_at
        v_sll_b32       p0, c_at, c_at, 2
.rept TILES, row
  .rept TILES, column
        tile = TILES * row + column
        store_v_buff_b64 p0, sums[2 * tile:2 * tile + 1], c_at, c, 0, 32 * column offen
  .endr
        v_mad_u32       p0, c_at, n, 32, c_at
.endr
        check vs
        exit
