"""AMP and SLIC: each instruction against the obvious loop, and the faults that are peculiar to them."""

import json
import random
import shutil
import struct

from workspace import ROOT, WorkspaceTest, kinds, notes

# The types of the input, the partial sums and the results, and the number of sets.
SHAPES = {
    "f16v4siso": ("half", "float", "float", 1),
    "f16v4siho": ("half", "float", "half", 1),
    "f16v4hiho": ("half", "half", "half", 1),
    "f16v4hihov4": ("half", "half", "half", 2),
    "f8v8hihov4": ("quarter", "half", "half", 2),
    "f32siso": ("float", "float", "float", 1),
    "f32sisov2": ("float", "float", "float", 2),
}
ONLY_ON = {"f16v4siho": "ipu2", "f8v8hihov4": "ipu21"}
LANES = {"quarter": 8, "half": 4, "float": 2}
# The codes of 0 to 4. The inputs are F143 and the weights are F152, and their products are doubled.
F143, F152, SCALE = [0, 0x40, 0x48, 0x4C, 0x50], [0, 0x40, 0x44, 0x46, 0x48], 2
ROWS = 3

FRAME = """
#include <poplar/TileConstants.hpp>
.globl k
.supervisor
k:  ld32 $m1, $m0, $mzero, 0
    put $CCCSLOAD, $m1
%s
    setzi $m2, work
    setzi $m3, TMEM_REGION0_BASE_ADDR
    sub $m3, $m0, $m3
    run $m2, $m3, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr
.worker
work:
    ld32 $m0, $mvertex_base, $mzero, 1
    ld32 $m1, $mvertex_base, $mzero, 2
%s
    exitz $mzero
"""
SET_FORMATS = "setzi $m1, 2; put $FP_INFMT, $m1; setzi $m1, 1; put $FP_ISCL, $m1\n"


def words(kind, values, codes=F143):
    """Eight bytes, padded with zeros."""
    if kind == "quarter":
        data = bytes(codes[abs(value)] | (value < 0) << 7 for value in values)
    else:
        data = struct.pack(f"<{len(values)}{'e' if kind == 'half' else 'f'}", *values)
    return list(struct.unpack("<2I", data.ljust(8, b"\0")))


def draw(rng, *shape):
    return [draw(rng, *shape[1:]) for _ in range(shape[0])] if shape else rng.randint(-4, 4)


def dot(kind, xs, ws):
    return sum(x * w for x, w in zip(xs, ws)) * (SCALE if kind == "quarter" else 1)


def lanes_of(kind, vectors):
    """What each instruction takes of some vectors: one of them, or one float."""
    return [[x] for vector in vectors for x in vector] if kind == "float" else vectors


def pairs_in_turn(kind, n_sets, pairs):
    """What each instruction takes or gives of a pair from each set. Floats go a set at a time."""
    if kind != "float":
        return [sum(pairs, [])]
    return pairs + [[]] * (2 - n_sets)


def matrix_product(rng, weights, kind, n_sets, engines):
    """A row's partial sums go in one period before it, and its results come out one period after."""
    x, partials = draw(rng, ROWS, engines, LANES[kind]), draw(rng, ROWS, n_sets, 2 * engines)
    results = [[[partials[row][s][u] + sum(dot(kind, x[row][c], weights[8 * s + u][c]) for c in range(engines))
                 for u in range(2 * engines)] for s in range(n_sets)] for row in range(ROWS)]

    def stream(rows):
        return [it for row in rows for e in range(engines)
                for it in pairs_in_turn(kind, n_sets, [units[2 * e:2 * e + 2] for units in row])]

    period = engines * (2 if kind == "float" else 1)
    flags = [f"TAMP_{'F32' if kind == 'float' else 'F16V4'}_E{engines}_P{p}" for p in range(period)]
    return (flags * (ROWS + 2), [[]] * period + lanes_of(kind, sum(x, [])), stream(partials),
            [[]] * 2 * period + stream(results))


