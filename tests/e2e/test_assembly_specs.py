"""Assembly as a spec's kernel: how it is named, and the commands that work with it as with C."""

import json

from assembled import ADD, ADD_IN_C, FIELDS, AssemblyTest
from workspace import kinds, notes

REFERENCE = "reference: in_c, reference-source: ref.c"
CHECKED = f"source: k.S, entry: add_step, {REFERENCE}"

# Each worker stores its number in its own word of y.
NUMBERS = """
    .globl each, boss
    .worker
    each:
        ld32 $m0, $mvertex_base, $mzero, 0
        get $m1, $WSR
        and $m1, $m1, 7
        stm32 $m1, $m0, $m1
        exitz $mzero
    .supervisor
    boss:
        setzi $m1, each
        runall $m1, $m0, 0
        sync 1
        br $lr
"""


class SourceTest(AssemblyTest):
    def test_right_assembly_passes_and_one_character_more_is_rebuilt(self):
        self.spec(CHECKED)
        self.assertGreater(self.case()["cycles"], 0)
        self.write("spec/k.S", ADD.replace("STEP 1", "STEP 2"))
        self.assertEqual(kinds(self.case(status=1)), {"mismatch"})

    def test_defines_and_include_reach_it_and_a_changed_header_is_noticed(self):
        self.write("spec/k.S", '#include "step.h"\n' + ADD)
        self.write("spec/headers/step.h", "#define STEP (3 - LESS)\n")
        self.spec(CHECKED + ", include: headers, defines: {LESS: $less}, matrix: {less: [2, 1]}")
        statuses = lambda: [c["status"] for _, c in sorted(self.results("run", "--no-golden", status=1).items())]
        self.assertEqual(statuses(), ["fail", "pass"])
        self.write("spec/headers/step.h", "#define STEP (2 - LESS)\n")
        self.assertEqual(statuses(), ["pass", "fail"])

    def test_a_plain_file_needs_no_compiler_and_files_link_together(self):
        self.write("spec/body.s", ADD.split("#endif")[1].replace("STEP", "1"))
        self.write("spec/start.s", ".globl start\nstart: bri add_step\n")
        self.spec("source: [start.s, body.s], entry: start, inputs: {x: [1, 2, 3, 4, 5]}, expect: {y: [2, 3, 4, 5, 6]}")
        self.tilecheck("run", "--no-golden", env={"CC": "/no/compiler"})

    def test_errors_are_located(self):
        self.spec("source: k.S, entry: add_stop")
        self.assertRegex(self.refusal(), r"spec/k.yaml:2:\d+: error: .*add_stop.*add_step")
        self.spec("source: gone.S, entry: add_step")
        self.assertRegex(self.refusal(), r"spec/k.yaml:2:\d+: error: .*gone.S")
        self.spec("source: [k.S, ref.c], entry: add_stop")
        self.assertRegex(self.refusal(), r"the C sources define no function 'add_stop', and .*add_step")
        self.write("spec/k.S", ADD.replace("bri 2f", "jump 2f"))
        for entry in "add_step", "in_c":
            self.spec(f"source: [k.S, ref.c], entry: {entry}")
            self.assertRegex(self.refusal(), r"spec/k.S:9:5: error: .*jump")

    def test_entry_and_reference_may_be_in_either_language(self):
        self.write("spec/same.c", ADD_IN_C % "add_step")
        for keys, is_simulated in [("source: [k.S, ref.c], entry: add_step, reference: in_c", True),
                                   ("source: [same.c, k.S], entry: add_step, reference: add_step", True),
                                   ("source: [k.S, ref.c], entry: in_c, reference: add_step", False),
                                   ("source: ref.c, entry: in_c, reference: add_step, reference-source: k.S", False)]:
            with self.subTest(keys):
                self.spec(keys)
                case = self.case()
                self.assertEqual((bool(case.get("cycles")), notes(case)), (is_simulated, ""))
                self.spec(keys + ", defines: {STEP: 2}")
                self.assertEqual(kinds(self.case(status=1)), {"mismatch"})

    def test_assembly_that_does_not_run_gets_a_note(self):
        self.spec("source: [k.S, ref.c], entry: in_c")
        self.assertIn("the assembly in 'source' was not run", notes(self.case()))

    def test_a_faulty_reference_in_assembly_is_blamed(self):
        self.write("spec/k.S", ADD.replace("    bri 2f\n", ""))
        self.spec("source: [k.S, ref.c], entry: in_c, reference: add_step")
        self.assertIn("the reference 'add_step', not the kernel", self.case(status=1)["findings"][0]["message"])

    def test_workers_and_supervisors(self):
        self.write("spec/k.S", NUMBERS)
        for keys, n in [("entry: each", 1), ("entry: each, workers: 4", 4), ("entry: each, workers: all", 6),
                        ("entry: boss", 6), ("entry: boss, workers: all", 6)]:
            with self.subTest(keys):
                self.spec(f"source: k.S, {keys}, expect: {{y: {list(range(n))}}}", "[{name: y, role: out, type: uint}]")
                self.case()
        self.spec("source: k.S, entry: boss, workers: 3")
        self.assertRegex(self.refusal(), r"k.yaml:2:\d+: error: 'workers' is 3, but 'boss' is supervisor code")

    def test_devices(self):
        self.spec(CHECKED + ", matrix: {device: all}")
        cases = self.results("run", "--no-golden")
        self.assertEqual({id: "does not cover ipu1" in notes(case) for id, case in cases.items()},
                         {"k/t/device=ipu1": True, "k/t/device=ipu2": False, "k/t/device=ipu21": False})
        self.spec(CHECKED + ", device: cpu")
        self.assertIn("cpu cannot run assembly", self.refusal())

    def test_max_cycles_holds_for_assembly_alone(self):
        self.spec(CHECKED)
        cycles = self.case()["cycles"]
        self.spec(CHECKED + f", expect: {{max-cycles: {cycles}}}")
        self.case()
        self.spec(CHECKED + f", expect: {{max-cycles: {cycles - 1}}}")
        (finding,) = self.case(status=1)["findings"]
        self.assertEqual(finding["message"], f"{cycles} simulated cycles, above the 'max-cycles' of {cycles - 1}")
        for source in "ref.c", "[k.S, ref.c]":
            self.spec(f"source: {source}, entry: in_c, expect: {{max-cycles: 999}}")
            self.assertIn("'max-cycles' cannot be checked", self.refusal())


