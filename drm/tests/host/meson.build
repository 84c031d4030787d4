# SPDX-License-Identifier: GPL-2.0-or-later

checker_dep = declare_dependency(
  link_with: static_library('loonggpu-checker', '../../submit/check.c', include_directories: hw_inc),
  include_directories: hw_inc,
)

test('checker',
  executable('checker', 'check_test.c', dependencies: [checker_dep, glib_dep]),
  protocol: 'tap',
)