def convolution(rng, weights, kind, n_sets, engines):
    """The last engine has the kernel's first position."""
    column = engines - 1
    x, partials = draw(rng, ROWS + engines - 1, LANES[kind]), draw(rng, ROWS, n_sets, 2)
    results = [[[partials[t][s][u] + sum(dot(kind, x[t + k], weights[8 * s + 2 * (engines - 1 - k) + u][column])
                                         for k in range(engines))
                 for u in range(2)] for s in range(n_sets)] for t in range(ROWS)]

    def stream(pixels):
        return [it for pixel in pixels for it in pairs_in_turn(kind, n_sets, pixel)]

    flags = ([f"TSLIC_F32_1x{engines}_W{column}_P{p}" for p in range(2)] if kind == "float"
             else [f"TSLIC_F16V4_1x{engines}_W{column}"])
    return (flags * (ROWS + engines), lanes_of(kind, x), stream(partials),
            [[]] * len(flags) * engines + stream(results))


class AmpTest(WorkspaceTest):
    def make_test(self, stem, unit, engines):
        """No accumulator is cleared, so a result must not depend on what the unit held before."""
        kind, partial, result, n_sets = SHAPES[stem]
        name = f"{stem}{unit}-{engines}"
        rng = random.Random(name)
        weights = draw(rng, 16, 4, LANES[kind])
        steps = (matrix_product if unit == "amp" else convolution)(rng, weights, kind, n_sets, engines)
        is_narrow = {it: it == "half" and n_sets == 1 for it in (partial, result)}
        operands = ", ".join(["$a4" if is_narrow[result] else "$a4:5", "$a0" if kind == "float" else "$a0:1",
                              "$a2" if is_narrow[partial] else "$a2:3"])
        code, x, y = ["zero $a5"], [], []
        for i, flags in enumerate(steps[0]):
            inputs, partials, results = (it[i] if i < len(it) else [] for it in steps[1:])
            x += words(kind, inputs) + words(partial, partials)
            code += ["ld64step $a0:1, $mzero, $m0+=, 1", "ld64step $a2:3, $mzero, $m0+=, 1",
                     f"{stem}{unit} {operands}, {flags}"]
            if results:
                y += words(result, results)
                code.append("st64step $a4:5, $mzero, $m1+=, 1")
        loads = SET_FORMATS * (kind == "quarter") + "\n".join(f"ld64putcs {i}" for i in range(64))
        self.write(f"spec/{name}.S", FRAME % (loads, "\n".join(code)))
        w = [word for row in weights for vector in row for word in words(kind, vector, F152)]
        return {"name": name, "codelet": "custom", "source": f"{name}.S", "entry": "k",
                "device": ONLY_ON.get(stem, ["ipu2", "ipu21"][engines % 2]),
                "fields": [{"name": it, "role": role, "type": "uint", "align": 8}
                           for it, role in [("w", "in"), ("x", "in"), ("y", "out")]],
                "inputs": {"w": w, "x": x}, "expect": {"y": y}}

    def test_each_instruction_agrees_with_the_obvious_loop(self):
        # The second set of `f32sisov2amp` is a phase behind out of eight, so it needs all four engines.
        tests = [self.make_test(stem, unit, engines) for stem in SHAPES for unit in ("amp", "slic")
                 for engines in range(1, 5) if engines == 4 or stem + unit != "f32sisov2amp"]
        self.write("spec/units.yaml", json.dumps({"tests": tests}))
        cases = self.results("run", "--no-golden")
        self.assertEqual([notes(case) for case in cases.values()], [""] * 53)

    def test_each_device_has_only_its_own(self):
        for line, lacking in [("f16v4sihoamp $a0, $a0:1, $a2:3, 0", "ipu21"),
                              ("f16v4sihoslic $a0, $a0:1, $a2:3, 0", "ipu21"),
                              ("f8v8hihov4amp $a0:1, $a0:1, $a2:3, 0", "ipu2"),
                              ("f8v8hihov4slic $a0:1, $a0:1, $a2:3, 0", "ipu2")]:
            self.write("k.s", line + "\n")
            self.assertRegex(self.tilecheck("asm", "--device", lacking, "k.s", status=2).stderr,
                             rf"k.s:1:1: error: .*{line.split()[0]}")


