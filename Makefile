# SPDX-License-Identifier: GPL-2.0-or-later

# A file name is text: make must not expand it, nor the shell split it.
unexport INPUT
export LOONGGPU_INPUT := $(value INPUT)
export PYTHONDONTWRITEBYTECODE := 1

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: help run check check-full lint module clean python

help:
	@echo 'make run [INPUT=FILE]  boot an emulated 2K3000, describe its GPU and run jobs on it'
	@echo 'make check             run the tests'
	@echo 'make check-full        and the slow ones: debug kernel, stress, upstream IGT'
	@echo 'make lint              run the linters and type checkers'
	@echo 'make module [KDIR=DIR] build loonggpu.ko for this machine, with its own toolchain'
	@echo 'make clean             remove build/; the cache of downloads stays'

run: python
	@vm/demo -- "$$LOONGGPU_INPUT"

check: python
	@vm/check

check-full: python
	@vm/check --full

lint: python
	@vm/lint

module:
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

clean:
	rm -rf build

# The set-up installs everything else itself, but is written in Python.
python:
	@command -v python3 >/dev/null || \
	{ [ "$$(id -u)" = 0 ] && apt-get update && apt-get install -y python3; } || \
	{ echo 'Run this, then try again: sudo apt-get install python3' >&2; exit 1; }
