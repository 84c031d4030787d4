; SPDX-License-Identifier: MIT
; A little of everything, for the fuzzer to start from.
.shared 1 << 8
.vgprs 16
.denormals flush
n = (3 + 4) * 2 % 5 /* c */
.set acc, v[8:11]
.macro m to, from=-|v1|
l\@: v_add_f32 p0, \to\(), \from, f(0.5) clmp1
.endm
.rept n, i
.if i >= 1 && !0
1: m acc[i]
.else
cb scc, 1f
.endif
.endr
load.v.buff.b64 p1, v2-v3, v0, s[0:3], 0, 0x10 offen
samp_d p0, acc, v4, s[8:15], s[16:19] dmask:0b11
v_addc_u32 p0, v0, -1, s2, vcc(s0)
check k|vm
.word 1.5e3, . - 1b
b 1b // end