class MatrixProductTest(WorkspaceTest):
    """The shipped example, and copies of it that each have one change."""

    def changed(self, *changes, status=1, args=()):
        shutil.copytree(ROOT / "spec/examples/assembly", self.dir / "spec/assembly", dirs_exist_ok=True)
        shutil.copy(ROOT / "spec/examples/amp.yaml", self.dir / "spec")
        for name, old, new in changes:
            path = self.dir / "spec" / ("amp.yaml" if name == "spec" else "assembly/matrix_product.S")
            self.assertIn(old, path.read_text())
            path.write_text(path.read_text().replace(old, new, 1))
        (case,) = self.results("run", "--no-golden", "-k", "amp/matrix-product/rows=13", *args, status=status).values()
        return case

    def check_finding(self, case, kind, message):
        self.assertEqual(case["findings"][0]["kind"], kind)
        self.assertRegex(case["findings"][0]["message"], message)

    def test_it_passes_as_it_is(self):
        self.assertEqual(notes(self.changed(status=0)), "")

    def test_a_weight_that_is_never_loaded_is_named(self):
        short = ("code", "14, 15", "14")
        weight = r"the weight \$CWEI_15_\d \(number 6\d\), which the vertex's supervisor had not loaded"
        self.check_finding(self.changed(short), "uninitialised-read", "could trap, .*" + weight)
        self.check_finding(self.changed(short, args=("--set", "traps=false")), "uninitialised-read",
                           r"stores to y\[0\]\[15\] .* from \$a3, .*" + weight)

    def test_cleared_weights_are_zeros(self):
        clear = ("code", "    put $CCCS", "setzi $m3, 4; put $CR, $m3\nput $CCCS")
        case = self.changed(("code", "14, 15", "14"), clear)
        self.assertEqual(kinds(case), {"mismatch"})
        self.assertRegex(case["findings"][0]["message"], r"y\[0\]\[15\] .*, got 0 .* 13 of 208")
        self.assertIn("does not describe $CR", notes(case))

    def test_weights_from_beyond_their_tensor_are_traced_to_their_load(self):
        case = self.changed(("code", "    put $CCCS", "add $m1, $m1, 8\nput $CCCS"),
                            ("spec", "range: [-2, -1]", "overread: 8"), args=("--set", "traps=false"))
        self.check_finding(case, "uninitialised-read", r"y\[0\]\[15\] .* a load at .* of w.*, which lies outside")

    def test_an_unwritten_address_of_weights_matters_only_when_it_is_used(self):
        self.changed(("code", "    runall", "put $CCCSLOAD, $m5\nrunall"), status=0)
        self.check_finding(self.changed(("code", "$CCCSLOAD, $m1", "$CCCSLOAD, $m5")), "uninitialised-read",
                           r"makes an address from \$m5, which nothing has written")

    def test_changing_weights_under_running_workers_is_a_race(self):
        sync = "    sync TEXCH_SYNCZONE_LOCAL\n"
        for change, weight in [("put $CCCSLOAD, $m1; ld64putcs 37\n", "9_1"), ("setzi $m3, 4; put $CR, $m3\n", "0_0")]:
            self.check_finding(self.changed(("code", sync, change + sync)), "worker-race",
                               rf"^the supervisor .* changes the weight \$CWEI_{weight} .* worker \d may still")
            self.changed(("code", sync, sync + change), status=0)

    def test_weights_that_no_worker_uses_may_be_loaded_meanwhile(self):
        idle = """setzi $m3, 1f; runall $m3, $m0, 0; put $CCCSLOAD, $m1; ld64putcs %d; bri 2f
                  .worker
               1: setzi $a0, 8; uput $FP_CLR, $a0
                  f16v4sisoslic $azeros, $azeros, $azeros, TSLIC_F16V4_1x3_W1; exitz $mzero
                  .supervisor
               2: sync TEXCH_SYNCZONE_LOCAL; br $lr"""
        # Number 21 is in that column of the third engine, 25 is in the fourth, and 33 is in the second set.
        for number, status in [(21, 1), (20, 0), (25, 0), (33, 0)]:
            case = self.changed(("code", "br $lr", idle % number), ("spec", "320", "999"), status=status)
            self.assertEqual(kinds(case), {"worker-race"} if status else set())

    def test_accumulators_that_are_not_cleared_reach_the_first_row(self):
        case = self.changed(("code", "uput $FP_CLR, $a0", "fnop"), args=("--set", "traps=false"))
        self.check_finding(case, "uninitialised-read", r"stores to y\[0\]\[0\] .* an accumulator")

    def test_a_wrong_phase_is_caught(self):
        self.assertEqual(kinds(self.changed(("code", "STEP TAMP_F16V4_E4_P2", "STEP TAMP_F16V4_E4_P3"))), {"mismatch"})

    def test_flags_of_another_kind_are_refused(self):
        """They have the same engines and phase, but a card may lay each kind out differently."""
        for flags in "TAMP_F32_E4_P2", "TSLIC_F16V4_1x4_W2", "TSLIC_F32_1x4_W1_P0", "50", "TAMP_F16V4_E4_P2+2":
            self.check_finding(self.changed(("code", "STEP TAMP_F16V4_E4_P2", "STEP " + flags)),
                               "bad-instruction", "must be one of the names that start with TAMP_F16V4_ ")

    def test_an_inexact_sum_gives_a_note(self):
        case = self.changed(("spec", "range: [1, 2]", "range: [0, 2]"), status=0)
        self.assertIn("more digits than a float", notes(case))

    def test_stochastic_rounding_is_noted_where_the_manual_is_unclear(self):
        for device, is_noted in [("ipu2", False), ("ipu21", True)]:
            case = self.changed(args=("--set", "stochastic-rounding=true", "--set", f"device={device}"), status=0)
            self.assertEqual("as it does on ipu2" in notes(case), is_noted)

    def test_a_scratch_tensor_is_checked_but_not_judged(self):
        wrong = ("code", "14, 15", "14")
        scratch, quiet = ("spec", "role: out", "role: scratch"), ("--set", "traps=false")
        self.changed(wrong, scratch, args=quiet, status=0)
        shifted = ("code", "add $y, $y, $first", "add $y, $y, $first; add $y, $y, 8")
        self.assertIn("out-of-bounds-write", kinds(self.changed(shifted, scratch)))
        spec = (ROOT / "spec/examples/amp.yaml").read_text()
        for key in "fill: iota", "tolerance: {ulp: 1}":
            self.write("spec/amp.yaml", spec.replace("role: out", f"role: scratch, {key}"))
            self.assertRegex(self.tilecheck("run", status=2).stderr, r"amp.yaml:\d+:\d+: error: .* is scratch")

    def test_only_a_class_s_outputs_can_be_scratch(self):
        self.write("spec/v.cpp", """#include <poplar/Vertex.hpp>
            struct V : poplar::Vertex {
                poplar::Input<float> x;
                poplar::Output<float> unused;
                bool compute() { return true; }
            };""")
        for x, unused, status in [("in", "scratch", 0), ("in", "out", 1), ("scratch", "scratch", 2)]:
            self.write("spec/v.yaml", f"""tests: [{{name: t, codelet: custom, source: v.cpp, class: V,
                fields: [{{name: x, role: {x}}}, {{name: unused, role: {unused}}}]}}]""")
            self.tilecheck("run", "--no-golden", status=status)
