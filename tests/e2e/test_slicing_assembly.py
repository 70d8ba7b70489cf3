"""The slicing kernels in assembly, copies of them with faults, and who is blamed on many tiles."""

import itertools
import re

from test_codelets import CodeletTest
from workspace import ROOT, kinds

DYNAMIC = (ROOT / "codelets" / "slicing" / "dynamic.S").read_text()
BOTH = {"codelet": "dynamic-slice-update", "kernel": "asm"}


class SlicingAssemblyTest(CodeletTest):
    def copy(self, old="", new=""):
        """Returns the name of a copy of dynamic.S, with one change."""
        self.assertTrue(not old or DYNAMIC.count(old) == 1, old)
        name = f"copy{len(list(self.dir.glob('copy*')))}.S"
        self.write(name, DYNAMIC.replace(old, new, 1).encode())
        return name


class KernelTest(SlicingAssemblyTest):
    def test_runs_of_every_length_and_alignment_agree_with_the_reference(self):
        # With rows of one byte, the offset and the size are those of the runs themselves.
        tests = [{**BOTH, "type": "uchar", "tiles": 1, "shape": [131, 1], "offsets": [offset],
                  "sizes": [size]}
                 for offset in [*range(9), *range(122, 131), 60]
                 for size in [*range(1, 14), 47, 48, 49, 52, 56, 99, 128, 129, 130, 131]]
        tests += [{**BOTH, "type": type_, "tiles": 1, "shape": [3, 5, width], "dims": [0, 1],
                   "offsets": [2, offset], "sizes": [2, 4]}
                  for type_ in ["uchar", "half", "float", "ulonglong"]
                  for width, offset in itertools.product([1, 2, 3, 8, 13], [0, 1, 3])]
        for case in self.run_tests(*tests):
            self.assertEqual(case["notes"], [])

    def test_the_longest_runs_that_fit_a_tile(self):
        test = {"codelet": "dynamic-slice", "kernel": "asm", "type": "uchar", "tiles": 1}
        self.run_tests(*[{**test, "shape": [305000, 1], "sizes": [305000], "offsets": [offset]}
                         for offset in [0, 1, 2, 4]])

    def test_padding_zeroes_slices_of_every_length(self):
        self.run_tests(*[{"codelet": "dynamic-slice", "kernel": "asm", "type": type_, "tiles": 1,
                          "shape": [2, width], "offsets": [2], "padding-index-used": True,
                          "expect": {"slice": [0] * width}}
                         for type_ in ["uchar", "ulonglong"] for width in range(1, 18)])

    def test_validation_traps_on_a_bad_offset_only(self):
        test = {**BOTH, "shape": [4, 3, 2], "dims": [0, 1], "validate-indices": True}
        padded = {**test, "padding-index-used": True}
        cases = self.run_tests({**test, "offsets": [3, 2]}, {**test, "offsets": [4, 0]},
                               {**test, "offsets": [0, 3]}, {**padded, "offsets": [0, 3]},
                               {**padded, "offsets": [0, 4]}, status=1)
        self.assertEqual(list(map(kinds, cases)), [set(), {"crash"}, {"crash"}, set(), {"crash"}])

    def test_both_kernels_meet_the_shipped_lines_and_the_multi_codelets_are_counted(self):
        self.write("golden/slicing.golden", (ROOT / "golden" / "slicing.golden").read_bytes())
        spec = self.write("spec/slicing.yaml", (ROOT / "spec" / "slicing.yaml").read_bytes())
        in_c = self.results("run", spec)
        in_assembly = self.results("run", spec, "--set", "kernel=asm")
        left_out = in_c.keys() - in_assembly.keys()
        self.assertEqual({name.split("/")[1].split("-")[0] for name in left_out},
                         {"multi", "small", "half"})
        self.assertIn(f"Left out: {len(left_out)} cases that the chosen kind of kernel cannot run",
                      self.tilecheck("run", spec, "--set", "kernel=asm").stdout)

    def test_a_copy_replaces_the_kernel_of_its_name(self):
        source = self.copy("brz $temp, .Lpairs", "nop")
        for type_, suffix in [("float", ""), ("quarter", "_quarter")]:
            test = {**BOTH, "type": type_, "tiles": 2, "shape": [4, 96], "source": source}
            entries = [f"tc_dynamic_slice{suffix}", f"tc_dynamic_update{suffix}"]
            self.run_tests(*[{**test, "entry": entry} for entry in entries])
            for number, entry in enumerate(entries):
                profile = self.tilecheck("show", self.run_dir, f"s/t{number}", "--profile").stdout
                self.assertEqual(re.findall(rf"\nLines of (\w+).*\n.*\n.* {source}:", profile), [entry])
                self.assertIn("codelets/slicing/dynamic.S", profile)

    def test_wrong_copies_fail(self):
        halves = {"type": "half", "shape": [5, 25], "offsets": [3], "sizes": [3]}
        bytes_ = {**halves, "type": "uchar"}
        regions = {"shape": [3, 5, 2], "dims": [0, 1], "offsets": [1, 4], "sizes": [2, 4]}
        mutants = [
            (halves, "brz $bytes, 3f", "bri 3f", "output-unwritten"),
            (halves, "{ld32step $a3, $mzero, $from+=, 1; roll16 $a2, $a0, $a1}",
             "{ld32step $a3, $mzero, $from+=, 1; roll16 $a2, $a1, $a0}", "mismatch"),
            (bytes_, "sub $first, 32, $place", "sub $first, 24, $place", "mismatch"),
            (bytes_, "cmpult $temp, $worker_id, EDGE_WORKER", "cmpult $temp, $worker_id, 4",
             "worker-race"),
            (halves, "setzi $next, 0xff", "setzi $next, 0xffff0", "guard-overwritten"),
            ({"shape": [2, 40]}, "    brz $temp, 1f\n", "    brnz $temp, 1f\n", "misaligned"),
            ({"shape": [2, 3], "offsets": [2]}, "brpos $word, 4f", "nop", "mismatch"),
            (regions, "add \\base_pointer, \\base_pointer, $temp\n    ld32 \\sub",
             "ld32 \\sub", "mismatch"),
        ]
        cases = self.run_tests(
            *[{**BOTH, "tiles": 1, "offsets": [0], **keys, "source": self.copy(old, new),
               "entry": "tc_dynamic_slice"} for keys, old, new, _ in mutants], status=1)
        for case, (_, old, _, kind) in zip(cases, mutants):
            self.assertIn(kind, kinds(case), old)


