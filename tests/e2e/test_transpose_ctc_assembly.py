"""The built-in assembly of block transpose and CTC: its results, its speed, and copies of it."""

import math
import random
import struct

from test_codelets import ARRAYS, CodeletTest
from workspace import ROOT, kinds

ASM = {"kernel": "asm"}
# Zeros, subnormals, the largest numbers, infinities, and both kinds of NaN with payloads.
SPECIAL_BITS = {
    "half": [0, 0x8000, 1, 0x83ff, 0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7c01, 0xfe55],
    "float": [0, 1 << 31, 1, 0x807fffff, 0x7f7fffff, 0xc77fe000, 0x7f800000, 0xff800000,
              0x7f800001, 0xffc12345]}


class AssemblyTest(CodeletTest):
    def assert_mutants(self, path, test, rows):
        """An unchanged copy passes. Each row is a change to it, keys, and the finding to expect."""
        tests = [{**test, "source": self.mutant(path, old, new), **keys}
                 for old, new, keys, _ in rows]
        copy = self.mutant(path)
        for case in self.run_tests(*[{**test, "source": copy} for test in tests]):
            self.assertEqual(case["cycles-from"], "simulator")
        for case, (old, _, _, kind) in zip(self.run_tests(*tests, status=1), rows):
            self.assertIn(kind, kinds(case), old)

    def assert_same_bits_as_c(self, tests, prefix):
        """Golden lines take computed NaNs as alike, so this compares the traced bytes."""
        outputs = []
        for kernel in ["c", "asm"]:
            self.run_tests(*[{**test, "kernel": kernel} for test in tests])
            outputs.append([self.tensor(i, prefix + name, "H")
                            for i in range(len(tests)) for name in ARRAYS[2:]])
        self.assertEqual(*outputs)


class TransposeTest(AssemblyTest):
    def test_random_shapes(self):
        rng, tests = random.Random(1), []
        for _ in range(40):
            type_, strip, width = rng.choice([("half", 16, 16), ("float", 8, 32)])
            block = strip // 4 * rng.randint(1, 3)
            n_rows, n_columns = strip * rng.randint(1, 3), block * rng.randint(1, 14)
            rows = [[rng.choice([rng.getrandbits(width), rng.choice(SPECIAL_BITS[type_])])
                     for _ in range(n_columns)] for _ in range(n_rows)]
            out = [rows[top + z][left + x] for left in range(0, n_columns, block)
                   for top in range(0, n_rows, strip) for x in range(block) for z in range(strip)]
            tests.append({**ASM, "codelet": "block-transpose", "type": type_, "block-size": block,
                          "shape": [n_rows, n_columns], "traps": True,
                          "inputs": {"in": {"bits": sum(rows, [])}},
                          "expect": {"out": {"bits": out}}})
        self.run_tests(*tests)

    def test_every_size_that_fits_with_c_fits_with_assembly(self):
        """These lie on both sides of the size from which the tensors may share an element."""
        self.run_tests(*[{**ASM, "codelet": "block-transpose", "type": type_, "block-size": block,
                          "shape": [n_rows, 7 * block], "device": device}
                         for type_, block in [("half", 8), ("float", 4)]
                         for device, n_rows in [("ipu2", 2560), ("ipu2", 2576), ("ipu2", 2768),
                                                ("ipu1", 864), ("ipu1", 880)]])

    def test_a_patch_takes_two_cycles_more_than_its_loads(self):
        shapes = [("float", 8, 20), ("float", 8, 40), ("half", 16, 40), ("half", 16, 80)]
        cycles = [case["cycles"] for case in self.run_tests(*[
            {**ASM, "codelet": "block-transpose", "type": type_, "block-size": width,
             "shape": [height, width]} for type_, height, width in shapes])]
        self.assertEqual([cycles[1] - cycles[0], cycles[3] - cycles[2]], [10 * 10 * 6, 10 * 18 * 6])

    def test_mutants(self):
        half = {"type": "half"}
        self.assert_mutants(
            "transpose/kernel.S", {"codelet": "block-transpose", "entry": "tc_block_transpose",
                                   "block-size": 8, "shape": [32, 56]}, [
                ("LOAD $row_c, sort4x32lo", "LOAD $row_c, sort4x32hi", {}, "mismatch"),
                ("$row_b, f16v4stacc $column, TSTACC_P0", "$row_b, fnop", half, "mismatch"),
                ("STORE NEXT_PATCH, fnop", "", {}, "output-unwritten"),
                ("min $blocks_left, $blocks_left, $scratch", "", half, "worker-race"),
                ("add $last_strip, $last_strip, -1", "", {}, "out-of-bounds-read"),
                ("$out+=, \\step", "$out+=, 1", {"entry": "tc_block_transpose_anywhere"}, "mismatch"),
            ])


