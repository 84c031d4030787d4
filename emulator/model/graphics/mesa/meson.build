# SPDX-License-Identifier: GPL-2.0-or-later

if get_option('mesa')
  scenes = executable('scenes', 'compare.c', 'scenes.c', 'shaders.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: opengl_dep,
  )
  foreach renderer : ['softpipe', 'llvmpipe']
    test('scenes-' + renderer, scenes, args: renderer, protocol: 'tap', suite: 'mesa', timeout: 300)
  endforeach
endif
