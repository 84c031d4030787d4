# SPDX-License-Identifier: MIT

executable('loonggpu-first', 'first.c', dependencies: lgpu_dep, install: true)
executable('loonggpu-roundtrip', 'roundtrip.c', dependencies: lgpu_dep, install: true)
executable('loonggpu-show', 'show.c', dependencies: lgpu_dep, install: true)
