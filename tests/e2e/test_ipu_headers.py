"""The builtins, the functions of ipu:: and the fields' layouts, run with `path: ipu`."""

import math
import operator
import shutil
from typing import NamedTuple

from test_poplar import PoplarTest, vertex_test
from test_sdk_names import OLD_STYLE, lanes_test, limits_test, quarter_names_test
from workspace import kinds


class Bits(int):
    """An expected word, as opposed to a number."""


class Width(NamedTuple):
    prefix: str
    type: str
    n_lanes: int

    def of(self, values):
        return f"({self.type}){{{', '.join(map(str, values[:self.n_lanes]))}}}"


FLOAT, FLOAT2 = Width("f32", "float", 1), Width("f32v2", "float2", 2)
HALF2, HALF4 = Width("f16v2", "half2", 2), Width("f16v4", "half4", 4)
HALF, FLOAT4 = Width("", "half", 1), Width("", "float4", 4)
LEFT, RIGHT = [-3, 2, 0.5, -1], [1.5, 2, -4, -0.25]

LANE_BY_LANE = {"absadd": lambda a, b: abs(a) + abs(b), "absmax": lambda a, b: max(abs(a), abs(b)),
                "max": max, "min": min}
COMPARISONS = {f"cmp{name}": getattr(operator, name) for name in "eq ne lt le gt ge".split()}

# A row is the builtin, its short name, its arguments, and its lanes.
WORDS = "0x03020100, 0x07060504"
PAIRS = "(float2){1, 2}, (float2){3, 4}"
SINGLES = [
    ("bitrev8", "bitrev8", "0x0180f012", [Bits(0x80010f48)]),
    ("cms", "cms", "-256", [Bits(23)]),
    ("sort8", "sort8", "0x03020100", [Bits(0x03010200)]),
    ("swap8", "swap8", "0x03020100", [Bits(0x02030001)]),
    ("roll8l", "roll8l", WORDS, [Bits(0x06050403)]),
    ("roll8r", "roll8r", WORDS, [Bits(0x04030201)]),
    ("shuf8x8hi", "shuf8x8hi", WORDS, [Bits(0x07030602)]),
    ("shuf8x8lo", "shuf8x8lo", WORDS, [Bits(0x05010400)]),
    ("sort8x8hi", "sort8x8hi", WORDS, [Bits(0x07050301)]),
    ("sort8x8lo", "sort8x8lo", WORDS, [Bits(0x06040200)]),
    ("roll32", "roll32", PAIRS, [2, 3]),
    ("sort4x32hi", "sort4x32hi", PAIRS, [2, 4]),
    ("sort4x32lo", "sort4x32lo", PAIRS, [1, 3]),
    ("f16v2maxc", "maxc", HALF2.of(LEFT), [2]),
    ("f16v4maxc", "maxc", HALF4.of(LEFT), [2, 0.5]),
]
BUILTIN_FAMILIES = [
    ("and_i32", "and", "12, 10", [Bits(8)]),
    ("or_i32", "or", "12, 10", [Bits(14)]),
    ("and_f32", "and", "-3.0f, 2.0f", [2]),
    ("or_f32", "or", "3.0f, -0.0f", [-3]),
    ("and_v2f32", "and", "(float2){-3, 1.5}, (float2){2, 1}", [2, 1]),
    ("or_v2f32", "or", "(float2){3, 1}, (float2){-2, 1.5}", [-3, 1.5]),
    ("not_f32", "not", "1.0f", [-(4 - 2**-22)]),
    ("not_v2f32", "not", "(float2){1, -2}", [-(4 - 2**-22), 2 - 2**-23]),
    ("f16v2exp", "exp", "(half2){0, 1}", [1, 2.71875]),
    ("f16v2exp2", "exp2", "(half2){3, -1}", [8, 0.5]),
    ("f16v2log2", "log2", "(half2){8, 0.5}", [3, -1]),
    ("f16v2tanh", "tanh", "(half2){0, -20}", [0, -1]),
    ("f32class", "class", "NAN", [2]),
    ("f32v2class", "class", "(float2){-INFINITY, NAN}", [3, 2]),
    ("f16v2class", "class", "__builtin_bit_cast(half2, 0x7e00fc00u)", [3, 2]),
    ("f16v4class", "class", "__builtin_bit_cast(half4, 0x7c01fc007e00fc00ull)", [3, 2, 3, 1]),
]
for test, (of_nan, of_inf, of_one) in {"isnan": (1, 0, 0), "isinf": (0, 1, 0),
                                       "isfinite": (0, 0, 1)}.items():
    BUILTIN_FAMILIES += [
        (f"{test}_f32", test, "NAN", [of_nan]),
        (f"{test}_f32", test, "1.0f", [of_one]),
        (f"{test}_v2f32", test, "(float2){-INFINITY, 1}", [of_inf, of_one]),
        (f"{test}_v2f16", test, "__builtin_bit_cast(half2, 0x7c007e00u)", [of_nan, of_inf]),
        (f"{test}_v4f16", test, "__builtin_bit_cast(half4, 0x0000fc003c007e00ull)",
         [of_nan, of_one, of_inf, of_one]),
    ]
