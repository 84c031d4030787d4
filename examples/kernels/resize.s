; SPDX-License-Identifier: MIT
; Resizes a picture of four 8-bit channels with the texture unit's bilinear filter.
;
;   resize.s --global W,H --local 16,16 out:NEW:BYTES in:OLD u32:W u32:H \
;       u32:OLD_W u32:OLD_H u32:OLD_PITCH
;
; Round the global size up. The pitch is in pixels; drivers for this GPU use a
; power of two from 64 up. Nobody has yet tried sampling in a kernel on silicon.

image   = s[16:23]
sampler = s[24:27]
new     = s[28:31]
size    = s[32:33]
old_w   = s34
old_h   = s35
pitch   = s36
xy      = v[0:1]
uv      = v[2:3]
texel   = v[4:7]
pixel   = v8

        load_s_flat_w2  new[0:1], s[6:7], 0, 0
        load_s_flat_w2  image[0:1], s[6:7], 0, 8
        load_s_flat_w4  s[32:35], s[6:7], 0, 16
        load_s_flat_w1  pitch, s[6:7], 0, 32
        s_mov_imm_b32   new[2], -1
        s_mov_imm_b32   new[3], 0x27fac
        s_mov_imm_b32   sampler[0], 0x10000092          ; clamp to the edge
        s_mov_imm_b32   sampler[1], 0x00fff000
        s_mov_imm_b32   sampler[2], 0x04500000          ; bilinear
        s_mov_imm_b32   sampler[3], 0x40000000
        check k

        s_or_imm_b32    image[1], image[1], 10 << 20    ; RGBA8, normalised
        s_sll_b32       image[2], old_h, 14
        s_or_b32        image[2], image[2], old_w
        s_or_imm_b32    image[2], image[2], 4 << 28
        s_mov_imm_b32   image[3], 9 << 28 | 0xfac       ; 2D, linear, channels in order
        s_sll_b32       image[4], pitch, 13
        s_or_b32        image[4], image[4], 1
.rept 3, i
        s_mov_b32       image[5 + i], 0
.endr

.rept 2, axis                                           ; (pixel + 0.5) / size
        v_mad_u32       p0, xy[axis], s[11 + axis], 16, xy[axis]
        v_cmp_lt_u32    p0, p0, xy[axis], size[axis]
        v_fcvt_f32_u32  p0, pixel, size[axis]
        v_rcp_f32       p0, pixel, pixel
        v_fcvt_f32_u32  p0, uv[axis], xy[axis]
        v_add_f32       p0, uv[axis], uv[axis], 0.5
        v_mul_f32       p0, uv[axis], uv[axis], pixel
.endr
        samp_lz         p0, texel, uv, image, sampler dmask:0xf
        s_mov_imm_b32   s0, 255.0
        check vm
.rept 4, i
        v_fma_f32       p0, texel[i], texel[i], s0, 0.5
        v_pack_u8_f32   p0, pixel, texel[i], i, pixel
.endr
        v_mad_u32       p0, v0, xy[1], size[0], xy[0]
        v_sll_b32       p0, v0, v0, 2
        store_v_buff_b32 p0, pixel, v0, new, 0, 0 offen
        check vs
        exit
