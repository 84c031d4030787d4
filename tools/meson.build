# SPDX-License-Identifier: MIT

if get_option('driver')
  executable('loonggpu-info', 'info/main.c', 'info/report.c',
    c_args: '-DVERSION="@0@"'.format(meson.project_version()),
    dependencies: lgpu_dep,
    install: true,
  )
endif
