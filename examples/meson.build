# SPDX-License-Identifier: MIT

example_dep = declare_dependency(
  link_with: static_library('example', 'common.c', 'screen.c',
    include_directories: cli_inc,
    dependencies: lgpu_dep,
  ),
  include_directories: cli_inc,
  dependencies: lgpu_dep,
)

executable('loonggpu-first', 'first_command.c', dependencies: example_dep, install: true)
executable('loonggpu-roundtrip', 'roundtrip.c', dependencies: example_dep, install: true)
executable('loonggpu-show', 'show.c', dependencies: example_dep, install: true)
executable('loonggpu-cube', 'spin.c', dependencies: [example_dep, draw_dep], install: true)
