# SPDX-License-Identifier: MIT
#
# `make bench` collects what each benchmark() prints: rows of name, unit, our
# figure, the peer's name and its figure, with tabs between them.

if get_option('driver')
  executable('loonggpu-bench', 'driver.c', dependencies: igt_dep, install: true)
endif