class CommandTest(AssemblyTest):
    def test_assembly_keeps_the_golden_lines_of_c(self):
        self.spec("source: ref.c, entry: in_c")
        self.tilecheck("regen")
        self.assertNotIn("golden files were not", self.tilecheck("run", "--set", "source=spec/k.S", "--set", "entry=add_step").stdout)
        declared = FIELDS.replace("in, type", "in, align: 8, overread: 64, interleaved: true, layout: compact-ptr, type")
        self.spec("source: k.S, entry: add_step, apart: [x, y]", declared)
        self.tilecheck("run")
        (case,) = self.results("run", "--set", "defines={STEP: 2}", status=1).values()
        self.assertEqual(kinds(case), {"golden-mismatch"})

    def test_try(self):
        self.tilecheck("try", "custom", "--source", "spec/k.S", "--entry", "add_step", "--reference", "in_c",
                       "--reference-source", "spec/ref.c", "--fields", FIELDS)

    def test_the_manifest_has_every_file_and_resume_refuses_a_changed_one(self):
        self.write("spec/k.S", '#include "step.h"\n' + ADD)
        self.write("spec/step.h", "#define STEP 1\n")
        self.spec(CHECKED)
        self.case("--out", "run")
        manifest = "".join(path.read_text() for path in (self.dir / "run").glob("manifest*"))
        for name in "k.S", "step.h", "ref.c":
            self.assertRegex(manifest, rf"[0-9a-f]{{32}} spec/{name}\n")
        self.tilecheck("run", "--no-golden", "--out", "run", "--resume")
        for name in "k.S", "step.h":
            path = self.dir / "spec" / name
            text = path.read_text()
            path.write_text(text + "\n")
            self.assertIn(name, self.tilecheck("run", "--no-golden", "--out", "run", "--resume", status=2).stderr)
            path.write_text(text)

    def test_export_and_results(self):
        self.spec("source: [k.S, ref.c], entry: add_step, reference: in_c")
        self.case("--out", "model")
        self.tilecheck("export", "model", "out")
        (piece,) = json.loads((self.dir / "out/manifest.json").read_text())["cases"][0]["pieces"]
        self.assertEqual(piece["steps"][0]["vertices"][0]["kernel"], "add_step")
        x, y = ((self.dir / "out" / tensor["initial"]).read_bytes() for tensor in piece["tensors"])
        for step, status in (1, 0), (2, 1):
            words = [(int.from_bytes(x[at:at + 4], "little") + step) % 2**32 for at in range(64, 84, 4)]
            final = y[:64] + b"".join(word.to_bytes(4, "little") for word in words) + y[84:]
            for tensor, content in zip(piece["tensors"], (x, final)):
                self.write("out/" + tensor["final"], content)
            self.case("--results", "out", status=status)

    def test_describe_lists_the_layouts(self):
        self.assertRegex(self.tilecheck("describe", "custom").stdout, r"(?s)layout .*short-span.*delta-n-elements")


