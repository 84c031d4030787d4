# SPDX-License-Identifier: MIT

executable('loonggpu-first', 'first.c', dependencies: lgpu_dep, install: true)
executable('loonggpu-roundtrip', 'roundtrip.c', dependencies: lgpu_dep, install: true)
executable('loonggpu-show', 'show.c', 'screen.c', dependencies: lgpu_dep, install: true)
executable('loonggpu-cube', 'spin.c', 'screen.c', dependencies: [lgpu_dep, draw_dep], install: true)
