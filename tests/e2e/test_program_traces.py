"""A program's tensors step by step, in `show` and `diff`; its page; and its export."""

import json
import struct

from programs import ProgramTest, compute, copy, tensor, vertex


class TraceTest(ProgramTest):
    def chain(self, out, *flags, n=8, factor=2, spread="tile: 0", extra=()):
        """Step 1 alone depends on the factor, and step 3 may hide that again."""
        self.program([tensor("x", "in", n), tensor("s", "scratch", n), tensor("t", "scratch", n, spread),
                      tensor("y", "out", n)],
                     [copy("x", "t"), compute(vertex("twice", "x[-3:]", "s[-3:]", 3)), copy("s[-3:]", "t[-3:]"),
                      *extra, copy("x", "y")], factor=factor)
        self.tilecheck("run", "--no-golden", "--out", out, *flags)

    def raw(self, name, *flags, status=0):
        done = self.tilecheck("show", "a", "p/t", "--tensor", name, "--raw", *flags, text=False, status=status)
        return [value for value, in struct.iter_unpack("<f", done.stdout)] if status == 0 else done.stderr.decode()

    def changes(self, *flags, status=1):
        self.tilecheck("diff", "a", "b", "--json", "diff.jsonl", *flags, status=status)
        changes = json.loads((self.dir / "diff.jsonl").read_text())["changes"]
        return [it for it in changes if it["kind"] == "steps"]

    def test_show_prints_a_tensor_after_a_step(self):
        self.chain("a", spread="tiles: 1..3")
        self.assertEqual(self.raw("t", "--step", 0), list(range(8)))
        self.assertEqual(self.raw("t", "--step", 1), list(range(8)))
        self.assertEqual(self.raw("t", "--step", 2), [0, 1, 2, 3, 4, 10, 12, 14])
        self.assertEqual(self.raw("t"), self.raw("t", "--step", 3))
        self.assertEqual(self.raw("x", "--step", 1), list(range(8)))
        shown = self.tilecheck("show", "a", "p/t", "--tensor", "s", "--step", 1).stdout
        self.assertRegex(shown, r"^After step 1 \(twice\):\n(.*\n){5}  s\[4\] = .* unwritten\n  s\[5\] = 10 \(0x41200000\)\n")
        self.assertEqual(self.tilecheck("show", "a", "p/t", "--tensor", "y", "--step", 2).stdout.count("unwritten"), 8)
        self.tilecheck("show", "a", "p/t", "--tensor", "t", "--step", 2, "--npy", "t.npy")
        self.assertEqual(self.numpy("print(np.load('t.npy').tolist())"), [0, 1, 2, 3, 4, 10, 12, 14])
        self.assertIn("the steps 0 to 3", self.raw("t", "--step", 4, status=2))
        self.assertIn("--step needs --tensor", self.tilecheck("show", "a", "p/t", "--step", 1, status=2).stderr)

    def test_other_codelets_keep_only_their_last_step(self):
        self.tilecheck("try", "dynamic-slice-update", "--type", "float", "--shape", "[4, 4]", "--dims", "0",
                       "--sizes", "1", "--offsets", "1", "--out", "a")
        done = self.tilecheck("show", "a", "try", "--tensor", "base", "--step", 0, status=2)
        self.assertIn("only a `program`", done.stderr)

    def test_diff_names_the_first_step_even_in_scratch(self):
        self.chain("a", n=3000)
        self.chain("b", n=3000, factor=3, spread="tiles: 0..6")
        self.assertEqual([(it["tensor"], it["step"], it["index"], it["count"], it["tile"]) for it in self.changes()],
                         [("s", 1, 2997, 3, 0), ("t", 2, 2997, 3, 6)])
        self.assertIn("steps: first after step 1 (twice), tile 0, worker 0: s[2997]: 5994 (0x45bb5000) -> 8991",
                      self.tilecheck("diff", "a", "b", status=1).stdout)

    def test_a_difference_in_scratch_alone_can_be_ignored(self):
        self.chain("a")
        self.chain("b", factor=3)
        self.assertEqual(len(self.changes()), 2)
        self.tilecheck("diff", "a", "b", "--ignore", "steps")

    def test_an_added_step_that_changes_nothing_is_no_difference_in_values(self):
        self.chain("a")
        self.chain("b", extra=[copy("x[:2]", "t[:2]")])
        self.assertEqual(self.changes(), [])

    def test_a_large_tensor_keeps_hashes_unless_the_trace_is_full(self):
        self.program([tensor("x", "in", 8), tensor("s", "scratch", 70000), tensor("y", "out", 1)],
                     [compute(vertex("twice", "x", "s[69000:]", 8)), copy("x[0]", "y")], keys=["matrix: {seed: [1]}"])
        self.tilecheck("run", "--no-golden", "--out", "a")
        self.tilecheck("run", "--no-golden", "--out", "b", "--set", "defines={FACTOR: 3}", "--trace-level", "full")
        self.assertRegex(self.changes()[0]["message"], r"first after step 0 .* within s\[68608..69631\]")
        self.assertIn("--trace-level full", self.raw("s", "--step", 0, status=2))
        self.assertIn("s[69001] = 3 ", self.tilecheck("show", "b", "p/t", "--tensor", "s").stdout)

    def test_many_steps_keep_values_only_within_a_budget(self):
        flip = f"{{repeat: {{times: 20, steps: [{copy('x', 's')}, {copy('x[::-1]', 's')}]}}}}"
        self.program([tensor("x", "in", 32768), tensor("s", "scratch", 32768), tensor("y", "out", 1)],
                     [flip, copy("x[0]", "y")])
        self.tilecheck("run", "--no-golden", "--out", "a")
        self.assertEqual(self.raw("s", "--step", 31)[0], 32767)
        self.assertIn("does not keep all of 's'", self.raw("s", "--step", 32, status=2))

    def test_a_stray_store_shows_in_the_tensor_that_it_hit(self):
        self.program([tensor("x", "in", 8), tensor("y", "out", 2048)],
                     [compute(vertex("twice", "x", "y[1020:1024]", 8))])
        self.tilecheck("run", "--no-golden", "--out", "a", status=1)
        self.assertEqual(self.raw("y", "--step", 0)[1027], 14)

    def test_a_late_vertex_of_a_long_program_keeps_its_instructions_if_it_has_a_finding(self):
        def negate(n):
            return compute(vertex("negate", "x", "y", n, "source: k.S,"))
        self.program([tensor("x", "in", 16), tensor("y", "out", 16)],
                     [f"{{repeat: {{times: 5000, steps: [{negate(16)}]}}}}", negate(17), negate(16)])
        self.tilecheck("run", "--no-golden", "--out", "a", status=1)
        shown = self.tilecheck("show", "a", "p/t", "--instructions").stdout
        self.assertEqual([line for line in shown.splitlines() if line.startswith("step ")],
                         ["step 5000 (negate), tile 0, worker 0: negate, the last 64 of 74 instructions"])

    def test_reports_and_pages(self):
        self.sum(n=5)
        self.tilecheck("run", "--no-golden", "--out", "a", "--html", "a.html", "--junit", "a.xml", status=1)
        self.assertIn("vertex sum (i=0), on tile 0", (self.dir / "a.html").read_text())
        self.sum()
        self.tilecheck("run", "--no-golden", "--out", "b")
        self.tilecheck("diff", "a", "b", "--html", "d.html", status=1)
        self.assertIn("first after step 0 (sum)", (self.dir / "d.html").read_text())

    def test_export_needs_no_python_and_results_are_judged(self):
        self.sum()
        self.tilecheck("run", "--no-golden", "--out", "a")
        self.tilecheck("export", "a", "out", env={"PYTHON": "/absent"})
        (piece,) = json.loads((self.dir / "out/manifest.json").read_text())["cases"][0]["pieces"]
        self.assertEqual([(len(it["vertices"]), len(it["copies"])) for it in piece["steps"]], [(4, 0), (0, 4), (1, 0)])
        for total, status in (120, 0), (121, 1):
            for it in piece["tensors"]:
                data = bytearray((self.dir / "out" / it["initial"]).read_bytes())
                if it["name"] == "total":
                    struct.pack_into("<f", data, it["blocks"][0]["offset"], total)
                (self.dir / "out" / it["final"]).write_bytes(data)
            self.case("--results", "out", status=status)