FAMILIES = [
    ("andc_i32", "andc", "12, 10", [Bits(4)]),
    ("andc_f32", "andc", "-3.0f, -0.0f", [3]),
    ("andc_v2f32", "andc", "(float2){-3, -1}, (float2){-0.0f, 0}", [3, -1]),
    ("f32clamp", "clamp", "5.0f, (float2){-1, 1}", [1]),
    ("f32v2clamp", "clamp", f"{FLOAT2.of(LEFT)}, (float2){{-2, 1}}", [-2, 1]),
    ("f16v2clamp", "clamp", f"{HALF2.of(LEFT)}, (half2){{-2, 1}}", [-2, 1]),
    ("f16v4clamp", "clamp", f"{HALF4.of(LEFT)}, (half2){{-2, 1}}", [-2, 1, 0.5, -1]),
    ("f16v2sum", "sum", HALF2.of(LEFT), [-1]),
    ("f16v4sum", "sum", HALF4.of(LEFT), [-1, -0.5]),
    ("f16v2ln", "ln", "(half2){1, 2}", [0, 0.693359375]),
    ("f16v2sigm", "sigm", "(half2){0, 20}", [0.5, 1]),
    ("f32sigm", "sigm", "0.0f", [0.5]),
    ("f32v2rmask", "rmask", "(float2){1, 2}, __builtin_bit_cast(float, 65536)", [1, 2]),
    ("f16v4rmask", "rmask", f"{HALF4.of(RIGHT)}, __builtin_bit_cast(float, 65536)", RIGHT),
    ("f32v2rmask", "rmask", "(float2){1, 2}, 0.0f", [0, 0]),
]
MASKS = []
for width in [FLOAT, FLOAT2, HALF2, HALF4]:
    operands, lanes = f"{width.of(LEFT)}, {width.of(RIGHT)}", list(zip(LEFT, RIGHT))[:width.n_lanes]
    FAMILIES += [(width.prefix + name, name, operands, [work(a, b) for a, b in lanes])
                 for name, work in LANE_BY_LANE.items()]
    as_integers = {"f32": "int", "f32v2": "int2", "f16v2": "short2", "f16v4": "short4"}[width.prefix]
    MASKS += [(width.prefix + name, name, operands, [-int(holds(a, b)) for a, b in lanes],
               as_integers) for name, holds in COMPARISONS.items()]


def calls(prefix, column, rows):
    """Each row's expression and lanes, under its builtin's name (column 0) or its short one."""
    return [(f"__builtin_bit_cast({row[4]}, {call})" if row[4:] else call, row[3])
            for row in rows for call in [f"{prefix}{row[column]}({row[2]})"]]


