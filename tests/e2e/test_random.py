"""Random numbers and stochastic rounding, bit for bit, and how a spec seeds and judges them."""

import operator
import random
import shlex

from assembled import AssemblyTest
from chance import (Generator, fields, float_bits, float_value, half_bits, half_value, packed,
                    quarter_bits)
from workspace import kinds, notes

# For each row of x, runs some lines on its four words in $a0:3, and stores $a4:5 to a row of y.
LOOP = """
.globl k
k:  ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 2
    %s
    bri 2f
1:  ld64step $a0:1, $mzero, $m0+=, 1
    ld64step $a2:3, $mzero, $m0+=, 1
    zero $a4:5
    %s
    st64step $a4:5, $mzero, $m1+=, 1
2:  brnzdec $m2, 1b
    exitz $mzero
"""
# A second entry for LOOP, which first sets all the weights to zero.
WITH_WEIGHTS = """
#include <poplar/TileConstants.hpp>
.globl with_weights
.supervisor
with_weights:
    setzi $m1, 4
    put $CR, $m1
    setzi $m1, k
    setzi $m2, TMEM_REGION0_BASE_ADDR
    sub $m0, $m0, $m2
    run $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr
.worker
"""
UNSEEDED = "had not seeded"
STOCHASTIC = "stochastic-rounding: true, nanoo: false"


def any_float(chooser):
    """From below half the least half, to beyond the greatest."""
    return chooser.getrandbits(1) << 31 | chooser.randrange(127 - 27, 127 + 17) << 23 | chooser.getrandbits(23)


def any_half(chooser):
    return chooser.getrandbits(1) << 15 | chooser.randrange(0x7C00)


def floats(row):
    return [float_value(bits) for bits in fields(row, 32, 4)]


def halves(row):
    return [half_value(bits) for bits in fields(row, 16, 8)]


def as_halves(values):
    return packed(map(half_bits, values), 16)


