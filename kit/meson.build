# SPDX-License-Identifier: MIT
#
# What examples, tests and benchmarks share. None of it is installed as a library.

draw_deps = [builders_dep, isa_dep]
draw_dep = declare_dependency(
  link_with: static_library('draw',
    'draw/arena.c', 'draw/cube.c', 'draw/program.c', 'draw/record.c', 'draw/resources.c',
    dependencies: draw_deps,
    build_by_default: false,
  ),
  include_directories: 'draw',
  dependencies: draw_deps,
)

workloads_dep = declare_dependency(
  link_with: static_library('workloads', 'workloads/workloads.c', build_by_default: false),
  include_directories: 'workloads',
  dependencies: cc.find_library('m'),
)

golden_dep = declare_dependency(include_directories: 'golden')
markers_dep = declare_dependency(include_directories: 'markers')
