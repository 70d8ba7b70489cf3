"""`tilecheck asm`: the preprocessor, the SDK's headers, the listing and the list of instructions."""

import re

from workspace import ROOT, WorkspaceTest, compilers

KERNEL = """
    #include "poplar/StackSizeDefs.hpp"
    #include "names.h"
    #define count m1
    .macro BUMP by
        add    $count, $count, \\by  // in a macro
    .endm
    DEF_STACK_USAGE 0 linux
    .section .text.linux, FUNCTION_IS_WORKER
    linux:
        ldconst $value, BIG
        BUMP STEP
        { bri unix; fnop }
    """


class AsmTest(WorkspaceTest):
    def each_compiler(self):
        for compiler in compilers("gcc", "clang"):
            self.env["CC"] = compiler
            yield compiler

    def listed(self, *args):
        """The instructions alone."""
        listing = self.tilecheck("asm", *args).stdout
        return re.findall(r"^0x\w{5}  [{ ] (\S.*?)(?: })?  +\S+:\d", listing, re.M)

    def refusal(self, *args):
        done = self.tilecheck("asm", *args, status=2)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_the_listing_gives_address_instruction_and_line(self):
        self.write("k.S", KERNEL)
        self.write("inc/names.h", "#define value a0\n#define BIG 0x3f800001\n")
        self.write("other.s", ".global unix\nunix: exitz $mzero\n.data\n.int unix\n")
        for _ in self.each_compiler():
            done = self.tilecheck("asm", "k.S", "other.s", "-I", "inc", "-DSTEP=3")
            self.assertEqual([" ".join(line.split()) for line in done.stdout.splitlines()], [
                "linux:",
                "0x4c000 setzi $a0, 1 k.S:10 ldconst $value, BIG",
                "0x4c004 or $a0, $a0, 0x3f800000 k.S:10 ldconst $value, BIG",
                "0x4c008 add $m1, $m1, 3 k.S:5 (from k.S:11) add $count, $count, \\by // in a macro",
                "0x4c00c { bri unix k.S:12 { bri unix; fnop }",
                "0x4c010 fnop } k.S:12 { bri unix; fnop }",
                "unix:",
                "0x4c014 exitz $mzero other.s:2 unix: exitz $mzero",
                ".data: 4 bytes of writable data",
                "0x50000 14 c0 04 00"])
            self.assertEqual(done.stderr, "")

    def test_an_error_has_the_column_of_the_users_file(self):
        self.write("inc/m.h", "#define long_name m3\n.macro M k\n\tadd\t$long_name,   $long_name,  \\k\n.endm\n")
        self.write("k.S", b'\xef\xbb\xbf#include "m.h"\r\n\r\n/* two\r\nlines */  nop;    M 70000\r\n')
        for _ in self.each_compiler():
            self.assertRegex(
                self.refusal("k.S", "-Iinc"),
                r"^inc/m.h:3:33: error: 70000 is out of range .* \(in macro 'M', called at k.S:4:19\)\n$")

    def test_both_preprocessors_paste_a_macros_parameter_alike(self):
        self.write("k.S", """
            #define NAME(type) copy_##type
            #define REG m4
            .macro M t REG
            NAME( \\t): zero $\\REG
            bri NAME( \\t)
            .endm
            M half m2
            """)
        for _ in self.each_compiler():
            self.assertEqual(self.listed("k.S"), ["or $m2, $mzero, $mzero", "bri copy_half"])

    def test_each_device_has_its_own_macros(self):
        self.write("k.S", """
            #include "poplar/AvailableVTypes.h"
            #include "arch/gc_tile_defines.h"
            #if defined(__IPU__) && defined(VECTOR_AVAIL_SHORT_SPAN) && !defined(__x86_64__)
            setzi $m0, __IPU_ARCH_VERSION__
            setzi $m1, TMEM_REGION0_BASE_ADDR
            #endif
            #ifdef VECTORLIST_AVAIL_DELTAN
            nop
            #endif
            """)
        self.assertEqual(self.listed("k.S"), ["setzi $m0, 2", "setzi $m1, 0x4c000"])
        self.assertEqual(self.listed("k.S", "--device", "IPU21")[0], "setzi $m0, 21")
        self.assertEqual(self.listed("k.S", "--device=ipu1"), ["setzi $m0, 1", "setzi $m1, 0x40000", "nop"])
        self.assertIn("'cpu' runs no assembly", self.refusal("k.S", "--device", "cpu"))
        self.assertIn("did you mean 'ipu21'", self.refusal("k.S", "--device", "ipu211"))

    def test_a_listing_names_the_flags_of_amp_and_slic(self):
        names = re.findall(r"#define (T(?:AMP|SLIC)_\w+) ", (ROOT / "engine/include/tilecheck/amp_flags.h").read_text())
        self.assertEqual(len(names), 96)
        self.write("k.S", '#include "poplar/TileConstants.hpp"\n' +
                   "".join(f"f16v4sisoamp $a0:1, $a2:3, $a4:5, {name}\n" for name in [*names, 51]))
        listing = self.tilecheck("asm", "k.S").stdout
        self.assertEqual(re.findall(r"(?m)^.*?\$a4:5, (\w+)", listing), [*names, "51"])

    def test_the_headers_agree_with_the_table_of_registers(self):
        page = self.tilecheck("asm", "--instructions").stdout
        rows = re.findall(r"^\| `\$(\w+)` \| (\d+) \| \w+ \| (\w+) \|$", page, re.M)
        table = {(letter, name, index) for name, index, contexts in rows
                 for letter in {"worker": "W", "supervisor": "S", "both": "WS"}[contexts]}
        header = (ROOT / "engine/include/tilecheck/csr_fields.h").read_text()
        self.assertIn(("W", "WSR", "1"), table)
        self.assertEqual(set(re.findall(r"CSR_([WS])_(\w+)__INDEX (\d+)", header)), table)

    def test_the_headers_serve_cxx_too(self):
        self.write("k.cpp", """
            #include <arch/gc_tile_defines.h>
            #include <poplar/AvailableVTypes.h>
            #include <poplar/StackSizeDefs.hpp>
            #ifdef VECTOR_AVAIL_SHORT_SPAN
            #error
            #endif
            struct state { unsigned *y; };
            void k(const state *v, unsigned, unsigned) { *v->y = CSR_W_FP_CTL__INDEX + CTXT_WORKERS; }
            """)
        self.write("s.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.cpp, entry: k, expect: {y: [264]},
                 fields: [{name: y, role: out, type: uint, shape: 1}]}
            """)
        self.tilecheck("run", "s.yaml", "--no-golden")

    def test_a_plain_file_needs_no_compiler_and_may_include_others(self):
        self.write("src/k.s", b'\xef\xbb\xbf.include "near.s"\r\n.include "far.s"\r\n')
        self.write("src/near.s", "nop\n")
        self.write("inc/far.s", "fnop\n")
        self.env["CC"] = "no-such-compiler"
        self.assertEqual(self.listed("src/k.s", "-I", "inc"), ["nop", "fnop"])
        self.assertIn("src/k.s:2:1: error: cannot include 'far.s'", self.refusal("src/k.s"))
        self.write("k.S", "nop\n")
        self.assertIn("install gcc or clang", self.refusal("k.S"))

    def test_includes_have_a_limit(self):
        for depth in range(33):
            self.write(f"{depth}.s", f'.include "{depth + 1}.s"\n')
        self.write("33.s", "nop\n")
        self.assertEqual(self.listed("1.s"), ["nop"])
        self.assertIn("32.s:1:1: error: '.include' is nested more than the limit of 32", self.refusal("0.s"))
        self.write("twice.S", '#include "twice.S"\n#include "twice.S"\n')
        for _ in self.each_compiler():
            self.assertRegex(self.refusal("twice.S"), r"twice.S:1:\d+: .*error: #include nested")

    def test_an_undefined_symbol_is_noted(self):
        self.write("k.s", "call $lr, helper\ncall $lr, helper\n")
        self.assertRegex(self.tilecheck("asm", "k.s").stderr, r"^k.s:1:1: note: .* defines 'helper'.*\n$")

    def test_bad_usage_is_refused(self):
        self.write("k.c", "")
        self.write("k.S", '#include "missing.h"\n')
        self.assertIn("usage: tilecheck asm FILE", self.refusal())
        self.assertIn("k.c: error: the name of an assembly file ends in .S", self.refusal("k.c"))
        self.assertIn("none.S: error: cannot", self.refusal("none.S"))
        self.assertRegex(self.refusal("k.S"), r"(?s)k.S:1:10: .*missing.h.*failed to preprocess k.S")
        self.assertIn("takes no files", self.refusal("--instructions", "k.S"))

    def test_the_list_of_instructions_is_current(self):
        self.assertEqual(self.tilecheck("asm", "--instructions").stdout,
                         (ROOT / "docs/instructions.md").read_text(), "run `make instructions`")


class AssemblyInSpecsTest(WorkspaceTest):
    def setUp(self):
        super().setUp()
        self.write("inc/value.h", "#define VALUE 7\n")
        self.write("tail.s", "exitz $mzero\n")
        self.write("k.S", """
            #include "value.h"
            .global first, second, third
            first: second:
                ld32 $m0, $mvertex_base, 0
                setzi $m1, VALUE
                st32 $m1, $m0, 0
            .include "tail.s"
            third: bri missing
            """)
        self.write("s.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.S, include: inc, entry: $start, expect: {y: [7]},
                 matrix: {start: [first, second], seed: 1..3}, fields: [{name: y, role: out, type: uint, shape: 1}]}
            """)

    def test_a_file_is_preprocessed_once_a_run_and_a_changed_header_is_seen(self):
        self.write("cc", '#!/bin/sh\necho "$@" >>calls\nexec cc "$@"\n').chmod(0o755)
        self.tilecheck("run", "s.yaml", "--no-golden", "--out", "run", env={"CC": "./cc"})
        self.assertEqual((self.dir / "calls").read_text().count("k.S"), 1)
        manifest = (self.dir / "run/manifest.txt").read_text()
        for path in "k.S", "inc/value.h", "tail.s":
            self.assertRegex(manifest, rf"(?m) {path}$")
        self.write("inc/value.h", "#define VALUE 8\n")
        self.tilecheck("run", "s.yaml", "--no-golden", status=1)

    def test_an_undefined_symbol_that_the_entry_reaches_is_placed_by_a_relative_path(self):
        spec = self.dir / "s.yaml"
        spec.write_text(spec.read_text().replace("first, second", "third"))
        done = self.tilecheck("run", spec.resolve(), "--no-golden", status=2)
        self.assertRegex(done.stderr, r"(?m)^k.S:8:12: error: undefined symbol 'missing'")
