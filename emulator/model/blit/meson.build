# SPDX-License-Identifier: GPL-2.0-or-later

model_sources += files('blit.c', 'scan.c')
model_deps += dependency('pixman-1')
