; SPDX-License-Identifier: MIT
; Adds up N 32-bit integers, modulo 2^32.
;
;   reduce.s --global G --local 256 out:SUM:4 in:DATA u32:N
;
; G is N / 64, rounded up to a multiple of 256. Each work-item adds 64 elements,
; the workgroup adds those sums in shared memory, and one atomic adds the groups'.

GROUP   = 256
EACH    = 64
BATCH   = 4                             ; loads in flight
.shared 4 * GROUP

data    = s[16:19]
total   = s[20:23]
end     = s24
slot    = v0                            ; this item's word of shared memory
at      = v1
sum     = v2
loaded  = v[4:4 + BATCH - 1]

        load_s_flat_w2  total[0:1], s[6:7], 0, 0
        load_s_flat_w2  data[0:1], s[6:7], 0, 8
        load_s_flat_w1  data[2], s[6:7], 0, 16
        s_mov_imm_b32   total[2], 4
        s_mov_imm_b32   total[3], 0x27fac
        s_mov_imm_b32   data[3], 0x27fac
        s_mul_imm_u32   s11, s11, 4 * GROUP * EACH
        v_sll_b32       p0, slot, v0, 2
        v_add_u32       p0, at, slot, s11, vcc(s0)
        v_mov_b32       p0, sum, 0
        check k
        s_sll_b32       data[2], data[2], 2
        s_add_imm_u32   end, s11, 4 * GROUP * EACH
        s_cmp_le_u32    scc, end, data[2]
        czb             scc, last_group

.rept EACH / BATCH
  .rept BATCH, i
        load_v_buff_b32 p0, loaded[i], at, data, 0, 4 * GROUP * i offen
  .endr
        v_add_imm_u32   p0, at, at, 4 * GROUP * BATCH
        check vm
  .rept BATCH, i
        v_add_u32       p0, sum, sum, loaded[i], vcc(s0)
  .endr
.endr
        b               tree

last_group:                             ; lanes leave the loop as they pass the end
        v_cmp_lt_u32    p0, p1, at, data[2]
        load_v_buff_b32 p1, loaded[0], at, data, 0, 0 offen
        v_add_imm_u32   p0, at, at, 4 * GROUP
        check vm
        v_add_u32       p1, sum, sum, loaded[0], vcc(s0)
        cb              p1, last_group

tree:   s_mov_b32       p1, p0
.rept 8, level
        half = 4 * GROUP >> (level + 1)
        store_sm_b32    p1, sum, slot
        check sm
        barrier
        v_cmp_imm_lt_u32 p1, p1, slot, half
        czb             p1, 1f
        v_add_imm_u32   p1, at, slot, half
        load_sm_b32     p1, loaded[0], at
        check sm
        v_add_u32       p1, sum, sum, loaded[0], vcc(s0)
1:
.endr
        atomic_v_buff_add_i32 p1, sum, total, 0, 0 bl1
        check vm vs
        exit
