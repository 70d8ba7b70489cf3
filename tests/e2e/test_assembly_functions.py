"""Quarter conversions and transcendental functions in a spec's kernel."""

from assembled import AssemblyTest
from workspace import notes

MAP = """
.globl k
k:  ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    setzi $m2, %d - 1
1:  ld32step $a0, $mzero, $m0+=, 1
    %s $a0, $a0
    st32step $a0, $mzero, $m1+=, 1
    brnzdec $m2, 1b
    exitz $mzero
"""

SET_AND_USE = """
#include <poplar/TileConstants.hpp>
.supervisor
.globl k
k:  %s
    setzi $m1, work
    runall $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr
.worker
work:
    %s
    exitz $mzero
"""

# The worker takes the format 1.4.3 and the scale -1 from its supervisor.
WIDEN = SET_AND_USE % ("setzi $m1, 2; put $FP_INFMT, $m1; setzi $m1, 0x3f; put $FP_ISCL, $m1", """
    get $m2, $WSR
    ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $a0, $m0, $mzero, 0
    f8v2tof16 $a0, $a0
    st32 $a0, $m1, $mzero, $m2
""")


def fields(kind, n_in, n_out):
    return f"""[{{name: x, role: in, type: {kind}, shape: {n_in}, align: 4}},
                {{name: y, role: out, type: {kind}, shape: {n_out}, align: 4}}]"""


class FunctionTest(AssemblyTest):
    def noted(self, instruction, kind, x, y, keys=""):
        self.write("spec/k.s", MAP % (len(x) // (2 if kind == "half" else 1), instruction))
        self.spec(f"source: k.s, entry: k, inputs: {{x: {x}}}, expect: {{y: {y}}}{keys}", fields(kind, len(x), len(y)))
        return notes(self.case())

    def test_only_a_result_that_the_manual_leaves_open_gets_a_note(self):
        self.assertIn("1.5 ulp", self.noted("f32exp", "float", [0, 1], [1, 2.7182817]))
        self.assertIn("1.5 ulp", self.noted("f32exp2", "float", [0, -3], [1, 0.125]))
        self.assertNotIn("ulp", self.noted("f32sigm", "float", [0, 18], [0.5, 1]))
        self.assertIn("16.5 ulp", self.noted("f16v2sigm", "half", [0, 1], [0.5, 0.73095703125]))
        self.assertNotIn("ulp", self.noted("f16v2exp", "half", [0, 1], [1, 2.71875]))

    def test_workers_start_with_the_format_and_the_scale_of_their_supervisor(self):
        self.write("spec/k.S", WIDEN)
        # The quarters 1 and -3 become the halves 0.5 and -1.5.
        keys = f"source: k.S, entry: k, inputs: {{x: [{0xCC40}]}}, expect: {{y: {[0xBE003800] * 6}}}"
        self.spec(keys + ", device: ipu21", fields("uint", 1, 6))
        self.case()
        self.spec(keys + ", device: ipu2", fields("uint", 1, 6))
        self.assertIn("ipu2 has no register $FP_INFMT", self.refusal())

    def test_a_format_or_a_scale_that_the_vertex_has_not_set_gets_a_note(self):
        formats, scale = "put $FP_INFMT, $mzero;", "put $FP_ISCL, $mzero;"
        own_format, own_scale = "uput $FP_NFMT, $azero;", "uput $FP_SCL, $azero;"
        widen, narrow, classify = "f8v2tof16 $a0, $azero", "f16v2tof8 $a0, $azero", "f8v4class $a0, $azero"
        product = "f8v8hihov4slic $azeros, $azeros, $azeros, TSLIC_F16V4_1x1_W0"
        for by_supervisor, work, is_noted in [
                (formats + scale, f"{widen}; {narrow}; {product}", False), ("", own_format + own_scale + narrow, False),
                (formats, widen, True), (scale, widen, True), (formats, narrow, True), (scale, narrow, True),
                (formats, classify, False), (scale, classify, True),
                (formats, own_scale + product, False), (formats, product, True),
                (scale, own_format + product, True)]:  # only the supervisor can set the weights' format
            self.write("spec/k.S", SET_AND_USE % (by_supervisor, work))
            self.spec("source: k.S, entry: k, device: ipu21, traps: false, inputs: {x: [7]}, expect: {x: [7]}",
                      "[{name: x, role: inout, type: uint}]")
            with self.subTest(by_supervisor + work):
                self.assertEqual("had not set" in notes(self.case()), is_noted)

    def test_a_worker_vertex_must_set_them_itself(self):
        self.assertIn("had not set", self.noted("f8v2tof16", "uint", [0x4040], [0x3C003C00], ", device: ipu21"))
