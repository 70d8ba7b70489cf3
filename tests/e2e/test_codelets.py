"""Block transpose, CTC and slicing, against answers worked out here in Python."""

import itertools
import json
import math
import random
import re
import struct
from pathlib import Path

from workspace import ROOT, WorkspaceTest, kinds, notes

ARRAYS = ["Parent", "Addend", "BeamProbNonBlank", "BeamProbBlank", "BeamProbTotal"]


class CodeletTest(WorkspaceTest):
    def spec(self, *tests):
        named = [{"name": f"t{i}", **test} for i, test in enumerate(tests)]
        return self.write("s.yaml", json.dumps({"tests": named}, indent=1))

    def run_tests(self, *tests, status=0):
        """Returns the cases in the order of the tests, which have no matrix."""
        self.runs = getattr(self, "runs", 0) + 1
        self.run_dir = f"run{self.runs}"
        cases = self.results("run", self.spec(*tests), "--no-golden", "--out", self.run_dir,
                             status=status)
        return [cases[f"s/t{i}"] for i in range(len(tests))]

    def tensor(self, test, name, code):
        raw = self.tilecheck("show", self.run_dir, f"s/t{test}", "--tensor", name, "--raw",
                             text=False).stdout
        return [value for value, in struct.iter_unpack("<" + code, raw)]

    def assert_refused(self, common, rows):
        for keys, message in rows:
            with self.subTest(keys):
                error = self.tilecheck("run", self.spec({**common, **keys}), status=2).stderr
                self.assertRegex(error, r"s\.yaml:\d+:\d+")
                self.assertIn(message, error)

    def mutant(self, path, old="", new=""):
        """Copies a built-in kernel into the workspace, with one change."""
        source = (ROOT / "codelets" / path).read_text()
        self.assertIn(old, source)
        name = f"mutant{len(list(self.dir.glob('mutant*')))}{Path(path).suffix}"
        self.write(name, source.replace(old, new, 1).encode())
        return name


class TransposeTest(CodeletTest):
    def test_layout_and_cycles(self):
        transpose = {"codelet": "block-transpose", "fill": "iota"}
        cases = self.run_tests(
            {**transpose, "block-size": 4, "shape": [16, 8]},
            {**transpose, "block-size": 4, "shape": [8, 4]},
            {**transpose, "data-type": "half", "block-size": 16, "z-size": 32, "x-y-size": 64},
            {**transpose, "block-size": 4, "shape": [8, 8], "device": "cpu"})
        out = self.tensor(0, "out", "f")
        self.assertEqual((out[:10], out[32], out[64]), ([*range(0, 64, 8), 1, 9], 64, 4))
        self.assertEqual([case["cycles"] for case in cases[1:]], [402, 1380, 112])

    def test_shape_comes_from_the_data(self):
        self.run_tests({"codelet": "block-transpose", "block-size": 2,
                        "inputs": {"in": [[z, -z - 1] for z in range(8)]},
                        "expect": {"out": [*range(8), *range(-1, -9, -1)]}})

    def test_rules_are_stated(self):
        self.assert_refused({"codelet": "block-transpose", "block-size": 2, "shape": [16, 4]}, [
            ({"block-size": 0}, "positive multiple of 2"),
            ({"type": "half"}, "positive multiple of 4"),
            ({"shape": [12, 4]}, "positive multiple of 8"),
            ({"shape": [8, 5]}, "multiple of 2, the 'block-size'"),
            ({"shape": [8, 1024]}, "at most 1022"),
            ({"shape": [65536, 2]}, "at most 65535"),
            ({"shape": [8]}, "[Z, XY]"),
            ({"z-size": 16}, "not both"),
        ])

    def test_a_faulty_split_shows_only_past_six_blocks(self):
        source = self.mutant("transpose/kernel.c", "first + v->maxXOrYBlocksPerWorker", "first + 1")
        test = {"codelet": "block-transpose", "block-size": 4, "source": source,
                "entry": "tc_block_transpose"}
        six, seven = self.run_tests({**test, "shape": [8, 24]}, {**test, "shape": [8, 28]}, status=1)
        self.assertEqual((kinds(six), kinds(seven)), (set(), {"output-unwritten"}))