class RankTest(AssemblyTest):
    def test_every_place_in_a_vector_and_every_claim_to_the_first_slot(self):
        rng, tests = random.Random(2), []
        for type_ in ["half", "float"]:
            for n in [*range(1, 20)] * 3:
                choices = [-1, -2.5, 0, -65504, -math.inf] + [math.nan] * (rng.random() < 0.5)
                totals = [rng.choice(choices) for _ in range(n)]
                first, last = sorted(rng.choice([(0, n), (rng.randint(0, n), rng.randint(0, n))]))
                slots = [0] * rng.randint(1, n + 1)
                for i in range(first, last):
                    rank = (sum(total >= totals[i] for total in totals[:i]) +
                            sum(total > totals[i] for total in totals[i + 1:]))
                    if rank < len(slots):
                        slots[rank] = i + 1
                tests.append({**ASM, "codelet": "ctc-rank", "type": type_, "first": first,
                              "last": last, "traps": not any(map(math.isnan, totals)),
                              "inputs": {"candidateParent": [*range(1, n + 1)],
                                         "candidateBeamProbTotal": [*map(str, totals)]},
                              "expect": {"rankedCandidateParent": slots}})
        self.run_tests(*tests)

    def test_ranks_beyond_what_a_half_can_count(self):
        n = 8400
        self.run_tests({**ASM, "codelet": "ctc-rank", "type": "half", "first": n - 2,
                        "beamwidth": n, "inputs": {"candidateBeamProbTotal": [-1] * n}})

    def test_special_values_keep_their_bits_and_do_not_trap(self):
        self.assert_same_bits_as_c([
            {"codelet": "ctc-rank", "type": type_, "beamwidth": len(bits), "traps": True,
             "inputs": {"candidateBeamProbBlank": {"bits": bits},
                        "candidateBeamProbNonBlank": {"bits": bits[::-1]}}}
            for type_, bits in SPECIAL_BITS.items()], "rankedCandidate")

    def test_mutants(self):
        nans = {"inputs": {"candidateBeamProbTotal": ["nan"] * 40}}
        self.assert_mutants(
            "ctc/rank.S", {"codelet": "ctc-rank", "entry": "tc_ctc_rank", "candidates": 40,
                           "beamwidth": 40}, [
                ("le, $all_ones", "lt, $all_ones", {}, "worker-race"),
                ("brnz $m1, 1f", "", {"complete": 1}, "mismatch"),
                ("$worker_id, ARRAYS", "$worker_id, ARRAYS - 1", {"last": 9}, "output-unwritten"),
                ("    sync TEXCH_SYNCZONE_LOCAL\n1:", "1:", {}, "bad-return"),
                ("max $index, $index, $scratch", "", nans, "worker-race"),
                ("min $count, $count, $rest", "nop", {"candidates": 41}, "out-of-bounds-read"),
                ("uput $FP_CLR, $lane", "fnop", {}, "uninitialised-read"),
                ("f16tof32 $lane, $lane", "", {"type": "half"}, "mismatch"),
            ])


class ReduceTest(AssemblyTest):
    def test_sums_are_rounded_in_index_order(self):
        rng, tests = random.Random(3), []
        for type_, code in [("half", "e"), ("float", "f")]:
            for n in range(1, 12):
                words = [rng.getrandbits(32) for _ in range(n)]
                values = [rng.randint(-2**23, 2**23) * 2.0**rng.randint(-30, -12) for _ in range(n)]
                total = values[0]
                for value in values[1:]:
                    total, = struct.unpack("f", struct.pack("f", total + value))
                bits = int.from_bytes(struct.pack("<" + code, total), "little")
                tests.append({**ASM, "codelet": "ctc-reduce", "type": type_, "traps": True,
                              "inputs": {"candidateAddend": words,
                                         "candidateBeamProbBlank": values},
                              "expect": {"reducedCandidateAddend": sum(words) % 2**32,
                                         "reducedCandidateBeamProbBlank": {"bits": [bits]}}})
        self.run_tests(*tests)

    def test_special_values(self):
        bits = SPECIAL_BITS["float"]
        self.assert_same_bits_as_c([
            {"codelet": "ctc-reduce", "type": type_,
             "inputs": {"candidateBeamProbBlank": {"bits": [value] + others}}}
            for type_ in ["half", "float"] for value in bits for others in [[], [0]]],
            "reducedCandidate")

    def test_mutants(self):
        self.assert_mutants(
            "ctc/reduce.S", {"codelet": "ctc-reduce", "entry": "tc_ctc_reduce", "candidates": 7,
                             "fill": "iota"}, [
                ("add $integer_sum", "or $integer_sum", {}, "mismatch"),
                ("f32add $sum", "f32max $sum", {}, "mismatch"),
                ("add $additions, $additions, -1", "", {}, "uninitialised-read"),
                ("sort4x16lo $sum, $neighbour, $sum", "", {"type": "half"}, "guard-overwritten"),
            ])


class TopKTest(AssemblyTest):
    def test_the_kernel_that_source_leaves_is_of_the_chosen_kind(self):
        top_k = {"codelet": "ctc-top-k", "candidates": 40, "beamwidth": 8, "partitions": 3}
        rank = {"source": self.mutant("ctc/rank.S"), "entry": "tc_ctc_rank"}
        reduce = {"source": self.mutant("ctc/reduce.S"), "entry": "tc_ctc_reduce"}
        cycles = [case["cycles"] for case in self.run_tests(
            {**top_k, **ASM}, {**top_k, **ASM, **rank}, {**top_k, **ASM, **reduce},
            {**top_k, **rank})]
        self.assertEqual(cycles[1:3], [cycles[0]] * 2)
        self.assertNotEqual(cycles[3], cycles[0])


class ShippedSuitesTest(AssemblyTest):
    def test_only_the_cpu_is_left_out(self):
        run = ["run", ROOT / "spec/transpose.yaml", ROOT / "spec/ctc.yaml",
               "--golden", ROOT / "golden"]
        in_c = self.results(*run, "--out", "c")
        in_assembly = self.results(*run, "--set", "kernel=asm", "--out", "asm")
        self.assertEqual(set(in_assembly), {id_ for id_ in in_c if "device=cpu" not in id_})
