# SPDX-License-Identifier: MIT

project('loonggpu', 'c',
  version: '0.1.0',
  license: ['MIT', 'GPL-2.0-or-later'],
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes',
                             '-Wno-unused-parameter'),
  language: 'c',
)

hw_inc = include_directories('drm')
uapi_inc = include_directories('uapi')

subdir('uapi')
subdir('isa')
if get_option('emulator')
  subdir('model')
endif
if get_option('driver')
  subdir('libloonggpu')
endif
subdir('tools')
if get_option('driver')
  subdir('examples')
  subdir('igt-tests')
endif
