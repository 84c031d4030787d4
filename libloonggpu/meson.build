# SPDX-License-Identifier: MIT

lgpu_headers = files('lgpu.h', 'lgpu_blit.h', 'lgpu_compute.h')
lgpu_sources = files(
  'batch.c',
  'blit.c',
  'blit_packets.c',
  'blit_routes.c',
  'bo.c',
  'context.c',
  'device.c',
  'dispatch.c',
  'fence.c',
  'info.c',
  'job.c',
  'kernel.c',
  'nodes.c',
  'packets.c',
  'process.c',
  'queue.c',
  'submit.c',
  'util.c',
  'va.c',
  'va_heap.c',
)

libdrm_dep = dependency('libdrm', version: '>= 2.4.109')
lgpu_inc = include_directories('.')
lgpu_map = meson.current_source_dir() / 'libloonggpu.map'

libloonggpu = shared_library('loonggpu', lgpu_sources,
  include_directories: uapi_inc,
  dependencies: [builders_dep, isa_dep, libdrm_dep, dependency('threads')],
  link_args: '-Wl,--version-script=' + lgpu_map,
  link_depends: lgpu_map,
  version: '1.0.0',
  install: true,
)

lgpu_dep = declare_dependency(
  link_with: libloonggpu,
  include_directories: [lgpu_inc, encode_inc, uapi_inc],
  dependencies: libdrm_dep,
)

install_headers(lgpu_headers, subdir: 'loonggpu')
install_headers(launch_header, subdir: 'loonggpu/loonggpu-encode')

import('pkgconfig').generate(
  name: 'loonggpu',
  description: 'Buffers, jobs and fences for Loongson GPUs',
  libraries: ['-L${libdir}', '-lloonggpu'],
  subdirs: 'loonggpu',
  requires: libdrm_dep,
)

test('library-symbols', find_program('tests/symbols.sh'),
     args: [libloonggpu, lgpu_headers], protocol: 'tap')
