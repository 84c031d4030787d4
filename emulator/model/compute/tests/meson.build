# SPDX-License-Identifier: GPL-2.0-or-later

test('compute-queues',
  executable('queues', 'queues.c', link_with: core_fixture, dependencies: core_test_deps),
  protocol: 'tap',
  timeout: 300,
)
