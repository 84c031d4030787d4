# SPDX-License-Identifier: GPL-2.0-or-later

display_test_deps = [model_internal_dep, glib_dep]
display_bench = static_library('display-bench', 'bench.c', dependencies: display_test_deps)

foreach name : ['laptops', 'monitors', 'outputs', 'pictures', 'pipes', 'screens']
  test('display-' + name,
    executable(name, name + '.c', link_with: display_bench, dependencies: display_test_deps),
    protocol: 'tap',
    timeout: 300,
  )
endforeach

fuzzers += {
  'edid': {
    'sources': files('fuzz_edid.c'),
    'dependencies': model_internal_dep,
    'args': ['-runs=20000', '-max_len=1024', '-len_control=0'],
  },
  'display': {
    'sources': files('fuzz.c'),
    'dependencies': model_internal_dep,
    'args': ['-runs=1000', '-max_len=256', '-len_control=0',
             '-dict=' + meson.current_source_dir() / 'fuzz.dict'],
  },
}