# These run in order. $TAS is upper register 8, $FP_CLR is 1, and $DBG_DATA is register 112.
WITH_STATE = [
    ("(__builtin_ipu_put(77, 112), __builtin_ipu_get(112))", [Bits(77)]),
    ("(__builtin_ipu_uput(0x40400000u, 8), __builtin_ipu_ugetf(8))", [3]),
    ("(__builtin_ipu_uputf(2, 8), __builtin_ipu_uget(8))", [Bits(0x40000000)]),
    (f"(__builtin_ipu_uput(8u, 1), __builtin_ipu_f32v2axpy({PAIRS}))", [0, 0]),
    ("__builtin_ipu_f32v2gina((float2){0, 0}, 0)", [7, 10]),
    ("(__builtin_ipu_f16v2cmac((half2){1, 2}, (half2){3, 4}), "
     "__builtin_ipu_f16v4cmac((half4){1, 1, 2, 2}, (half4){1, 2, 3, 4}), "
     "__builtin_ipu_f16v2gina((half2){0, 0}, 0))", [14, 14]),
    ("(__builtin_ipu_f32v2aop((float2){2, 2}, (float2){3, 3}, 0), "
     "__builtin_ipu_f32v2gina((float2){0, 0}, 0))", [6, 6]),
    ("__builtin_ipu_get_worker_id() == worker", [1]),
    ("__builtin_ipu_get_vertex_base() == v", [1]),
    ("__builtin_ipu_get_scount_l() > 0 && __builtin_ipu_get_scount_u() == 0", [1]),
    ("__builtin_ipu_tapack((void *)8, (void *)16, (void *)0)", [Bits(8), Bits(16)]),
]

ONE_OPERAND = {
    "exp2": lambda x: 2**x, "sigmoid": lambda x: 1 / (1 + math.exp(-x)), "rsqrt": lambda x: x**-0.5,
    "cbrt": lambda x: x**(1 / 3), "tgamma": math.gamma,
    **{name: getattr(math, name) for name in """exp log log2 tanh sqrt acos asin asinh atan atanh cos
       cosh erf erfc expm1 lgamma log10 log1p sin sinh tan""".split()}}
ROUNDINGS = {"ceil": [3, -1, 1, -2], "floor": [2, -2, 0, -3], "trunc": [2, -1, 0, -2],
             "round": [3, -2, 1, -2], "rint": [2, -2, 1, -2], "nearbyint": [2, -2, 1, -2],
             "fabs": [2.5, 1.5, 0.75, 2.25]}
TWO_OPERANDS = {"fmax": max, "fmin": min, "fdim": lambda a, b: max(a - b, 0),
                **{name: getattr(math, name)
                   for name in "copysign atan2 fmod hypot remainder".split()}}


def vector_math(width):
    def row(name, work, *operands):
        return (f"ipu::{name}({', '.join(map(width.of, operands))})",
                [work(*lane) for lane in zip(*operands)][:width.n_lanes])
    fractions = [0.5, 0.25, 0.75, 0.125]
    return [*(row(name, work, fractions) for name, work in ONE_OPERAND.items()),
            *(row(name, work, LEFT, [2.5, -3, 4, 0.75]) for name, work in TWO_OPERANDS.items()),
            *((f"ipu::{name}({width.of([2.5, -1.5, 0.75, -2.25])})", lanes[:width.n_lanes])
              for name, lanes in ROUNDINGS.items()),
            row("acosh", math.acosh, [2, 3, 1.5, 4]), row("pow", pow, fractions, RIGHT),
            row("fma", lambda a, b, c: a * b + c, LEFT, RIGHT, fractions)]


class IpuPathTest(PoplarTest):
    def setUp(self):
        if not shutil.which("clang"):
            self.skipTest("clang is not installed")
        super().setUp()

    def assert_all_pass(self, **tests):
        cases = self.run_tests(**{name: {**test, "path": "ipu"} for name, test in tests.items()})
        self.assertEqual({case["status"] for case in cases.values()}, {"pass"})


