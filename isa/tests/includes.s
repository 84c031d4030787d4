; SPDX-License-Identifier: MIT
; A seed for the fuzzer, whose included files are the end of its input.
.ifndef once
once = given
.include "Part"
.endif
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
nop
