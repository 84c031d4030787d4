# SPDX-License-Identifier: MIT

encode_inc = include_directories('include')
launch_header = files('include/loonggpu-encode/launch.h')

# Layouts alone. The model gets these and cannot see the builders' headers, so that it stays an
# independent judge of them.
layouts_inc = [encode_inc, hw_inc]

builders_inc = [include_directories('builders/include'), layouts_inc]
builders_dep = declare_dependency(
  link_with: static_library('loonggpu-builders',
    'builders/dispatch.c',
    include_directories: builders_inc,
    pic: true,
  ),
  include_directories: builders_inc,
)

foreach name : ['dispatch']
  test('encode-' + name,
    executable('test-' + name, 'tests' / name + '.c', dependencies: [builders_dep, glib_dep]),
    protocol: 'tap',
  )
endforeach
