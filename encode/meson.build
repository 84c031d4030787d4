# SPDX-License-Identifier: MIT

encode_inc = include_directories('include')
launch_header = files('include/loonggpu-encode/launch.h')

# Layouts alone. The model gets these and cannot see the builders' headers, so that it stays an
# independent judge of them.
layouts_inc = [encode_inc, hw_inc]

builders_inc = [include_directories('builders/include'), layouts_inc]
builders_dep = declare_dependency(
  link_with: static_library('loonggpu-builders',
    'builders/blit.c',
    'builders/dispatch.c',
    'builders/draw.c',
    'builders/packets.c',
    'builders/program.c',
    'builders/resources.c',
    include_directories: builders_inc,
    pic: true,
  ),
  include_directories: builders_inc,
  dependencies: cc.find_library('m'),
)

print_inc = [include_directories('print/include'), layouts_inc]
print_dep = declare_dependency(
  link_with: static_library('loonggpu-print',
    'print/names.c',
    'print/packets.c',
    'print/registers.c',
    'print/state.c',
    include_directories: print_inc,
  ),
  include_directories: print_inc,
)
