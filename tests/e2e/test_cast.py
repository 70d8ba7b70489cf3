"""The cast codelet, through specs and `try`."""

import shutil
import struct

from workspace import ROOT, WorkspaceTest, kinds


class CastTest(WorkspaceTest):
    def run_cast(self, settings, status=0):
        self.write("spec/s.yaml", f"tests:\n  - {{name: t, codelet: cast, {settings}}}\n")
        return list(self.results("run", "--no-golden", status=status).values())

    def refusal(self, settings):
        self.write("spec/s.yaml", f"tests:\n  - {{name: t, codelet: cast, {settings}}}\n")
        return self.tilecheck("run", "--no-golden", status=2).stderr

    def tensor(self, case, name):
        return self.tilecheck("show", "traces/latest", case["id"], "--tensor", name, "--raw",
                              text=False).stdout

    def test_omitted_keys_mean_every_pair_on_every_vertex(self):
        self.assertEqual(len(self.run_cast("size: 3")), 3 * 115)
        self.assertEqual(len(self.run_cast("size: 3, device: ipu1")), 3 * 106)

    def test_upstreams_command_line(self):
        done = self.tilecheck(*"try cast --vertex Cast1D --data-type half --cast int ushort "
                               "--size 5000 --device-type IpuModel2".split())
        self.assertEqual(done.stdout.splitlines()[-1], "2 passed, 0 failed")

    def test_sizes(self):
        for vertex, size, count in [("Cast1D", "7x5", 35), ("Cast1D", "[8, 3]", 8),
                                    ("Cast2D", "7x5", 35), ("Cast2D", "[8, 0, 3]", 11),
                                    ("Cast1D", "0", 0)]:
            with self.subTest(vertex=vertex, size=size):
                [case] = self.run_cast(f"vertex: {vertex}, from: int, to: char, size: {size}")
                self.assertEqual(len(self.tensor(case, "dst")), count)

    def test_the_data_gives_the_size(self):
        cases = self.run_cast("from: float, to: schar, inputs: {src: [[1.9, -300], [300]]}, "
                              "expect: {dst: [1, -128, 127]}")
        self.assertEqual(len(cases), 3)

    def test_what_a_vertex_cannot_take_is_a_spec_error(self):
        self.assertIn("98298", self.refusal("vertex: Cast1D, from: char, to: bool, size: 98299"))
        self.assertIn("262140", self.refusal("vertex: Cast2D, from: char, to: bool, size: 262141"))
        self.assertIn("half to half", self.refusal("from: half, to: half"))
        self.assertIn("no quarter", self.refusal("from: half, to: quarter, device: ipu1"))
        self.assertIn("exhaustive",
                      self.refusal("from: char, to: int, fill: exhaustive, inputs: {src: [1]}"))

    def test_a_case_too_large_for_a_tile_fails(self):
        [case] = self.run_cast("vertex: Cast1D, from: int, to: longlong, size: 98298", status=1)
        self.assertEqual(kinds(case), {"out-of-memory"})

    def test_an_exhaustive_dst_holds_every_result(self):
        [case] = self.run_cast("vertex: Cast1D, from: short, to: longlong, fill: exhaustive, "
                               "device: ipu1")
        self.assertEqual(self.tensor(case, "dst"),
                         struct.pack("<65536q", *range(32768), *range(-32768, 0)))

    def test_edges_hold_the_ties_and_end_negative(self):
        [case] = self.run_cast("vertex: Cast1D, from: float, to: half, fill: edges")
        values = [value for (value,) in struct.iter_unpack("<f", self.tensor(case, "src"))]
        self.assertLessEqual({65504, 65520, 2**-25, float("inf")}, set(values))
        self.assertEqual(values[-1], -1)

    def test_ipu21_rounds_quarters_to_integers(self):
        for device, result in [("ipu2", 1), ("ipu21", 2)]:
            self.run_cast(f"device: {device}, from: quarter, to: char, inputs: {{src: [1.75]}}, "
                          f"expect: {{dst: [{result}]}}")

    def test_overflow_traps_only_when_asked(self):
        overflow = "vertex: Cast1D, from: float, to: half, inputs: {src: [70000]}"
        self.run_cast(overflow + ", expect: {dst: [nan]}")
        [case] = self.run_cast(overflow + ", traps: true", status=1)
        self.assertEqual(kinds(case), {"fp-exception"})

    def test_only_an_open_result_gets_a_note(self):
        pair = "vertex: Cast1D, from: float, to: ushort"
        [ordinary] = self.run_cast(pair)
        [negative] = self.run_cast(pair + ", inputs: {src: [-1]}")
        self.assertFalse(ordinary.get("notes"))
        self.assertIn("choice of the model", str(negative["notes"]))

    def test_a_copy_of_the_kernel_keeps_the_golden_lines(self):
        self.write("spec/s.yaml", """
            tests:
              - {name: t, codelet: cast, vertex: Cast1D, from: half, matrix: {pad: [0, 2]}}
            """)
        self.tilecheck("regen")
        source = shutil.copy(ROOT / "codelets/cast/kernel.c", self.dir / "mine.c")
        replaced = ["run", "--set", f"source={source}", "--set", "entry=tc_cast_1d"]
        self.tilecheck(*replaced)

        source.write_text(source.read_text().replace("head = n_elems;\n", "head = 0;\n")
                          .replace("if (head > n_elems)", "if (head)"))
        found = set().union(*map(kinds, self.results(*replaced, status=1).values()))
        self.assertEqual(found, {"worker-race"})

    def test_a_wrong_simd_path_is_refused(self):
        command = "try cast --vertex Cast1D --from half --to float".split()
        self.tilecheck(*command, env={"TILECHECK_SIMD": "scalar"})
        done = self.tilecheck(*command, env={"TILECHECK_SIMD": "sse9"}, status=2)
        self.assertIn("TILECHECK_SIMD", done.stderr)
