"""A tile's bytes with vertex state and code, and `max-tile-total-bytes`."""

import json

from test_codelets import CodeletTest
from workspace import kinds

# Five instructions, and two words of constants.
KERNEL = """
    .section .rodata.answers
    .align 4
    answers: .int 42, 43
    .section .text.answer
    .globl answer
    answer:
        ld32 $m0, $mvertex_base, $mzero, 0
        setzi $m1, answers
        ld32 $m1, $m1, $mzero, 0
        st32 $m1, $m0, $mzero, 0
        exitz $mzero
    """
ANSWER = {"codelet": "custom", "source": "answer.S", "entry": "answer", "fields": [
    {"name": "y", "role": "out", "type": "int", "shape": 1},
    {"name": "x", "role": "in", "type": "half", "shape": 9},
    {"name": "n", "type": "uint", "value": 3}]}
SLICE = {"codelet": "dynamic-slice", "shape": [8, 100], "tiles": 4}


class TileTotalTest(CodeletTest):
    def setUp(self):
        super().setUp()
        self.write("answer.S", KERNEL)

    def test_the_three_are_reported_apart_and_the_bound_is_exact(self):
        fits, over, data_alone = self.run_tests(
            *[{**ANSWER, "expect": {"y": [42], key: most}} for key, most in [
                ("max-tile-total-bytes", 62), ("max-tile-total-bytes", 61), ("max-tile-bytes", 22)]],
            status=1)
        self.assertEqual([kinds(fits), kinds(data_alone)], [set(), set()])
        self.assertEqual(fits["tile-total-bytes"],
                         {"tile": 0, "data": 4 + 18, "state": 12, "code": 5 * 4 + 8, "total": 62})
        parts = "tile 0 has 22 bytes of data, 12 of vertex state and 28 of code"
        self.assertEqual(over["findings"], [{
            "kind": "limit-exceeded", "count": 1, "tile": 0, "expected": "61", "actual": "62",
            "message": "62 bytes in all on the fullest tile, above the 'max-tile-total-bytes' "
                       f"of 61; {parts}"}])
        for options in [[], ["--profile"]]:
            self.assertIn(f"62 bytes ({parts})",
                          self.tilecheck("show", self.run_dir, "s/t0", *options).stdout)
        self.tilecheck("report", self.run_dir, "--json", "again.jsonl", status=None)
        again = json.loads((self.dir / "again.jsonl").read_text().splitlines()[0])
        self.assertEqual(again["tile-total-bytes"], fits["tile-total-bytes"])

    def test_every_vertex_has_state_and_each_kernel_counts_once(self):
        test = {"kernel": "asm", "tiles": 4, "shape": [4, 4, 8], "offsets": [0]}
        two_dims = {**test, "dims": [0, 1], "offsets": [0, 0], "remap-out-of-bound-indices": True}
        sliced, updated, twice, both = [case["tile-total-bytes"] for case in self.run_tests(
            {**test, "codelet": "dynamic-slice"}, {**test, "codelet": "dynamic-update"},
            {**two_dims, "codelet": "dynamic-slice"}, {**test, "codelet": "dynamic-slice-update"})]
        self.assertEqual([it["state"] for it in (sliced, twice, both)], [32, 64, 64])
        self.assertEqual(twice["code"], sliced["code"])
        self.assertEqual(both["code"], sliced["code"] + updated["code"])

    def test_a_lookup_has_one_vertex_on_a_tile_however_often_it_runs(self):
        # The receiver has 3 words of result, a row and a table of ids. Its state is four pointers,
        # the selector and 8 spare bytes, and its code is 32 instructions.
        data, state, code = 3 * 4 + 9 * 4 + 1472 * 2, 4 * 4 + 4 + 8, 32 * 4
        total = data + state + code
        lookup = {"codelet": "exchange", "expect": {"max-tile-total-bytes": total}}
        built_in = {**lookup, "kernel": "asm"}
        *fit, over = self.run_tests(
            {**built_in, "iterations": 1}, {**built_in, "iterations": 100},
            {**lookup, "source": self.mutant("exchange/vertices.S"), "entry": "lookup"},
            {**built_in, "expect": {"max-tile-total-bytes": total - 1}}, status=1)
        for case in fit:
            self.assertEqual(kinds(case), set())
            self.assertEqual(case["tile-total-bytes"],
                             {"tile": 1286, "data": data, "state": state, "code": code, "total": total})
        self.assertEqual(kinds(over), {"limit-exceeded"})
        self.assert_refused(lookup, [({}, "add 'kernel: asm'")])

    def test_the_fullest_tile_is_named(self):
        # One tile slices 3 columns. Tile 0 has the offset, and another has just the update.
        test = {"codelet": "dynamic-update", "kernel": "asm", "shape": [50, 3], "tiles": 64,
                "min-grain-size": 3, "expect": {"max-tile-total-bytes": 0}}
        case, = self.run_tests(test, status=1)
        shown = self.tilecheck("show", self.run_dir, "s/t0").stdout
        total = case["tile-total-bytes"]
        self.assertNotEqual(total["tile"], 0)
        self.assertRegex(shown, rf"\n  base: .*\n    tile {total['tile']} at")
        self.assertEqual((total["data"], total["state"]), ((50 + 1) * 3 * 4 + 4, 32))
        self.assertEqual(case["findings"][0]["tile"], total["tile"])

    def test_try_prints_them(self):
        shown = self.tilecheck("try", "dynamic-slice", "--shape", "[8,100]", "--tiles", 4,
                               "--kernel", "asm", "--memory").stdout
        self.assertRegex(shown, r"tile 0 has 904 bytes of data, 32 of vertex state and \d+ of code")

    def test_a_kernel_that_the_host_runs_has_no_total(self):
        case, = self.run_tests(SLICE)
        self.assertNotIn("tile-total-bytes", case)
        self.assertNotIn("state and code", self.tilecheck("show", self.run_dir, "s/t0").stdout)

    def test_the_bound_is_refused_with_such_a_kernel(self):
        in_c = self.mutant("slicing/dynamic_kernel.c")
        self.assert_refused({**SLICE, "expect": {"max-tile-total-bytes": 9999}}, [
            ({}, "the host runs it; add 'kernel: asm', or use 'max-tile-bytes'"),
            ({"sizes": [0]}, "add 'kernel: asm'"),
            ({"matrix": {"kernel": ["asm", "c"]}}, "add 'kernel: asm'"),
            ({"codelet": "multi-slice"}, "there is none in assembly, so use 'max-tile-bytes'"),
            ({"source": in_c, "entry": "tc_dynamic_slice"}, "write the kernel in assembly"),
            ({"codelet": "dynamic-slice-update", "source": "answer.S", "entry": "answer"},
             "'DynamicUpdateSlice' does not have, as the host runs it; add 'kernel: asm'"),
        ])

    def test_the_error_points_at_the_key_even_under_defaults(self):
        self.write("d.yaml", """
            defaults:
              expect: {max-tile-total-bytes: 9999}
            tests:
              - {name: t, codelet: dynamic-slice, shape: [8, 100]}
            """)
        self.assertIn("d.yaml:2:12: error: 'max-tile-total-bytes'",
                      self.tilecheck("run", "d.yaml", "--no-golden", status=2).stderr)
        self.tilecheck("run", "d.yaml", "--no-golden", "--set", "kernel=asm")

    def test_the_bound_does_not_stop_a_comparison_with_the_estimate(self):
        self.tilecheck("try", "dynamic-slice", "--shape", "[8,100]", "--tiles", 4, "--expect",
                       "{max-tile-total-bytes: 9999}", "--compare-estimate")
