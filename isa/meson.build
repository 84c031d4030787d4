# SPDX-License-Identifier: MIT

isa_inc = include_directories('include')
isa_lib = static_library('loonggpu-isa',
  'asm.c',
  'asm_directive.c',
  'asm_expr.c',
  'asm_files.c',
  'asm_insn.c',
  'asm_scan.c',
  'asm_source.c',
  'asm_symbols.c',
  'codec.c',
  'disasm.c',
  'hazard.c',
  'operand.c',
  'registers.c',
  'table.c',
  'verify.c',
  include_directories: isa_inc,
  pic: true,
)
isa_dep = declare_dependency(link_with: isa_lib, include_directories: isa_inc)

# Data from outside the project. Tests that compare with it skip when it is absent.
isa_reference_dir = meson.project_source_root() / '..' / 'shared' / 'isa'

if get_option('emulator')
  foreach name : ['assembler', 'encoding', 'hazards']
    test('isa-' + name,
      executable('test-' + name, 'tests' / name + '.c',
        c_args: '-DREFERENCE_DIR="@0@"'.format(isa_reference_dir),
        dependencies: [isa_dep, glib_dep],
      ),
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
  test('isa-reference', find_program('reference/page.sh'),
    args: [
      executable('reference-tables', 'reference/main.c', 'reference/meanings.c', dependencies: isa_dep),
      meson.project_source_root() / 'docs' / 'instructions.md',
    ],
    protocol: 'tap',
  )
endif

fuzzers += {
  'assembler': {
    'sources': files('tests/fuzz.c'),
    'dependencies': isa_dep,
    'args': [
      '-runs=3000',
      '-max_len=700',
      '-seed_inputs=@0@/tests/language.s,@0@/tests/includes.s'.format(meson.current_source_dir()),
    ],
  },
}
