"""The cast codelet's kernels in assembly: against the C kernels, as a user's copy, and with
stochastic rounding."""

import json
import struct

from workspace import ROOT, WorkspaceTest, kinds, last_line

KERNELS = (ROOT / "codelets/cast/kernels.S").read_text()
CHARS = ["char", "schar", "uchar"]
FORMATS = ["F143", "F152"]

# The types and device on which a line is run, the line, and a wrong version of it.
MUTANTS = [
    ("float half ipu2", "9:  add $src, $src, -16", "9:  add $src, $src, -8"),
    ("float half ipu2", "$t2, 0b0001; fnop}", "$t2, 0b0000; fnop}"),
    ("half float ipu2", "st64step $a2:3, $mzero, $dst+=, 2", "st64step $a2:3, $mzero, $dst+=, 1"),
    ("char half ipu2", "{xor $t0, $t0, $sign_flips; fnop}", "{or $t0, $t0, $sign_flips; fnop}"),
    ("uchar float ipu1", "setzi $a7, -1024.0h", "setzi $a7, -1023.0h"),
    ("float schar ipu2", "f32int \\lane, \\lane, TOWARD_ZERO", "f32int \\lane, \\lane, 0"),
    ("half uchar ipu2", "{nop; f32v2clamp $a2:3, $a2:3, $a6:7}", "{nop; fnop}"),
    ("half schar ipu2", "    and $t0, $t0, $t2\n", "    nop\n"),
    ("half quarter ipu2", "f32v2max $a4:5, $a4:5, $a6:7", "f32v2min $a4:5, $a4:5, $a6:7"),
    ("float quarter ipu21", "{nop; f32v2sub $a4:5, \\pair, \\pair}", "{nop; zero $a4:5}"),
    ("quarter half ipu2", "mul $t1, $t1, 7", "mul $t1, $t1, 8"),
    ("half quarter ipu21", "sub $t0, 0, $t0", "mov $t0, $t0"),
    ("quarter half ipu21", "uput $FP_SCL, \\scale", "uput $FP_SCL, $azero"),
    ("quarter quarter ipu21", "f8v4tof16 $a2:3, $a3", "f8v4tof16 $a2:3, $a2"),
]

# Zeros, subnormals, both sides of each overflow, infinities, and both kinds of NaN.
TELLING_BITS = {
    "float": [0x80000000, 1, 0x3fc00000, 0x43770000, 0x43780000, 0x476fffff, 0xc7700000, 0x477fefff,
              0x477ff000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x7f800001],
    "half": [0x8000, 1, 0x3e00, 0x5bbf, 0x5bc0, 0x7b7f, 0xfb80, 0x7bff, 0x7c00, 0xfc00, 0x7e00,
             0x7c01],
    "quarter": [0, 1, 0x40, 0x7f, 0x80, 0xff],
}


