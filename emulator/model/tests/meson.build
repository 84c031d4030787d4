# SPDX-License-Identifier: GPL-2.0-or-later

core_test_deps = [model_internal_dep, glib_dep]
core_fixture = static_library('core-fixture', 'fixture.c', dependencies: core_test_deps)

foreach name : ['firmware', 'interrupts', 'mmu', 'packets', 'recovery', 'trace', 'xdma']
  test('core-' + name,
    executable(name, name + '.c',
      # Transfers are written as short lists, whose other fields are 0.
      c_args: '-Wno-missing-field-initializers',
      link_with: core_fixture,
      dependencies: core_test_deps,
    ),
    args: '--seed=R02S0123456789abcdef0123456789abcdef',
    protocol: 'tap',
    timeout: 300,
  )
endforeach

fuzzers += {
  'gpu': {
    'sources': files('fuzz.c'),
    'dependencies': model_internal_dep,
    'args': ['-runs=3000', '-max_len=48', '-len_control=0'],
  },
}
