# SPDX-License-Identifier: GPL-2.0-or-later

model_sources += files(
  'cpipe.c',
  'debug.c',
  'engine.c',
  'kernel.c',
  'queue.c',
  'runner.c',
  'seat.c',
)
