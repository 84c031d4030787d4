; SPDX-License-Identifier: MIT
; C = A * B in FP32. A is M x K and B is K x N, both row by row.
;
;   matmul-f32.s --global N/4,M/8 --local 32 out:C:BYTES in:A in:B u32:N u32:K
;
; M and K are multiples of 8, and N of 128. A wave keeps an 8 x 128 tile of C in
; registers. All its lanes need the same elements of A, so scalar loads fetch those.

ROWS    = 8
COLUMNS = 4                             ; of one lane, 32 apart
DEPTH   = 8                             ; along K

c       = s[16:19]
b       = s[20:23]
a       = s[24:25]
n       = s26
k       = s27
n_bytes = s28
k_bytes = s29
a_row   = s[30:31]
a_tile  = s[32:95]
b_at    = v0
c_at    = v1
b_tile  = v[4:35]
sums    = v[36:67]

.macro advance to, from, bytes          ; a 64-bit address
        s_add_u32       \to[0], \from[0], \bytes
        s_addc_u32      \to[1], \from[1], 0, scc
.endm

        load_s_flat_w2  c[0:1], s[6:7], 0, 0
        load_s_flat_w2  a, s[6:7], 0, 8
        load_s_flat_w2  b[0:1], s[6:7], 0, 16
        load_s_flat_w2  s[26:27], s[6:7], 0, 24
        s_mov_imm_b32   c[2], -1
        s_mov_imm_b32   c[3], 0x27fac
        s_mov_imm_b32   b[3], 0x27fac
        check k

        s_sll_b32       n_bytes, n, 2
        s_sll_b32       k_bytes, k, 2
        s_mul_u32       b[2], n_bytes, k
        s_mul_u32       s12, s12, ROWS          ; the tile's first row
        s_mul_u32       s0, s12, k_bytes
        advance         a, a, s0
        s_mul_imm_u32   s11, s11, 4 * 32 * COLUMNS
        v_mad_u32       p0, b_at, v0, 4, s11
        v_mad_u32       p0, c_at, s12, n_bytes, b_at
.rept ROWS * COLUMNS, i
        v_mov_b32       p0, sums[i], 0
.endr

next:   load_s_flat_w8  a_tile[0:7], a, 0, 0
        advance         a_row, a, k_bytes
.rept ROWS - 1, row
        load_s_flat_w8  a_tile[DEPTH * (row + 1):DEPTH * (row + 2) - 1], a_row, 0, 0
        advance         a_row, a_row, k_bytes
.endr
.rept DEPTH, step
  .rept COLUMNS, column
        load_v_buff_b32 p0, b_tile[COLUMNS * step + column], b_at, b, 0, 128 * column offen
  .endr
        v_add_u32       p0, b_at, b_at, n_bytes, vcc(s0)
.endr
        check k vm

.rept DEPTH, step
  .rept ROWS, row
    .rept COLUMNS, column
        v_mac_f32       p0, sums[COLUMNS * row + column], a_tile[DEPTH * row + step], b_tile[COLUMNS * step + column]
    .endr
  .endr
.endr
        advance         a, a, 4 * DEPTH
        s_sub_u32       k, k, DEPTH
        s_cmp_gt_i32    scc, k, 0
        cb              scc, next

.rept ROWS, row
  .rept COLUMNS, column
        store_v_buff_b32 p0, sums[COLUMNS * row + column], c_at, c, 0, 128 * column offen
  .endr
        v_add_u32       p0, c_at, c_at, n_bytes, vcc(s0)
.endr
        check vs
        exit
