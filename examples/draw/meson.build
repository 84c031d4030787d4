# SPDX-License-Identifier: MIT

draw_inc = [include_directories('.'), layouts_inc]
draw_dep = declare_dependency(
  link_with: static_library('draw', 'arena.c', 'cube.c', 'program.c', 'record.c', 'resources.c',
    include_directories: draw_inc,
    dependencies: isa_dep,
    build_by_default: false,
  ),
  include_directories: draw_inc,
  dependencies: [isa_dep, cc.find_library('m')],
)
