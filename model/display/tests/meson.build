# SPDX-License-Identifier: GPL-2.0-or-later

display_test_deps = [model_dep, glib_dep, dependency('pixman-1')]
display_bench = static_library('display-bench', 'bench.c', dependencies: display_test_deps)

foreach name : ['monitors', 'outputs', 'pictures', 'pipes']
  test('display-' + name,
    executable(name, name + '.c', link_with: display_bench, dependencies: display_test_deps),
    protocol: 'tap',
    timeout: 300,
  )
endforeach