class AssemblyCastTest(WorkspaceTest):
    def write_tests(self, *tests):
        named = [{"name": f"t{number}", **test} for number, test in enumerate(tests)]
        defaults = {"codelet": "cast", "float-quarter": True}
        self.write("spec/s.yaml", json.dumps({"defaults": defaults, "tests": named}))

    def write_mutant(self, old, new):
        self.assertEqual(KERNELS.count(old), 1, old)
        self.write("spec/mine.S", KERNELS.replace(old, new))

    def assert_assembly_keeps_the_lines_of_c(self, n_cases, *tests):
        self.write_tests(*tests)
        self.tilecheck("regen")
        done = self.tilecheck("run", "--set", "kernel=asm")
        self.assertEqual(last_line(done), f"{n_cases} passed, 0 failed")

    def halves(self, case_id):
        raw = self.tilecheck("show", "traces/latest", case_id, "--tensor", "dst", "--raw",
                             text=False).stdout
        return [value for (value,) in struct.iter_unpack("<e", raw)]

    def test_other_pairs_are_left_out_and_counted(self):
        self.write_tests({"size": 3, "float-quarter": False})
        done = self.tilecheck("run", "--no-golden", "--set", "kernel=asm")
        self.assertEqual(last_line(done), f"{3 * 17} passed, 0 failed")
        self.assertIn(f"Left out: {3 * (115 - 17)} cases", done.stdout)
        done = self.tilecheck(*"try cast --from int --to half --kernel asm".split(), status=2)
        self.assertIn("no kernel in assembly converts int to half", done.stderr)

    def test_float_and_quarter_meet_only_when_asked_to(self):
        done = self.tilecheck(*"try cast --from float --to quarter".split(), status=2)
        self.assertIn("float-quarter: true", done.stderr)
        # 1.0625 is a tie in F143. Going by way of half would lose the bit that breaks it.
        self.write_tests({"from": "float", "to": "quarter", "matrix": {"device": ["ipu2", "ipu21"]},
                          "inputs": {"src": [1.0625, 1.0625 + 2**-20] * 3},
                          "expect": {"dst": [1, 1.125] * 3}})
        for kernel in ["c", "asm"]:
            self.tilecheck("run", "--no-golden", "--set", f"kernel={kernel}")

    def test_every_half_byte_and_quarter_passes_through_every_kernel(self):
        sources = {"from": ["half", "quarter", *CHARS], "to": ["float", "half", "quarter", *CHARS]}
        n_pairs = 5 + 3 + 3 * 2
        # With a pad of 2 most pairs are never aligned, so they convert single elements.
        self.assert_assembly_keeps_the_lines_of_c(
            (3 + 1) * 2 * n_pairs,
            {"fill": "exhaustive", "matrix": {"device": ["ipu2", "ipu21"], **sources}},
            {"fill": "exhaustive", "vertex": "Cast1DSingleWorker", "pad": 2,
             "matrix": {"device": ["ipu2", "ipu21"], **sources}})

    def test_every_format_and_scale(self):
        modes = {"device": ["ipu2", "ipu21"], "nanoo": [True, False], "fp8-format": FORMATS}
        self.assert_assembly_keeps_the_lines_of_c(
            2 * 3 * 8 * 64,
            {"vertex": "Cast1D", "fill": "edges", "to": "quarter",
             "matrix": {"from": ["float", "half", "quarter"], "to-scale": "-32..31", **modes}},
            {"vertex": "Cast1D", "fill": "exhaustive", "from": "quarter",
             "matrix": {"to": ["float", "half", "quarter"], "from-scale": "-32..31", **modes}})

    def test_any_alignment_and_length(self):
        types = ["float", "half", "quarter", "schar"]
        sizes = [0, 1, 7, 8, 9, 47, 48, 49, 101, [0, 3, 0]]
        self.assert_assembly_keeps_the_lines_of_c(
            2 * 3 * 11 * 8 * len(sizes),
            {"matrix": {"device": ["ipu2", "ipu21"], "from": types, "to": types, "pad": "0..7",
                        "size": sizes}})

    def test_the_longest_rows(self):
        limits = [{"vertex": "Cast1D", "size": 98298}, {"vertex": "Cast2D", "size": 262140}]
        self.assert_assembly_keeps_the_lines_of_c(
            2, {"from": "quarter", "to": "quarter", "matrix": {"limit": limits}})

    def test_each_value_traps_as_it_does_in_c(self):
        self.write_tests(*(
            {"vertex": "Cast1DSingleWorker", "traps": True, "from": source,
             "inputs": {"src": {"bits": [bits] * length}},
             "matrix": {"to": ["float", "half", "quarter", "schar", "uchar"],
                        "device": ["ipu2", "ipu21"], "nanoo": [True, False],
                        "fp8-format": FORMATS, "fp8-scale": [-32, 0, 9]}}
            for source, patterns in TELLING_BITS.items() for bits in patterns for length in [1, 8]))

        def traps(kernel):
            """With nanoo, an overflow raises two flags, and a message may name either."""
            cases = self.results("run", "--no-golden", "--set", f"kernel={kernel}", status=1)
            return {name: (kinds(case), "nanoo=false" in name and "on overflow" in str(case))
                    for name, case in cases.items()}

        in_c, in_assembly = traps("c"), traps("asm")
        self.assertEqual([name for name in in_assembly if in_assembly[name] != in_c[name]], [])
        for outcome in [(set(), False), ({"fp-exception"}, False), ({"fp-exception"}, True)]:
            self.assertIn(outcome, in_assembly.values())

    def test_a_copy_keeps_the_golden_lines(self):
        test = {"fill": "edges", "matrix": {"vertex": "all", "device": ["ipu2", "ipu21"],
                                            "from": ["float", "quarter"], "to": ["half"]}}
        self.write_tests(test)
        self.tilecheck("regen")
        self.write("spec/mine.S", KERNELS)
        self.write_tests({**test, "source": "mine.S", "entry": "${vertex}_${from}_${to}"})
        self.assertEqual(last_line(self.tilecheck("run")), "12 passed, 0 failed")

    def test_one_changed_instruction_fails(self):
        for where, old, new in MUTANTS:
            with self.subTest(old=old):
                source, to, device = where.split()
                test = {"vertex": "Cast2D", "from": source, "to": to, "device": device,
                        "fill": "edges", "fp8-scale": 2, "nanoo": False}
                self.write_mutant(old, new)
                self.write_tests({**test, "kernel": "asm"},
                                 {**test, "source": "mine.S", "entry": f"Cast2D_{source}_{to}"})
                cases = self.results("run", "--no-golden", status=1)
                self.assertEqual([cases[name]["status"] for name in ["s/t0", "s/t1"]],
                                 ["pass", "fail"])

    def test_shares_that_start_inside_a_word_race(self):
        self.write_mutant("and $t1, $t1, \\to\\()_dst_align - 1", "zero $t1")
        self.write_tests({"vertex": "Cast1D", "from": "half", "to": "char", "pad": 2,
                          "source": "mine.S", "entry": "Cast1D_half_char"})
        self.assertIn("worker-race", kinds(self.results("run", "--no-golden", status=1)["s/t0"]))

    def test_stochastic_rounding_picks_each_neighbour_by_its_nearness(self):
        self.write_tests({"vertex": "Cast1D", "from": "float", "to": "half", "kernel": "asm",
                          "stochastic-rounding": True, "inputs": {"src": [1024.25, 3] * 1000}})
        self.tilecheck("run", "--no-golden")
        results = self.halves("s/t0")
        self.assertEqual((set(results[0::2]), set(results[1::2])), ({1024, 1025}, {3}))
        self.assertAlmostEqual(results.count(1025), 250, delta=70)  # five standard deviations

    def test_stochastic_rounding_accepts_the_two_neighbours_and_nothing_else(self):
        self.write("spec/constant.S", """
            .globl constant
            constant:
                ld32 $m0, $mvertex_base, 1
                ldconst $m1, WORD
                st32 $m1, $m0, 0
                exitz $mzero
            """)
        rows = [("half", 1024.25, 0x6400, {0, 1}), ("half", -1024.75, 0xe400, {0, 1}),
                ("half", 1024, 0x6400, {0}), ("half", 2**-24 * 2.5, 0x0002, {0, 1}),
                ("half", 65510, 0x7bff, {0, 2}),  # above the largest lies overflow, which is a NaN
                ("quarter", 1.03125, 0x40, {0, 1}), ("quarter", 1.125, 0x41, {0})]
        for to, value, below, accepted in rows:
            with self.subTest(to=to, value=value):
                n_elems, spread = (2, 0x10001) if to == "half" else (4, 0x1010101)
                steps = [-1, 0, 1, 2]
                self.write_tests(*(
                    {"vertex": "Cast1DSingleWorker", "from": "float", "to": to,
                     "stochastic-rounding": True, "inputs": {"src": [value] * n_elems},
                     "source": "constant.S", "entry": "constant",
                     "defines": {"WORD": (below + step) * spread}} for step in steps))
                cases = self.results("run", "--no-golden", status=1)
                self.assertEqual({step for number, step in enumerate(steps)
                                  if not kinds(cases[f"s/t{number}"])}, accepted)
                self.assertEqual(" or " in cases["s/t0"]["findings"][0]["message"],
                                 len(accepted) == 2)

    def test_quarters_round_stochastically_only_with_the_fp8_instructions(self):
        command = ("try cast --from half --to quarter --kernel asm --stochastic-rounding true "
                   "--fill exhaustive --vertex Cast1D --device").split()
        self.tilecheck(*command, "ipu21")
        self.assertIn("in software", self.tilecheck(*command, "ipu2", status=2).stderr)
