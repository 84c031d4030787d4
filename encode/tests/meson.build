# SPDX-License-Identifier: MIT

foreach name : ['dispatch', 'draw', 'layouts', 'packets']
  test('encode-' + name,
    executable('test-' + name, name + '.c', dependencies: [builders_dep, glib_dep, golden_dep]),
    protocol: 'tap',
  )
endforeach
