# SPDX-License-Identifier: GPL-2.0-or-later

test('compute-queues',
  executable('queues', 'queues.c', link_with: core_fixture, dependencies: core_test_deps),
  protocol: 'tap',
  timeout: 300,
)

test('compute-leftovers',
  executable('leftovers', 'leftovers.c',
    c_args: graphics_test_args,
    link_with: [canvas_lib, core_fixture],
    dependencies: [graphics_test_deps, markers_dep],
  ),
  protocol: 'tap',
  timeout: 300,
)