class CtcTest(CodeletTest):
    def test_top_k_is_a_stable_sort_for_any_partitions(self):
        rng = random.Random(1)
        totals = [rng.choice([-0.5, -1.25, -3, -65504]) for _ in range(23)]
        best = sorted(range(23), key=lambda i: -totals[i])[:11]
        self.run_tests(*[
            {"codelet": "ctc-top-k", "type": type_, "partitions": partitions, "tiles": 5,
             "inputs": {"candidateParent": list(range(23)), "candidateBeamProbTotal": totals},
             "expect": {"reducedCandidateParent": best,
                        "reducedCandidateBeamProbTotal": [totals[i] for i in best]}}
            for type_ in ["half", "float"] for partitions in range(1, 26)])

    def test_generated_candidates_are_a_beam_searchs(self):
        self.run_tests({"codelet": "ctc-rank", "candidates": 500, "beamwidth": 5})
        _, addends, non_blank, blank, totals = [
            self.tensor(0, "candidate" + name, code) for name, code in zip(ARRAYS, "IIfff")]
        self.assertLessEqual({0xffffffff, 0xfffffffe, 1, 24}, set(addends))
        possible = [total for total in totals if total > -65000]
        self.assertTrue(0 < len(set(possible)) < len(possible) / 2 < 250)
        for addend, a, b, total in zip(addends, non_blank, blank, totals):
            log_sum = max(a, b) + math.log1p(math.exp(-abs(a - b)))
            self.assertLess(total, 0)
            self.assertTrue(math.isclose(total, -65504 if addend == 0xfffffffe else log_sum,
                                         rel_tol=1e-6))

    def test_cycles(self):
        cases = self.run_tests({"codelet": "ctc-rank", "candidates": 125, "beamwidth": 5},
                               {"codelet": "ctc-reduce", "candidates": 5})
        self.assertEqual([case["cycles"] for case in cases], [27209, 162])
        self.assertEqual([notes(case) for case in cases], ["", ""])

    def test_open_choices_get_notes(self):
        unwritten = {"rankedCandidateParent": [None, None]}
        nan = {"candidateParent": [1, 2, 3], "candidateBeamProbTotal": ["nan", -1, -2]}
        rows = [
            ({"codelet": "ctc-rank", "candidates": 3, "complete": 7, "expect": unwritten}, "complete"),
            ({"codelet": "ctc-rank", "candidates": 3, "inputs": {"complete": 1},
              "expect": unwritten}, "complete"),
            ({"codelet": "ctc-top-k", "candidates": 9, "beamwidth": 2, "complete": 1}, "complete"),
            ({"codelet": "ctc-rank", "inputs": nan,
              "expect": {"rankedCandidateParent": [2, 3]}}, "NaN collision"),
            ({"codelet": "ctc-top-k", "inputs": nan, "beamwidth": 2, "partitions": 3}, "NaN collision"),
            ({"codelet": "ctc-rank", "candidates": 2, "beamwidth": 3}, "probability one"),
            ({"codelet": "ctc-reduce", "inputs": {"candidateParent": [0xffffffff, 3]},
              "expect": {"reducedCandidateParent": 2}}, "bitwise OR"),
            ({"codelet": "ctc-top-k", "inputs": {"candidateBeamProbTotal": [-1, "-0.0"]},
              "partitions": 2, "expect": {"reducedCandidateBeamProbTotal": {"bits": [0]}}}, "bitwise OR"),
            ({"codelet": "ctc-reduce", "type": "half", "inputs": {"candidateBeamProbBlank": [-65530]},
              "expect": {"reducedCandidateBeamProbBlank": "nan"}}, "range of half"),
        ]
        for case, (_, note) in zip(self.run_tests(*[test for test, _ in rows]), rows):
            self.assertIn(note, notes(case), case["id"])

    def test_rules_are_stated(self):
        self.assert_refused({"codelet": "ctc-rank", "candidates": 5, "beamwidth": 2}, [
            ({"first": 3, "last": 2}, "first <= last <= candidates"),
            ({"last": 6}, "first <= last <= candidates"),
            ({"beamwidth": 0}, "beamwidth"),
            ({"candidates": 0}, "candidates"),
            ({"complete": 1, "inputs": {"complete": 0}}, "keep one"),
            ({"codelet": "ctc-top-k", "beamwidth": 6}, "at most 'candidates'"),
            ({"codelet": "ctc-top-k", "partitions": 60000, "beamwidth": 5}, "at most 131072"),
        ])

    def test_source_replaces_the_kernel_that_entry_names(self):
        top_k = {"codelet": "ctc-top-k", "candidates": 125, "beamwidth": 20, "partitions": 4}
        unstable = self.mutant("ctc/rank_kernel.c", ">= own", "> own")
        short = self.mutant("ctc/reduce_kernel.c", "i < n; i++", "i + 1 < n; i++")
        right = self.mutant("ctc/reduce_kernel.c")
        cases = self.run_tests({**top_k, "source": unstable, "entry": "tc_ctc_rank"},
                               {**top_k, "source": short, "entry": "tc_ctc_reduce", "fill": "iota"},
                               {**top_k, "source": right, "entry": "tc_ctc_reduce"}, status=1)
        self.assertEqual(list(map(kinds, cases)), [{"mismatch"}, {"mismatch"}, set()])