class BuiltInTest(AssemblyTest):
    """Each kernel is written from the C struct that the manual gives, and is right if WRONG is 0."""

    def replace(self, test, text, entry="k"):
        self.write("spec/k.S", f"#define FIELD(r, i) ld32 r, $mvertex_base, $mzero, i\n.globl {entry}\n{entry}:\n{text}")
        self.write("spec/k.yaml", f"tests: [{{name: t, {test}}}]")
        self.tilecheck("regen")
        run = ["run", "--set", "source=spec/k.S", "--set", f"entry={entry}", "--set"]
        self.assertTrue(all(case["cycles"] for case in self.results(*run, "defines={WRONG: 0}").values()))
        for case in self.results(*run, "defines={WRONG: 1}", status=1).values():
            self.assertLessEqual({"mismatch", "golden-mismatch"}, kinds(case))

    COPY = """
        bri 9f
    8:  ld32step $m3, $mzero, $m0+=, 1
        add $m3, $m3, WRONG
        st32step $m3, $mzero, $m1+=, 1
    9:  brnzdec $m2, 8b
    """
    ONLY_WORKER_0 = "get $m0, $WSR\nand $m0, $m0, 7\nbrz $m0, 7f\nexitz $mzero\n7:\n"

    def test_cast(self):
        self.replace("codelet: cast, from: int, to: uint, size: 9, matrix: {vertex: [Cast1D, Cast1DSingleWorker]}",
                     self.ONLY_WORKER_0 + "FIELD($m0, 0)\nFIELD($m1, 1)\nFIELD($m2, 2)" + self.COPY + "exitz $mzero")

    def test_cast_of_rows(self):
        self.replace("codelet: cast, from: int, to: uint, vertex: Cast2D, size: [3, 0, 5]", """
            FIELD($m4, 0)
            FIELD($m5, 2)
            FIELD($m6, 3)
            bri 2f
        1:  ld32step $m0, $mzero, $m4+=, 2
            ld32step $m1, $mzero, $m5+=, 1
            ld32step $m2, $mzero, $m5+=, 1""" + self.COPY + "2: brnzdec $m6, 1b\nexitz $mzero")

    def test_block_transpose(self):
        self.replace("codelet: block-transpose, shape: [8, 4], block-size: 2", self.ONLY_WORKER_0 + """
            FIELD($m0, 0)
            FIELD($m1, 1)
            ldz16 $m2, $mvertex_base, $mzero, 4
            ldz16 $m3, $mvertex_base, $mzero, 5
            mul $m2, $m2, $m3
            add $m4, $m2, -1
        1:  mov $m5, $m0
            .rept 8
            ld32step $m3, $mzero, $m5+=, $m2
            add $m3, $m3, WRONG
            st32step $m3, $mzero, $m1+=, 1
            .endr
            add $m0, $m0, 4
            brnzdec $m4, 1b
            exitz $mzero""")

    def test_dynamic_slice_on_many_tiles(self):
        self.replace("codelet: dynamic-slice, type: int, tiles: 8, shape: [9, 40], dims: [0], sizes: [2], offsets: [3]",
                     self.ONLY_WORKER_0 + """
            FIELD($m4, 0)
            FIELD($m0, 1)
            FIELD($m1, 2)
            FIELD($m2, 4)
            FIELD($m5, 5)
            ld32 $m4, $m4, $mzero, 0
            mul $m4, $m4, $m5
            shl $m4, $m4, 2
            add $m0, $m0, $m4
            mul $m2, $m2, $m5""" + self.COPY + "exitz $mzero")

    def test_multi_slice_with_constant_offsets_or_not(self):
        self.replace("codelet: multi-slice, type: int, tiles: 4, shape: [9, 16], dim: 0, offsets: [3, 8, 0], "
                     "matrix: {constant-offsets: all}", self.ONLY_WORKER_0 + """
            FIELD($m4, 0)
            FIELD($m1, 2)
            FIELD($m6, 7)
            bri 2f
        1:  ld32step $m5, $mzero, $m4+=, 1
            FIELD($m2, 5)
            mul $m5, $m5, $m2
            shl $m5, $m5, 2
            FIELD($m0, 1)
            add $m0, $m0, $m5""" + self.COPY + "2: brnzdec $m6, 1b\nexitz $mzero")

    def test_the_second_kernel_of_ctc_top_k_runs_after_the_first_in_c(self):
        self.replace("codelet: ctc-top-k, type: float, candidates: 12, beamwidth: 3, partitions: 4", """
            get $m0, $WSR
            and $m0, $m0, 7
            cmpult $m1, $m0, 5
            brz $m1, 3f
            FIELD($m1, $m0)
            add $m0, $m0, 5
            FIELD($m0, $m0)
            FIELD($m2, 10)
            zero $m4
            bri 2f
        1:  ld32step $m3, $mzero, $m1+=, 1
            or $m4, $m4, $m3
        2:  brnzdec $m2, 1b
            add $m4, $m4, WRONG
            st32 $m4, $m0, $mzero, 0
        3:  exitz $mzero""", entry="tc_ctc_reduce")

    def test_ctc_lets_assembly_read_a_pair_ahead(self):
        for test in "ctc-reduce, candidates: 6", "ctc-rank, candidates: 6, beamwidth: 2":
            self.write("spec/k.yaml", f"tests: [{{name: t, codelet: {test}, source: k.S, entry: k}}]")
            for word, is_stray in (7, False), (8, True):
                self.write("spec/k.S", ".globl k\nk: ld32 $m0, $mvertex_base, $mzero, 4\n"
                                       f"ld32 $m0, $m0, $mzero, {word}\nexitz $mzero\n")
                self.assertEqual("out-of-bounds-read" in kinds(self.case(status=1)), is_stray, test)
