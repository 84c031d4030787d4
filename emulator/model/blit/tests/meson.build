# SPDX-License-Identifier: GPL-2.0-or-later

test('blit',
  executable('blit', 'blit.c', 'reference.c',
    c_args: '-Wno-missing-field-initializers',
    link_with: core_fixture,
    dependencies: core_test_deps,
  ),
  args: '--seed=R02S0123456789abcdef0123456789abcdef',
  protocol: 'tap',
  timeout: 300,
)