class Functions(IpuPathTest):
    def kernel_test(self, source, headers, body, fields, **keys):
        """`fields` maps each name to its C type, and to its keys in the spec."""
        members = " ".join(f"{c_type} *{name};" for name, (c_type, _) in fields.items())
        self.write(source, "".join(f"#include <{header}>\n" for header in headers) +
                   f"#include <tilecheck/kernel.h>\nstruct state {{ {members} }};\n"
                   f"TC_KERNEL(kernel, struct state)\n{{\n{body}\n}}\n")
        return {"codelet": "custom", "source": source, "entry": "kernel", "workers": 1,
                "path": "ipu", "fields": [{"name": name, **rest}
                                          for name, (_, rest) in fields.items()], **keys}

    def check_values(self, source, headers, rows, tolerance=None):
        """Stores the lanes of each row's expression, and expects the row's own."""
        expect, lines = {"numbers": [0], "words": [0]}, ["v->numbers[0] = v->words[0] = 0;"]
        for expression, lanes in rows:
            lines.append(f"{{ const __auto_type got = {expression};")
            for index, lane in enumerate(lanes):
                name = "words" if isinstance(lane, Bits) else "numbers"
                lines[-1] += f" v->{name}[{len(expect[name])}] = got{f'[{index}]' * (len(lanes) > 1)};"
                expect[name].append(lane)
            lines[-1] += " }"
        loosened = {"tolerance": tolerance} if tolerance else {}
        fields = {"numbers": ("float", {"role": "out", "type": "float", **loosened}),
                  "words": ("unsigned", {"role": "out", "type": "uint"})}
        self.assert_all_pass(t=self.kernel_test(source, ["math.h", *headers], "\n".join(lines),
                                                fields, expect=expect))

    def test_builtins_need_no_header(self):
        rows = calls("__builtin_ipu_", 0, SINGLES + BUILTIN_FAMILIES + FAMILIES + MASKS)
        for source in ["k.c", "k.cpp"]:
            with self.subTest(source):
                self.check_values(source, [], rows + WITH_STATE)

    def test_overloaded_builtins(self):
        rows = calls("__builtin_ipu_", 1, BUILTIN_FAMILIES + FAMILIES + MASKS) + [
            ("__builtin_ipu_exp(0.0f)", [1]), ("__builtin_ipu_exp2(3.0f)", [8]),
            ("__builtin_ipu_ln(1.0f)", [0]), ("__builtin_ipu_log2(8.0f)", [3]),
            ("__builtin_ipu_tanh(-20.0f)", [-1]), ("__builtin_ipu_andc(12u, 10)", [Bits(4)]),
            ("(__builtin_ipu_uput(1.5f, 8), __builtin_ipu_uget(8))", [Bits(0x3fc00000)]),
            ("(__builtin_ipu_uput(8, 1), __builtin_ipu_cmac((half2){1, 2}, (half2){3, 4}), "
             "__builtin_ipu_gina((float2){0, 0}, 0))", [11, 0])]
        for source in ["k.c", "k.cpp"]:
            with self.subTest(source):
                self.check_values(source, ["ipu_builtins.h"], rows)

    def test_intrinsics(self):
        rows = calls("ipu::", 1, SINGLES + FAMILIES + MASKS)
        self.check_values("k.cpp", ["ipu_intrinsics"], rows + [
            ("ipu::clz(256)", [23]), ("ipu::popc(0x1234)", [5]), ("ipu::ln(1.0f)", [0]),
            ("ipu::roll16(short2{1, 2}, short2{3, 4})", [2, 3]),
            ("ipu::sort4x16hi(half2{1, 2}, half2{3, 4})", [2, 4]),
            ("ipu::sort4x16lo(ushort2{1, 2}, ushort2{3, 4})", [1, 3])])

    def test_vector_math(self):
        for width in [FLOAT, FLOAT2, FLOAT4, HALF, HALF2, HALF4]:
            with self.subTest(width.type):
                self.check_values("k.cpp", ["ipu_vector_math"], vector_math(width),
                                  {"rel": 2**-10 if "half" in width.type else 2**-21})

    def test_random_numbers_are_the_generators(self):
        self.check_values("k.c", ["tilecheck/prng.h"], [
            (f"({{ __builtin_ipu_uput(5u, 7); tc_prng seeded = tc_prng_seed(5);"
             f" const tc_draw draw = tc_prng_draw(&seeded); {holds}; }})", [1])
            for holds in [
                "__builtin_ipu_urand64() == draw.first",
                "__builtin_ipu_urand32() == (uint32_t)draw.first",
                "fabsf(__builtin_ipu_urand_f32() + 0.5f - (uint32_t)draw.first * 0x1p-32f) < 1e-6f",
                "fabsf(__builtin_ipu_urand_f16() + 0.5f - (uint16_t)draw.first * 0x1p-16f) < 1e-3f",
                "__builtin_ipu_f32v2grand()[1] == tc_prng_gaussian(draw.second)",
                "__builtin_ipu_f16v2grand()[0] == tc_prng_gaussian(draw.first)"]])

    def test_conversions_of_a_c_kernel(self):
        self.check_values("k.c", ["tilecheck/half.h"], [
            ("tc_half_to_float(tc_float_to_half(2049))", [2048]),
            ("tc_quarter_to_float(0xcc, TC_METADATA(TC_F143, -2))", [-0.75]),
            ("tc_quarter_to_half(0x48, TC_F152)", [4]),
            ("tc_float_to_quarter(3, TC_F152)", [Bits(0x46)]),
            ("tc_half_to_quarter(1, TC_F143)", [Bits(0x40)]),
            ("tc_convert_value(-(1ll << 40), (tc_conversion){TC_LONGLONG, TC_FLOAT})",
             [Bits(0xd3800000)]),
            ("({ const short from[] = {-2, 7}; float2 to;"
             " tc_convert(&to, from, 2, (tc_conversion){TC_SHORT, TC_FLOAT}); to; })", [-2, 7])])

    def test_loads_and_stores_move_their_pointers(self):
        def test(source, first):
            fields = {"x": ("const half", {"role": "in", "type": "half", "align": 8}),
                      "y": ("half", {"role": "out", "type": "half", "align": 8})}
            return self.kernel_test(source, ["ipu_memory_intrinsics"], f"""
                auto *from = (const half4 *)(v->x + {first});
                auto *to = (half4 *)v->y + 1;
                ipu::store_postinc(&to, ipu::load_postinc(&from, 2), -1);
                ipu::store_postinc(&to, ipu::load_postinc(&from, 2), -1);""", fields,
                inputs={"x": list(range(16))}, expect={"y": [8, 9, 10, 11, 0, 1, 2, 3]})
        cases = self.run_tests(status=1, sound=test("a.cpp", 0), faulty=test("b.cpp", 2))
        self.assertEqual(cases["sound"]["status"], "pass")
        self.assertIn("misaligned", kinds(cases["faulty"]))
        self.assertIn("b.cpp:9", cases["faulty"]["findings"][0]["message"])

    def test_what_cannot_go_on_says_why(self):
        reasons = {"__builtin_assume(worker > 9)": "__builtin_assume(worker > 9) is false",
                   "__builtin_unreachable()": "it reached __builtin_unreachable()",
                   "__builtin_ipu_get_tile_id()": "get_tile_id(), which tilecheck does not model"}
        fields = {"y": ("int", {"role": "out", "type": "int"})}
        for statement, reason in reasons.items():
            with self.subTest(statement):
                test = self.kernel_test("k.c", [], f"*v->y = 1; {statement};", fields,
                                        expect={"y": [1]})
                case = self.run_tests(status=1, t=test)["t"]
                self.assertEqual(kinds(case), {"crash"})
                self.assertIn(reason, case["findings"][0]["message"])


