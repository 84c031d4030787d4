# SPDX-License-Identifier: MIT
# Read by the project's build, not Mesa's: these are ordinary OpenCL and OpenGL programs.

session_dep = declare_dependency(
  sources: 'session.c',
  include_directories: '.',
  compile_args: '-DCL_TARGET_OPENCL_VERSION=300',
  dependencies: [glib_dep, opencl_dep, cc.find_library('m')],
)

opencl_tests = executable('opencl-tests',
  'api/arithmetic.c', 'api/builtins.c', 'api/code.c', 'api/conversions.c',
  'api/device.c', 'api/events.c', 'api/faults.c',
  'api/grids.c', 'api/images.c', 'api/main.c', 'api/memory.c', 'api/queues.c',
  dependencies: [session_dep, isa_dep, dependency('libdrm', required: false, disabler: true)],
  build_by_default: false,
)

opencl_random = executable('opencl-random',
  'random/expression.c', 'random/main.c', 'random/program.c', 'random/reference.c',
  dependencies: session_dep,
  build_by_default: false,
)

opengl_tests = executable('opengl-tests',
  'gl/batches.c', 'gl/blending.c', 'gl/edges.c', 'gl/geometry.c', 'gl/main.c', 'gl/programs.c',
  'gl/resets.c', 'gl/shapes.c', 'gl/sharing.c', 'gl/stencil.c', 'gl/textures.c',
  dependencies: [glib_dep, egl_deps, cc.find_library('m')],
  build_by_default: false,
)

game_player = shared_module('player', 'player.c',
  name_prefix: '',
  dependencies: egl_deps,
  build_by_default: false,
)

alias_target('opengl', opengl_tests, opengl_benchmark, game_player)
alias_target('opencl', opencl_tests, opencl_random, opencl_examples, opencl_benchmarks,
  loonggpu_kernels,
)