class BlameTest(SlicingAssemblyTest):
    """Of 40 tiles, one holds a marked word. The kernels go wrong only where they meet it."""

    TILES, COLUMNS, MARK = 40, 12, 999
    PART, COLUMN = 17, 7  # each worker has two columns, so this one is worker 3's
    ONE_WORD_SPOILT = """.Llast_word:
    atom $temp, $a0
    cmpeq $temp, $temp, 999
    brz $temp, 1f
    st32 $mzero, $to, $mzero, FAULT // here
    br $lr
1:
"""

    def marked_test(self, codelet, marked, **keys):
        row = [1] * (self.TILES * self.COLUMNS)
        row[self.PART * self.COLUMNS + self.COLUMN] = self.MARK
        return {"codelet": codelet, "type": "int", "tiles": self.TILES, "shape": [2, len(row)],
                "offsets": [0], "inputs": {marked: row * 2 if marked == "base" else row}, **keys}

    def spoilt_assembly(self, words_on):
        name = self.copy(".Llast_word:\n", self.ONE_WORD_SPOILT.replace("FAULT", str(words_on)))
        text = (self.dir / name).read_text().replace("brz $temp, .Lpairs", "nop")
        self.write(name, text.encode())
        return name, text[:text.index("// here")].count("\n") + 1

    def tile_of_part(self, tensor):
        shown = self.tilecheck("show", self.run_dir, "s/t0", "--all").stdout
        tiles = re.findall(r"tile (\d+) at", shown.split(f"\n  {tensor}: ")[1])
        return int(tiles[self.PART])

    def assert_blamed(self, case, kind, tensor, source, line):
        finding = next(it for it in case["findings"] if it["kind"] == kind)
        tile = self.tile_of_part(tensor)
        self.assertEqual((finding["tile"], finding["worker"], finding["file"], finding["line"]),
                         (tile, 3, source, line))
        self.assertRegex(finding["message"], rf"worker 3 at {source}:{line}\b.* on tile {tile}$")
        return finding["message"]

    def test_a_wrong_value_names_the_store_on_its_own_tile(self):
        source, line = self.spoilt_assembly(0)
        case, = self.run_tests(self.marked_test("dynamic-slice-update", "base", kernel="asm",
                                                source=source, entry="tc_dynamic_slice"), status=1)
        self.assert_blamed(case, "mismatch", "slice", source, line)

    def test_a_stray_store_names_its_tile(self):
        source, line = self.spoilt_assembly(6)
        case, = self.run_tests(self.marked_test("dynamic-slice", "base", source=source,
                                                entry="tc_dynamic_slice"), status=1)
        as_it_ran, afterwards = [
            re.search(r"at cycle \d+", self.assert_blamed(case, kind, "slice", source, line))[0]
            for kind in ["out-of-bounds-write", "guard-overwritten"]]
        self.assertEqual(afterwards, as_it_ran)

    def test_a_wrong_value_is_followed_back_through_the_exchange(self):
        source, line = self.spoilt_assembly(0)
        case, = self.run_tests(self.marked_test("dynamic-update", "slice", mapping="linear",
                                                source=source, entry="tc_dynamic_update"), status=1)
        message = self.assert_blamed(case, "mismatch", "base-sliceable", source, line)
        self.assertIn("stored by the exchange, and before that by", message)

    def test_a_kernel_in_c_is_blamed_alike(self):
        copy = "        memcpy(to + begin, from + begin, end - begin);\n"
        source = self.mutant("slicing/dynamic_kernel.c", copy, copy + (
            "    if (begin < end && *(const int *)(from + end - 4) == 999)\n"
            "        *(volatile int *)(to + end - 4) = 0; /* here */\n"))
        line = (self.dir / source).read_text().split("/* here */")[0].count("\n") + 1
        case, = self.run_tests(self.marked_test("dynamic-slice", "base", source=source,
                                                entry="tc_dynamic_slice"), status=1)
        self.assert_blamed(case, "mismatch", "slice", source, line)
