# SPDX-License-Identifier: GPL-2.0-or-later

model_sources += files('blit.c', 'scan.c')

# It only makes fills faster, and the simulator must build without it.
pixman_dep = dependency('pixman-1', required: false)
if pixman_dep.found()
  model_deps += declare_dependency(dependencies: pixman_dep, compile_args: '-DHAVE_PIXMAN')
endif