class InstructionTest(AssemblyTest):
    """One wrong or missing draw would change every later row."""

    def check(self, lines, model, lane=any_half, width=16, keys=STOCHASTIC, before="", generator=None,
              entry="k", device="ipu21"):
        chooser, n = random.Random(lines), 400
        generator = generator or Generator.started(7, worker=0)
        rows = [packed([lane(chooser) for _ in range(128 // width)], width) for _ in range(n)]
        x = [word for row in rows for word in fields(row, 32, 4)]
        y = [word for row in rows for word in fields(model(generator, row), 32, 2)]
        self.write("spec/k.S", WITH_WEIGHTS + LOOP % (before, lines))
        self.spec(f"source: k.S, entry: {entry}, device: {device}, prng-seed: 7, {keys},"
                  f" inputs: {{x: {x}}}, expect: {{y: {y}}}",
                  f"[{{name: x, role: in, type: uint, align: 8}}, {{name: y, role: out, type: uint, align: 8}},"
                  f" {{name: n, type: uint, value: {n}}}]")
        with self.subTest(lines, before=before, device=device):
            return self.case()

    def test_draws(self):
        self.check("urand32 $a4", lambda g, row: g.draw()[0] % 2**32)
        self.check("urand64 $a4:5", lambda g, row: g.draw()[0])
        self.check("f32v2grand $a4:5", lambda g, row: packed(map(float_bits, g.gaussians()), 32))
        self.check("f16v2grand $a4", lambda g, row: as_halves(g.gaussians()))

    def test_masks(self):
        for name, width in [("f32v2rmask", 32), ("f16v4rmask", 16)]:
            self.check(f"{name} $a4:5, $a0:1, $a2",
                       lambda g, row: packed(g.masked(fields(row, width, 64 // width), row >> 64), width))

    def test_conversions_to_half(self):
        for lines, count, copies in [("f32tof16 $a4, $a0", 1, 2), ("f32v2tof16 $a4, $a0:1", 2, 1),
                                     ("f32v4tof16 $a4:5, $a0:3", 4, 1)]:
            self.check(lines, lambda g, row: as_halves(g.to_halves(floats(row)[:count]) * copies), any_float, 32)

    def test_half_arithmetic(self):
        for name, exact in [("add", operator.add), ("sub", operator.sub), ("mul", operator.mul),
                            ("absadd", lambda x, y: abs(x) + abs(y))]:
            for count, operands in [(2, "$a4, $a0, $a2"), (4, "$a4:5, $a0:1, $a2:3")]:
                def model(g, row):
                    results = map(exact, halves(row)[:count], halves(row)[4:])
                    return as_halves(g.to_halves([float_value(float_bits(x)) for x in results]))
                self.check(f"f16v{count}{name} {operands}", model)

    def test_accumulators(self):
        load = "setzi $a6, 8; uput $FP_CLR, $a6; f32v4acc $a0:3; "
        for lines, count in [("f16v4gacc $a4:5", 4), ("f16v2gina $a4, $azero, 0", 2),
                             ("uput $TAS, $azero; f16v4mix $a4:5, $azeros, $azeros", 4)]:
            self.check(load + lines, lambda g, row: as_halves(g.to_halves(floats(row)[:count])), any_float, 32)

    def check_units(self, lines, model, device, odd=0):
        """The row's floats fill the even or the odd accumulators, a pair for each set."""
        fill = f"f32v2gina $azeros, $a0:1, {odd}; f32v2gina $azeros, $a2:3, {odd + 2}; " * 4
        self.check(fill + lines, model, any_float, 32, before="setzi $a0, 8; uput $FP_CLR, $a0",
                   entry="with_weights", device=device)

    def test_halves_from_amp_and_slic(self):
        for stem, result, partials, count, devices in [
                ("f16v4siho", "$a4", "$azeros", 2, ["ipu2"]), ("f16v4hiho", "$a4", "$azero", 2, ["ipu2", "ipu21"]),
                ("f16v4hihov4", "$a4:5", "$azeros", 4, ["ipu2", "ipu21"]), ("f8v8hihov4", "$a4:5", "$azeros", 4, ["ipu21"])]:
            for device in devices:
                for unit, flags, odd in [("amp", "TAMP_F16V4_E4_P0", 0), ("amp", "TAMP_F16V4_E2_P3", 1),
                                         ("slic", "TSLIC_F16V4_1x3_W1", 0)]:
                    self.check_units(f"{stem}{unit} {result}, $azeros, {partials}, {flags}",
                                     lambda g, row: as_halves(g.to_halves(floats(row)[:count])), device, odd)

    def test_amp_draws_for_halves_that_it_throws_away_but_not_for_floats(self):
        def model(g, row):
            g.draw()
            return g.draw()[0]
        self.check_units("f16v4hihoamp $azero, $azeros, $azero, TAMP_F16V4_E4_P0;"
                         "f16v4sisoamp $a4:5, $azeros, $azeros, TAMP_F16V4_E4_P1;"
                         "f32sisoslic $a4:5, $azero, $azeros, TSLIC_F32_1x4_W0_P0; urand64 $a4:5", model, "ipu2")

    def test_conversions_to_quarter(self):
        for format_bits, layout, scale in [(0, (2, -15), 0), (0, (2, -15), 3), (2, (3, -7), 0), (2, (3, -7), -5)]:
            for lines, count, copies in [("f16v2tof8 $a4, $a0", 2, 2), ("f16v8tof8 $a4:5, $a0:3", 8, 1)]:
                def model(g, row):
                    values = g.to_quarters([x * 2.0**scale for x in halves(row)[:count]], *layout)
                    return packed([quarter_bits(x, *layout) for x in values] * copies, 8)
                self.check(lines, model, before=f"setzi $a0, {format_bits}; uput $FP_NFMT, $a0;"
                                                f"setzi $a0, {scale % 64}; uput $FP_SCL, $a0")

    def test_code_may_choose_the_seed_and_the_mode_itself(self):
        case = self.check("f32v2tof16 $a4, $a0:1", lambda g, row: as_halves(g.to_halves(floats(row)[:2])),
                          any_float, 32, keys="nanoo: false", generator=Generator.seeded(0x12345),
                          before="setzi $a0, 0x12345; uput $PRNG_SEED, $a0; setzi $a0, 1 << 19; uput $FP_CTL, $a0")
        self.assertEqual(notes(case), "")


# Each worker stores one draw to its own pair of words. `twice` starts them all two times.
DRAW = """
.globl draw, twice
draw:
    ld32 $m0, $mvertex_base, $mzero, 0
    get $m1, $WSR
    and $m1, $m1, 7
    urand64 $a0:1
    st64 $a0:1, $m0, $mzero, $m1
    exitz $mzero
.supervisor
twice:
    setzi $m1, draw
    .rept 2
    runall $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    .endr
    br $lr
"""
DRAW_IN_C = """
#include <tilecheck/prng.h>
struct s { uint64_t *y; unsigned seed; };
void in_c(const struct s *v, unsigned worker, unsigned workers)
{
    for (unsigned i = 0; i < 6; i++) {
        tc_prng generator = tc_prng_start(v->seed, 0, 0, i);
        v->y[i] = tc_prng_draw(&generator).first;
    }
}
"""
DRAWN = "[{name: y, role: out, type: uint, shape: 12, align: 8}, {name: start, type: uint, value: %s}]"


def words_drawn(seed, n_earlier=0):
    generators = [Generator.started(seed, worker) for worker in range(6)]
    return [word for g in generators for word in fields([g.draw() for _ in range(n_earlier + 1)][-1][0], 32, 2)]


class SeedTest(AssemblyTest):
    def setUp(self):
        super().setUp()
        self.write("spec/k.S", '#include "poplar/TileConstants.hpp"\n' + DRAW)
        self.write("spec/ref.c", DRAW_IN_C)

    def test_each_worker_starts_from_the_seed_and_its_number(self):
        for key, seed in [("", 0), ("prng-seed: 1,", 1), ("prng-seed: 0xffffffff,", 2**32 - 1)]:
            self.spec(f"source: k.S, entry: draw, workers: all, {key} expect: {{y: {words_drawn(seed)}}}", DRAWN % 0)
            self.assertIn(UNSEEDED, notes(self.case()))

    def test_a_seed_has_32_bits(self):
        self.spec("source: k.S, entry: draw, prng-seed: 0x100000000", DRAWN % 0)
        self.assertRegex(self.refusal(), r"k.yaml:2:\d+: .*prng-seed.*4294967295")

    def test_a_generator_lasts_from_one_run_to_the_next(self):
        self.spec(f"source: k.S, entry: twice, prng-seed: 5, expect: {{y: {words_drawn(5, n_earlier=1)}}}", DRAWN % 0)
        self.case()

    def test_a_reference_can_draw_the_same_numbers(self):
        keys = "source: [k.S, ref.c], entry: draw, workers: all, reference: in_c, prng-seed: 9"
        self.spec(keys, DRAWN % 9)
        self.case()
        self.spec(keys, DRAWN % 8)
        (finding,) = self.case(status=1)["findings"]
        self.assertRegex(finding["message"], "drew random numbers.*<tilecheck/prng.h>")

    def test_a_reference_in_assembly_starts_from_the_same_state(self):
        self.write("spec/copy.s", DRAW.replace("twice", "again").replace("draw", "take")
                   .replace("TEXCH_SYNCZONE_LOCAL", "1"))
        self.spec("source: [k.S, copy.s], entry: twice, reference: again", DRAWN % 0)
        self.assertRegex(notes(self.case()), "in the reference 'again'.*" + UNSEEDED)

    def test_no_case_depends_on_the_cases_before_it(self):
        self.spec("source: k.S, entry: draw, workers: all, matrix: {prng-seed: 0..11}", DRAWN % 0)
        self.tilecheck("regen", "-j1")
        lines = (self.dir / "golden/k.golden").read_text().splitlines()[1:]
        self.assertEqual(len({line.split()[2] for line in lines}), 12)
        for args in [["-j3"], ["--shard", "2/3"], ["-k", "prng-seed=7"]]:
            self.tilecheck("run", *args)

    def test_the_rerun_command_repeats_the_numbers(self):
        self.spec(f"source: k.S, entry: draw, workers: all, expect: {{y: {[0] * 12}}}", DRAWN % 0)
        first = self.tilecheck("run", "--set", "prng-seed=77", status=1).stdout
        again = self.tilecheck(*shlex.split(first.split("rerun:")[1].splitlines()[0])[1:], status=1).stdout
        for out in first, again:
            self.assertIn(f"got {words_drawn(77)[0]}", out)

    def test_a_moved_golden_line_says_that_the_order_of_draws_matters(self):
        self.spec("source: k.S, entry: draw, workers: all", DRAWN % 0)
        self.tilecheck("regen")
        self.write("spec/k.S", DRAW.replace("urand64", "urand64 $azeros; urand64").split(".supervisor")[0])
        self.assertRegex(self.tilecheck("run", status=1).stdout, "golden-mismatch.*in another order")


NARROW_IN_C = """
#include <tilecheck/half.h>
struct s { const float *x; half *y; unsigned n; };
TC_KERNEL(in_c, struct s)
{
    for (unsigned i = 0; i < 4 * v->n; i++)
        v->y[i] = tc_float_to_half(v->x[i]);
}
"""
NARROWED = """[{name: x, role: in, type: float, shape: 64, align: 8}, {name: y, role: out, type: half, shape: 64, align: 8},
               {name: n, type: uint, value: 16}]"""


class RoundingTest(AssemblyTest):
    KEYS = "source: [k.s, ref.c], entry: k, reference: in_c, stochastic-rounding: true"

    def setUp(self):
        super().setUp()
        self.write("spec/k.s", LOOP % ("", "f32v4tof16 $a4:5, $a0:3"))
        self.write("spec/ref.c", NARROW_IN_C)

    def test_a_mismatch_suggests_a_tolerance_that_then_passes(self):
        self.spec(self.KEYS, NARROWED)
        (finding,) = self.case(status=1)["findings"]
        self.assertRegex(finding["message"], r"1 ULP away.*rounded stochastically.*'tolerance: \{ulp: 1\}'")
        self.spec(self.KEYS + ", tolerance: {ulp: 1}", NARROWED)
        self.assertIn(UNSEEDED, notes(self.case()))

    def test_the_tolerance_hides_no_larger_error(self):
        self.write("spec/k.s", LOOP % ("", "mov $a1, $a0; f32v4tof16 $a4:5, $a0:3"))
        self.spec(self.KEYS + ", tolerance: {ulp: 1}", NARROWED)
        case = self.case(status=1)
        self.assertEqual(kinds(case), {"mismatch"})
        self.assertNotIn("{ulp: 1}", case["findings"][0]["message"])

    def test_exact_results_owe_nothing_to_chance(self):
        self.spec(self.KEYS + f", fill: iota, expect: {{y: {[1] * 64}}}", NARROWED)
        case = self.case(status=1)
        self.assertNotIn("stochastic", case["findings"][0]["message"])
        self.assertEqual(notes(case), "")

    def test_a_c_kernel_never_passes_as_stochastic(self):
        self.spec("source: ref.c, entry: in_c, stochastic-rounding: true", NARROWED)
        self.assertRegex(self.refusal(), r"k.yaml:2:\d+: .*only assembly and the IPU path can round")
        self.spec("source: [k.s, ref.c], entry: in_c, stochastic-rounding: true", NARROWED)
        self.assertRegex(self.refusal(), r"k.yaml:2:\d+: .*'in_c' is a C function")