def box_indices(shape, window):
    """The flat indices of a box that wraps round; `window` maps a dimension to (offset, size)."""
    spans = [[(window[d][0] + k) % n for k in range(window[d][1])] if d in window else range(n)
             for d, n in enumerate(shape)]
    return [sum(i * math.prod(shape[d + 1:]) for d, i in enumerate(point))
            for point in itertools.product(*spans)]


class SlicingTest(CodeletTest):
    def random_base(self, rng):
        shape = [rng.randint(1, 5) for _ in range(rng.randint(1, 4))]
        base = [rng.randrange(100) for _ in range(math.prod(shape))]
        return shape, base, {
            "type": rng.choice(["char", "half", "uint", "longlong"]), "shape": shape,
            "device": rng.choice(["ipu2", "ipu2", "ipu1", "cpu"]), "tiles": rng.choice([1, 3, 64]),
            "mapping": rng.choice(["sliceable", "linear"]), "min-grain-size": rng.choice([0, 3]),
            "remap-out-of-bound-indices": rng.random() < 0.3, "padding-index-used": rng.random() < 0.3}

    def move(self, test, base, window, update, sliced, updated):
        """Models one slice and update, adding to `sliced` and changing `updated`."""
        shape = test["shape"]
        if test["remap-out-of-bound-indices"]:
            window = {d: (o if o < shape[d] else 0, size) for d, (o, size) in window.items()}
        indices = box_indices(shape, window)
        values = [test_value % 100 for test_value in range(len(update), len(update) + len(indices))]
        update += values
        if any(offset >= shape[d] for d, (offset, _) in window.items()):
            sliced += [0 if test["padding-index-used"] else None] * len(indices)
            return
        sliced += [base[i] for i in indices]
        for i, value in zip(indices, values):
            updated[i] = value

    def test_random_dynamic_slices_and_updates(self):
        rng, tests = random.Random(2), []
        for _ in range(150):
            shape, base, test = self.random_base(rng)
            dims = rng.sample(range(len(shape)), rng.randint(0, len(shape)))
            window = {d: (rng.randint(0, shape[d]), rng.randint(rng.random() < 0.9, shape[d]))
                      for d in dims}
            update, sliced, updated = [], [], list(base)
            self.move(test, base, window, update, sliced, updated)
            test.update(dims=dims, offsets=[window[d][0] for d in dims],
                        sizes=[window[d][1] for d in dims])
            tests += [
                {**test, "codelet": "dynamic-slice-update", "inputs": {"base": base, "update": update},
                 "expect": {"slice": sliced, "base": updated}},
                {**test, "codelet": "dynamic-update", "inputs": {"base": base, "slice": update},
                 "expect": {"base": updated}}]
        self.run_tests(*tests)

    def test_random_multi_slices_and_updates(self):
        rng, tests = random.Random(3), []
        for _ in range(100):
            shape, base, test = self.random_base(rng)
            dim = rng.randrange(len(shape))
            offsets = [rng.randint(0, shape[dim]) for _ in range(rng.choice([0, 1, 3, 8, 26]))]
            update, sliced, updated = [], [], list(base)
            for offset in offsets:
                self.move(test, base, {dim: (offset, 1)}, update, sliced, updated)
            test.update({"dim": dim, "offsets": offsets,
                         "constant-offsets": None not in sliced and rng.random() < 0.5})
            tests += [
                {**test, "codelet": "multi-slice", "inputs": {"base": base}, "expect": {"slices": sliced}},
                {**test, "codelet": "multi-update", "inputs": {"base": base, "slices": update},
                 "expect": {"base": updated}}]
        self.run_tests(*tests)

    def test_multi_update_add_rounds_as_upstream_does(self):
        def add(type_, base, slices, offsets, result, **keys):
            return {"codelet": "multi-update-add", "type": type_, "shape": [len(base), 1],
                    "offsets": offsets, "inputs": {"base": base, "slices": slices},
                    "expect": {"base": result}, **keys}

        constant = {"constant-offsets": True}
        self.run_tests(
            add("int", [10, 11, 12], [1, 2, 3, 4], [2, 0, 2, 9], [6, 11, 4], scale=-2),
            add("uint", [0xffffffff], [1, 1], [0, 0], [5], scale=3, **constant),
            add("half", [2048], [1, 1], [0, 0], [2048]),
            add("half", [2048], [1, 1], [0, 0], [2050], **constant),
            add("half", [2048], [1], [0], [2048], scale=1 + 2**-12, **{"scale-type": "float"}),
            add("half", [65504], [32], [0], ["nan"]),
            add("half", [65504], [32], [0], [65504], nanoo=False),
            # Fused, this would leave 2^-24.
            add("float", [-1 - 2**-11], [1 + 2**-12], [0], [0], scale=1 + 2**-12),
            add("float", [1, 2], [4, 8], [5, 0], [13, 2], remapOutOfBoundIndices=True, **constant),
            add("float", [1, 2], [4, 8], [5, 0], [9, 2], paddingIndexUsed=True, **constant))

    def test_validation_aborts_on_a_bad_offset_only(self):
        test = {"codelet": "multi-slice", "shape": [4, 3], "validate-indices": True}
        cases = self.run_tests(
            {**test, "offsets": [0, 3]}, {**test, "offsets": [0, 4]},
            {**test, "offsets": [0, 4], "padding-index-used": True},
            {**test, "inputs": {"offsets": [[0], [9]]}, "remap-out-of-bound-indices": True}, status=1)
        self.assertEqual(list(map(kinds, cases)), [set(), {"crash"}, set(), set()])

    def test_a_linear_mapping_breaks_both_tight_limits(self):
        test = {"codelet": "dynamic-slice-update", "type": "half", "tiles": 16, "dims": [2],
                "shape": [5, 32, 64], "expect": {"max-regions": 16, "max-tile-bytes": 67 * 10 * 2 + 64}}
        sliceable, linear = self.run_tests(test, {**test, "mapping": "linear"}, status=1)
        self.assertEqual(kinds(sliceable), set())
        self.assertEqual([finding["kind"] for finding in linear["findings"]], ["limit-exceeded"] * 2)

    def test_the_profile_gives_cycles_by_step_and_memory_by_tile(self):
        (case,) = self.results("try", "dynamic-slice", "--type", "float", "--tiles", 4,
                               "--shape", "[8,100]", "--offsets", 2, "--out", "r").values()
        profile = self.tilecheck("show", "r", case["id"], "--profile").stdout
        steps = re.findall(r"^ +\d+  (\w+) +(\d+) +[\d.]+%", profile, re.M)
        self.assertEqual([kind for kind, _ in steps], ["sync", "exchange", "compute"])
        self.assertEqual(sum(int(cycles) for _, cycles in steps), case["cycles"])
        # A tile has 25 columns of floats: 8 rows of the base, 1 of the slice, and the offset.
        tile_bytes = 25 * 4 * (8 + 1) + 4
        self.assertIn(f"Memory: {4 * tile_bytes} bytes on 4 tiles", profile)
        self.assertRegex(profile, rf"\n +0 +{tile_bytes}  base 800, offsets 4, slice 100\n")
        self.assertIn("1.00 times the mean", profile)

    def test_workers_that_share_a_word_race(self):
        source = self.mutant("slicing/multi_kernel.c", "row / v->maxElementsPerWorker", "row % 6")
        case, = self.run_tests({"codelet": "multi-update", "type": "half", "shape": [4, 1],
                                "offsets": [0, 1], "source": source, "entry": "tc_multi_update"},
                               status=1)
        self.assertEqual(kinds(case), {"worker-race"})

    def test_rules_are_stated(self):
        self.assert_refused({"codelet": "dynamic-slice", "shape": [4, 3]}, [
            ({"dims": [2]}, "out of range"),
            ({"dims": [1, 1]}, "repeated"),
            ({"dims": [0], "sizes": [1, 1]}, "one size for each"),
            ({"sizes": [5]}, "at most that extent, 4"),
            ({"offsets": [0, 0]}, "one offset for each"),
            ({"shape": [1 << 30] * 3}, "too large for any device"),
            ({"type": "quarter", "device": "ipu1"}, "no quarter"),
            ({"codelet": "multi-slice", "offsets": [4], "constant-offsets": True}, "below the extent"),
            ({"codelet": "multi-update-add", "shape": [4]}, "needs rank 2"),
            ({"codelet": "multi-update-add", "scale-type": "half"}, "takes no half scale"),
            ({"codelet": "multi-update-add", "type": "int", "scale": 0.5}, "cannot hold"),
        ])


