# SPDX-License-Identifier: GPL-2.0-or-later

client_dep = declare_dependency(
  link_with: static_library('rig-client', 'client.c', dependencies: [model_dep, draw_dep]),
  dependencies: [model_dep, draw_dep],
)

if get_option('mesa')
  opengl_deps = [client_dep, dependency('egl'), dependency('opengl')]
  opengl_dep = declare_dependency(
    link_with: static_library('opengl', 'opengl.c', dependencies: opengl_deps),
    dependencies: opengl_deps,
  )
  scenes = executable('scenes', 'compare.c', 'scenes.c', 'shaders.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: opengl_dep,
  )
  foreach renderer : ['softpipe', 'llvmpipe']
    test('scenes-' + renderer, scenes, args: renderer, protocol: 'tap', suite: 'mesa', timeout: 300)
  endforeach
endif
