# SPDX-License-Identifier: MIT

# Field layouts alone. The model uses these and no builder, so that it can judge the builders.
layouts_inc = [include_directories('include'), hw_inc]
