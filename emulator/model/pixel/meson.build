# SPDX-License-Identifier: GPL-2.0-or-later

model_sources += files('surface.c', 'target.c')
