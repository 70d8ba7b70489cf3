"""Floating-point instructions in a spec's kernel: what the device and the spec's keys change."""

from assembled import AssemblyTest
from workspace import kinds, notes

# Runs some lines on the first word of x, in $a0, and stores $a0 to y.
FRAME = """
.globl k
k:  ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $a0, $m0, $mzero, 0
    %s
    st32 $a0, $m1, $mzero, 0
    exitz $mzero
"""
WORDS = "[{name: x, role: in, type: uint, shape: 1}, {name: y, role: out, type: uint, shape: 1}]"


class FloatTest(AssemblyTest):
    def outcome(self, lines, x, y, keys="device: ipu21", status=0):
        self.write("spec/k.s", FRAME % lines)
        self.spec(f"source: k.s, entry: k, inputs: {{x: [{x}]}}, expect: {{y: [{y}]}}, {keys}", WORDS)
        return self.case(status=status)

    def test_widening_a_half_infinity_is_noted_where_the_manual_contradicts_itself(self):
        for device, x, y, is_noted in [("ipu2", 0x7C00, 0x7F800000, True), ("ipu2", 0x3C00, 0x3F800000, False),
                                       ("ipu21", 0x7C00, 0x7F800000, False)]:
            case = self.outcome("f16tof32 $a0, $a0", x, y, f"device: {device}")
            self.assertEqual("half infinity" in notes(case), is_noted, (device, x))

    def test_an_overflow_obeys_nanoo_and_traps(self):
        square = "f16v2mul $a0, $a0, $a0"
        self.outcome(square, 0x5C00, 0x7BFF, "nanoo: false")
        self.outcome(square, 0x5C00, 0x7ECE, "nanoo: true")
        (finding,) = self.outcome(square, 0x5C00, 0x7BFF, "nanoo: false, traps: true", status=1)["findings"]
        self.assertRegex(finding["message"], r"k.s:5.*traps on overflow")

    def test_stale_accumulators_matter_only_to_traps(self):
        double = """ldconst $a2, 0x40000000; uput $TAS, $a2; zero $a1
                    f32v2axpy $azeros, $a0:1, $azeros; f32v2gina $a0:1, $azeros, 0"""
        self.outcome(double, 0x3F800000, 0x40000000)
        case = self.outcome(double, 0x3F800000, 0x40000000, "traps: true", status=1)
        self.assertEqual(kinds(case), {"uninitialised-read"})
        self.assertIn("an accumulator", case["findings"][0]["message"])
        self.outcome("setzi $a2, 8; uput $FP_CLR, $a2;" + double, 0x3F800000, 0x40000000, "traps: true")

    def test_multiplying_by_zero_does_not_hide_an_unwritten_value(self):
        self.assertIn("uninitialised-read", kinds(self.outcome("f32mul $a0, $a0, $a1", 0, 0, status=1)))
