# SPDX-License-Identifier: MIT

if get_option('driver')
  executable('loonggpu-info', 'info/main.c', 'info/report.c',
    c_args: '-DVERSION="@0@"'.format(meson.project_version()),
    dependencies: lgpu_dep,
    install: true,
  )
endif

shader_files_lib = static_library('shader-files', 'compute/files.c', dependencies: isa_dep)
loonggpu_as = executable('loonggpu-as', 'compute/loonggpu-as.c',
  link_with: shader_files_lib,
  dependencies: isa_dep,
  install: true,
)
