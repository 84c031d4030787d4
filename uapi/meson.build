# SPDX-License-Identifier: MIT

install_headers('loonggpu_drm.h', subdir: 'loonggpu')

test('uapi-layout', find_program('tests/layout.sh'),
     args: [meson.project_source_root() / '../shared/tools/check-abi', files('loonggpu_drm.h')],
     protocol: 'tap')