class AllFamiliesTest(CodeletTest):
    def test_what_no_device_holds_is_out_of_memory(self):
        cases = self.run_tests(
            {"codelet": "block-transpose", "block-size": 2, "shape": [65528, 1022]},
            {"codelet": "ctc-rank", "candidates": 0xffffffff, "beamwidth": 0xffffffff},
            {"codelet": "ctc-reduce", "candidates": 0xffffffff},
            {"codelet": "ctc-top-k", "candidates": 0xffffffff, "beamwidth": 2},
            {"codelet": "dynamic-slice-update", "shape": [10000] * 3, "dims": [2], "sizes": [9999]},
            {"codelet": "dynamic-slice", "shape": [10000] * 3, "dims": [2], "mapping": "linear"},
            {"codelet": "multi-update-add", "shape": [0xffffffff, 200], "offset-count": 200000},
            status=1)
        self.assertEqual(list(map(kinds, cases)), [{"out-of-memory"}] * len(cases))

    def test_the_manual_shows_the_kernels_structs(self):
        def structs(text):
            text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
            found = re.findall(r"^struct (\w+) \{(.*?)^\};", text, flags=re.S | re.M)
            return {name: re.findall(r"(\w+)[,;]", body) for name, body in found}

        sources = "".join(path.read_text() for path in ROOT.glob("codelets/*/*kernel.c"))
        shown = structs((ROOT / "docs" / "codelets.md").read_text())
        self.assertEqual(len(shown), 6)
        self.assertEqual(shown, {name: structs(sources)[name] for name in shown})
