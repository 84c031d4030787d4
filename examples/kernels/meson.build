# SPDX-License-Identifier: MIT

example_kernels = ['histogram', 'mandelbrot', 'matmul-f32', 'matmul-i8', 'reduce', 'resize', 'saxpy']
kernels_source_dir = meson.current_source_dir()
kernels_install_dir = get_option('datadir') / 'loonggpu' / 'kernels'

loonggpu_kernels = executable('loonggpu-kernels', 'check.c',
  c_args: '-DKERNELS_DIR="@0@"'.format(get_option('prefix') / kernels_install_dir),
  include_directories: cli_inc,
  dependencies: workloads_dep,
  install: true,
)

foreach name : example_kernels
  install_data(name + '.s', install_dir: kernels_install_dir)
  if get_option('emulator')
    foreach board : ['2k3000', '9a1000']
      test('kernel-@0@-@1@'.format(name, board), loonggpu_kernels,
        # One board runs under the memory checks, and the other at full speed.
        args: ['--kernels', kernels_source_dir, name, '--', loonggpu_sim, '--board', board, '--threads=3',
               '--memory-checks=' + (board == '2k3000' ? 'on' : 'off')],
        timeout: 120,
      )
    endforeach
  endif
endforeach

if get_option('emulator')
  test('released-kernels', find_program('released.sh'),
    args: [loonggpu_as, loonggpu_sim, loonggpu_kernels, meson.project_source_root()],
    protocol: 'tap',
    timeout: 300,
  )
endif

if is_variable('compute_bench')
  benchmark('compute', compute_bench, args: [kernels_source_dir, compute_bench_peer], timeout: 600)
endif