def layouts_test(class_name, device, inputs, expect, **state):
    fields = {**{name: {} for name in {**inputs, **expect}},
              **{name: {"value": value} for name, value in state.items()}}
    return vertex_test("layouts.cpp", class_name, fields, device=device, inputs=inputs, expect=expect)


class Fields(IpuPathTest):
    def test_every_pointer(self):
        everywhere = [("SPAN", 1), ("SHORT_SPAN", 1), ("ONE_PTR", 1), ("SCALED_PTR128", 16),
                      ("COMPACT_PTR", 8)]
        only_ipu1 = [("SCALED_PTR32", 4), ("SCALED_PTR64", 8), ("COMPACT_PTR", 2),
                     ("COMPACT_PTR", 4), ("COMPACT_PTR", 8), ("COMPACT_PTR", 16)]
        self.assert_all_pass(**{
            f"{device}-{layout}-{align}": layouts_test(
                f"Flat<short, Layout::{layout}, {align}>", device, {"in": [5, 6, 7]},
                {"out": [7, 5, 6]}, count=3, step=1, order=[2, 0, 1])
            for device, layouts in [("ipu2", everywhere), ("ipu1", only_ipu1)]
            for layout, align in layouts})

    def test_vectors_of_rows(self):
        self.assert_all_pass(**{
            f"{device}-{outer}": layouts_test(
                f"Nested<half, Layout::{outer}, Layout::{inner}>", device,
                {"in": [[1], [2, 3], [4, 5, 6]], "extra": [7, 8, 9]}, {"out": [1, 7, 3, 8, 6, 9]})
            for device, outer, inner in [("ipu2", "SPAN", "SHORT_SPAN"),
                                         ("ipu21", "ONE_PTR", "SCALED_PTR128"),
                                         ("ipu1", "COMPACT_PTR", "COMPACT_PTR")]})

    def test_lists(self):
        rows = [list(range(index, index + 1 + index % 3)) for index in range(300)]
        self.assert_all_pass(**{
            f"{device}-{layout}-{align}": layouts_test(
                f"Listed<short, ListLayout::{layout}, {align}>", device, {"in": rows},
                {"out": [row[::-1] for row in rows]}, first=0, step=1)
            for device, layout, align in [("ipu2", "DELTANELEMENTS", 1),
                                          ("ipu21", "COMPACT_DELTAN", 8),
                                          ("ipu1", "COMPACT_DELTAN", 4)]})

    def test_metadata_follows_each_pointer_to_quarters(self):
        fields = {name: {"format": "F143", "scale": scale}
                  for scale, name in enumerate(["one", "flat", "rows", "list"])}
        inputs = {"one": [0x40], "flat": [0, 0x40], "rows": [[0], [0, 0x40]], "list": [[0], [0x40]]}
        self.assert_all_pass(t=vertex_test(
            "layouts.cpp", "Scaled", {**fields, "out": {}}, device="ipu21",
            inputs={name: {"bits": bits} for name, bits in inputs.items()},
            expect={"out": [1, 2, 4, 8]}))

    def test_names_that_both_paths_have(self):
        self.assert_all_pass(limits=limits_test(), lanes=lanes_test(),
                             software=quarter_names_test(device="ipu2"),
                             instructions=quarter_names_test(device="ipu21"))

    def test_a_store_to_a_non_const_input_is_a_finding(self):
        self.write("old.cpp", OLD_STYLE)
        fields = {"in": {}, "rows": {}, "one": {}, "sum": {}, "stores": {"value": 1}}
        case = self.run_tests(status=1, t=vertex_test(
            "old.cpp", "Old", fields, path="ipu",
            inputs={"in": [1, 2], "rows": [[10], [20]], "one": [300]}, expect={"sum": [322]}))["t"]
        self.assertEqual(kinds(case), {"input-modified"})
