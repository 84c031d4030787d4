# SPDX-License-Identifier: GPL-2.0-or-later
"""The build environment, the guests and their runner."""
