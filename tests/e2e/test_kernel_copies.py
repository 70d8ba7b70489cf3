"""Copies of built-in kernels, in cases that run another kernel or none."""

from exchanges import RETURN, SYNC, messages
from test_codelets import CodeletTest
from workspace import kinds, notes

SLICE = {"codelet": "dynamic-slice", "type": "half", "shape": [7, 13], "tiles": 1}
UPDATE = {**SLICE, "codelet": "dynamic-update"}
MULTI = {"codelet": "multi-slice", "shape": [7, 13], "tiles": 1}
TALLEST = {"codelet": "block-transpose", "type": "half", "block-size": 4, "shape": [38400, 4]}
ANYWHERE = "tc_block_transpose_anywhere"


class CopyTest(CodeletTest):
    def copy(self, path, entry, *change):
        return {"source": self.mutant(path, *change), "entry": entry}

    def dynamic(self, entry):
        return self.copy("slicing/dynamic.S", f"tc_dynamic_{entry}")

    def test_a_case_that_would_not_run_it_is_named_with_the_reason(self):
        multi = self.copy("slicing/multi_kernel.c", "tc_multi_slice")
        for test, reason in [
                ({**SLICE, **self.dynamic("slice"), "sizes": [0]}, "its slice is empty"),
                ({**SLICE, **self.dynamic("update")}, "runs only the slice kernel, tc_dynamic_slice;"),
                ({**UPDATE, **self.dynamic("slice")},
                 "only if it has several 'dims'; the update kernel is tc_dynamic_update;"),
                ({**UPDATE, **self.dynamic("slice_quarter"), "type": "quarter"},
                 "the update kernel is tc_dynamic_update_quarter;"),
                ({**MULTI, **multi, "offset-count": 0}, "it has no offsets"),
                ({**MULTI, **multi, "shape": [7, 0]}, "its slices are empty"),
                ({"codelet": "ctc-top-k", "candidates": 8, "beamwidth": 2, "partitions": 2, "complete": 1,
                  **self.copy("ctc/reduce.S", "tc_ctc_reduce")}, "has nothing to reduce"),
                ({"codelet": "exchange", "rows": [{"tile": 0, "words": [SYNC, RETURN]}],
                  **self.copy("exchange/vertices.S", "lookup")}, "free-form rows run without a vertex")]:
            with self.subTest(reason):
                error = self.tilecheck("run", self.spec(test), status=2).stderr
                self.assertRegex(error, r"s\.yaml:\d+:\d+: error: the case s/t0 runs no kernel .* with -k")
                self.assertIn(reason, error)

    def test_an_update_of_several_dims_runs_the_slice_kernel(self):
        test = {**UPDATE, "dims": [0, 1], "sizes": [2, 3]}
        idle = self.copy("slicing/dynamic.S", "tc_dynamic_slice", "\\name:\n", "\\name: exitz $mzero\n")
        right, wrong = self.run_tests({**test, **self.dynamic("slice")}, {**test, **idle}, status=1)
        self.assertEqual(kinds(right), set())
        self.assertTrue(kinds(wrong))

    def test_the_name_of_another_kernel_gets_a_note(self):
        quarter = {**SLICE, "type": "quarter"}
        rows = [
            ({"codelet": "ctc-reduce", "candidates": 3, **self.copy("ctc/rank.S", "tc_ctc_rank")}, "tc_ctc_reduce"),
            ({"codelet": "ctc-rank", "candidates": 3, "beamwidth": 2,
              **self.copy("ctc/reduce.S", "tc_ctc_reduce")}, "tc_ctc_rank"),
            ({**quarter, **self.dynamic("slice")}, "tc_dynamic_slice_quarter"),
            ({**UPDATE, **self.dynamic("update_quarter")}, "tc_dynamic_update"),
            ({**MULTI, **self.dynamic("slice")}, "tc_multi_slice"),
            ({**SLICE, **self.copy("slicing/options.S", "tc_zero")}, "tc_dynamic_slice")]
        for case, (test, replaced) in zip(self.run_tests(*(test for test, _ in rows), status=1), rows):
            self.assertRegex(notes(case), f"'entry' is {test['entry']}, .* in the place of {replaced}; .* -k")

    def test_the_right_name_and_a_name_of_ones_own_get_none(self):
        quarter = {**SLICE, "type": "quarter"}
        cases = self.run_tests(
            {**quarter, **self.dynamic("slice_quarter")},
            {**quarter, **self.copy("slicing/dynamic_kernel.c", "tc_dynamic_slice")},
            {**SLICE, "codelet": "dynamic-slice-update", **self.dynamic("update")},
            {**MULTI, **self.copy("slicing/multi_kernel.c", "tc_multi_slice")},
            {**SLICE, **self.copy("slicing/dynamic.S", "mine", "KERNEL tc_dynamic_slice,", "KERNEL mine,")})
        self.assertNotIn("'entry'", " ".join(map(notes, cases)))

    def test_a_transpose_without_room_names_the_kernel_that_needs_less(self):
        apart = self.copy("transpose/kernel.S", "tc_block_transpose")
        tight, too_tall, anywhere, misnamed = self.run_tests(
            {**TALLEST, **apart}, {**TALLEST, **apart, "shape": [65520, 4]},
            {**TALLEST, **apart, "entry": ANYWHERE},
            {**TALLEST, "shape": [32, 4], **self.copy("transpose/kernel.S", ANYWHERE, "anywhere, 0", "anywhere, 1")},
            status=1)
        self.assertRegex(messages(tight, "out-of-memory"), f"different memory elements .* {ANYWHERE}.* -k")
        self.assertEqual([kinds(too_tall), kinds(anywhere), kinds(misnamed)],
                         [{"out-of-memory"}, set(), {"memory-clash"}])
        self.assertNotIn(ANYWHERE, messages(too_tall))
