"""The key `kernel`, and the cases that the chosen kind of kernel cannot run."""

from workspace import WorkspaceTest, last_line

LEFT_OUT = "Left out: 2 cases that the chosen kind of kernel cannot run"


class KernelKindTest(WorkspaceTest):
    def casts(self, extra=""):
        """Float to half has a kernel in assembly, and float to int has none."""
        self.write("spec/s.yaml", f"""
            tests:
              - {{name: t, codelet: cast, vertex: Cast1D, from: float, {extra}
                 matrix: {{to: [half, int], size: [3, 50]}}}}
        """)

    def test_both_kinds_meet_one_golden_line_under_one_id(self):
        self.casts()
        self.tilecheck("regen")
        in_c, in_assembly = self.results("run"), self.results("run", "--set", "kernel=asm")
        self.assertEqual(set(in_assembly), {id for id in in_c if "to=half" in id})
        self.assertEqual({case["cycles-from"] for case in in_c.values()}, {"estimate"})
        self.assertEqual({case["cycles-from"] for case in in_assembly.values()}, {"simulator"})

        golden = self.dir / "golden/s.golden"
        header, first, *rest = golden.read_text().splitlines()
        id, inputs, _, guards = first.split()
        golden.write_text("\n".join([header, f"{id} {inputs} {'0' * 32} {guards}", *rest]))
        self.assertIn("golden-mismatch", self.tilecheck("run", "--set", "kernel=asm", status=1).stdout)

    def test_diff_of_the_two_kinds_calls_a_golden_file_edited_only_if_it_was(self):
        self.casts()
        self.tilecheck("regen")
        self.tilecheck("run", "--out", "c")
        self.tilecheck("run", "--out", "asm", "--set", "kernel=asm")
        said = self.tilecheck("diff", "c", "asm", status=1).stdout
        self.assertNotIn("edited", said)
        self.assertIn("No verdict, result or guard differs", said)
        self.casts("seed: 2,")
        self.tilecheck("regen")
        self.tilecheck("run", "--out", "later", "--set", "kernel=asm")
        said = self.tilecheck("diff", "asm", "later", status=1).stdout
        self.assertIn("s.golden: edited", said)
        self.assertNotIn("No verdict", said)

    def test_cases_left_out_are_counted_and_keep_their_lines(self):
        self.casts()
        self.tilecheck("regen")
        lines = (self.dir / "golden/s.golden").read_text()
        self.casts("kernel: asm,")
        for command in "run", "regen":
            done = self.tilecheck(command)
            self.assertIn(LEFT_OUT, done.stdout)
            self.assertNotIn("orphan", done.stdout)
            self.assertEqual(last_line(done), "2 passed, 0 failed")
        self.assertEqual((self.dir / "golden/s.golden").read_text(), lines)
        self.assertIn(LEFT_OUT, self.tilecheck("show", "traces/latest").stdout)

    def test_a_run_in_which_every_case_is_left_out_is_an_error(self):
        self.casts()
        words = "run", "--no-golden", "--set", "kernel=asm"
        self.assertIn("assembly", self.tilecheck(*words, "-k", "to=int", status=2).stderr)
        self.assertIn("cpu cannot run assembly", self.tilecheck(*words, "--set", "device=cpu", status=2).stderr)

    def test_a_test_that_asks_for_a_kernel_that_none_of_its_cases_has_is_an_error(self):
        self.casts("kernel: asm, device: cpu,")
        self.assertRegex(self.tilecheck("list", status=2).stderr, r"s\.yaml:2:\d+: error: the test has no case")

    def test_a_misspelt_kind_is_refused(self):
        self.casts()
        self.assertIn("asm", self.tilecheck("run", "--set", "kernel=assm", status=2).stderr)
        self.casts("kernel: assm,")
        self.assertRegex(self.tilecheck("run", status=2).stderr, r"s\.yaml:2:\d+: error: .*asm")

    def test_an_axis_that_assembly_uses_as_a_variable_still_sets_its_parameter(self):
        self.write("spec/k.S", """
            .globl draw
            draw:
                ld32 $m0, $mvertex_base, $mzero, 0
                urand32 $a0
                st32 $a0, $m0, $mzero, 0
                exitz $mzero
        """)
        self.write("spec/s.yaml", """
            defaults:
              codelet: custom
              source: k.S
              entry: draw
              matrix: {prng-seed: [0, 5]}
              fields: [{name: out, role: out, type: uint, shape: 1}]
            tests:
              - {name: plain}
              - {name: used, defines: {SEED: "${prng-seed}"}}
        """)
        self.tilecheck("regen")
        lines = [line.split() for line in (self.dir / "golden/s.golden").read_text().splitlines()[1:]]
        plain_0, plain_5, used_0, used_5 = (line[2] for line in lines)
        self.assertEqual((used_0, used_5), (plain_0, plain_5))
        self.assertNotEqual(used_0, used_5)

    def test_an_axis_named_kernel_stays_a_variable_if_the_test_uses_it(self):
        self.write("spec/k.c", """
            struct state { unsigned *out; };
            void c(const struct state *v, unsigned worker, unsigned workers) { v->out[0] = 7; }
            void fast(const struct state *v, unsigned worker, unsigned workers) { v->out[0] = 7; }
        """)
        self.write("spec/s.yaml", """
            tests:
              - name: t
                codelet: custom
                source: k.c
                entry: $kernel
                matrix: {kernel: [c, fast]}
                fields: [{name: out, role: out, type: uint, shape: 1}]
                expect: {out: [7]}
        """)
        self.assertEqual(list(self.results("run", "--no-golden")), ["s/t/kernel=c", "s/t/kernel=fast"])
        self.assertEqual(list(self.results("run", "--no-golden", "--set", "kernel=fast")), ["s/t/kernel=fast"])
