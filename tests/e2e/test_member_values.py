"""Values for members that are structs, arrays, enums and bit-fields."""

from declarations import DeclarationTest, UnderClang, notes, tensor
from workspace import kinds

CLASSES = """
    #include <array>
    #include <ipudef.h>
    #include <poplar/Vertex.hpp>
    using namespace poplar;
    enum class Mode : signed char { ADD, SUB = 5, BACK = -2 };
    struct Tap { short at; float gain; };
    struct Params {
        char tag; long wide; half scale; int offsets[2]; Mode mode;
        unsigned low : 3; int high : 7;
        union { unsigned whole; unsigned char bytes[4]; };
        float *pointer;
    };
    struct Base : Vertex { Output<Vector<float>> out; bool on : 1; };
    struct All : Base {
        int small : 2 * 2;
        Params params;
        Tap taps[2];
        std::array<std::array<unsigned char, 2>, 2> table;
        int grid[2][3];
        Mode mode;
        Vector<Tap> more;
        Vector<Mode> modes;
        void compute()
        {
            const float found[] = {
                float(on), float(small), float(params.tag), float(params.wide), float(params.scale),
                float(params.offsets[1]), float(params.mode), float(params.low), float(params.high),
                float(params.bytes[1]), float(taps[1].at), taps[1].gain, float(table[1][0]),
                float(grid[1][0]), float(mode), more[more.size() - 1].gain, float(modes[1])};
            for (unsigned i = 0; i < 17; i++) out[i] = found[i];
        }
    };

    struct Pair { long first; unsigned low : 3; int high : 9; };
    struct Device : Vertex {
        Output<Vector<int>> out;    //  0
        Pair pair;                  //  8
        Vector<Tap> taps;           // 16
        unsigned a : 4, b : 4;      // 24
    #ifdef __IPU__
        float2 lanes;               // 32
    #else
        float lanes[2];
    #endif
        half4 four;
        void compute()
        {
            out[0] = pair.first; out[1] = pair.high; out[2] = taps[1].at; out[3] = b;
            out[4] = lanes[1] == 2 ? 0x40000000 : 0;
        }
    };

    struct Small : Vertex {
        Output<float> out; Tap tap; unsigned flag : 2;
        void compute() { *out = tap.at * tap.gain + flag; }
    };
    struct small { float *out; unsigned char flag; Tap tap; };
    void same(const small *v, unsigned, unsigned) { *v->out = v->flag + v->tap.gain * v->tap.at; }
    struct other { float *out; unsigned flag; struct { short at; int gain; } tap; };
    void retyped(const other *v, unsigned, unsigned) { *v->out = v->tap.at; }
    struct lone { float *out; };
    void lacking(const lone *v, unsigned, unsigned) { *v->out = 0; }
"""

ASSEMBLY = """
    .worker
    .globl __runCodelet_Device, plain
    __runCodelet_Device:
        ld32 $m0, $mvertex_base, $mzero, 0
        ld32 $m1, $mvertex_base, $mzero, 2
        st32 $m1, $m0, $mzero, 0
        ldz16 $m1, $mvertex_base, $mzero, 6
        shl $m1, $m1, 20
        shrs $m1, $m1, 23
        st32 $m1, $m0, $mzero, 1
        ld32 $m2, $mvertex_base, $mzero, 4
        lds16 $m1, $m2, $mzero, 4
        st32 $m1, $m0, $mzero, 2
        ldz8 $m1, $mvertex_base, $mzero, 24
        shr $m1, $m1, 4
        st32 $m1, $m0, $mzero, 3
        ld32 $m1, $mvertex_base, $mzero, 9
        st32 $m1, $m0, $mzero, 4
    plain:
        exitz $mzero
"""

KERNEL = """
    enum mode { ADD, SUB = 7 };
    struct tap { char at; float gain; char last; };
    struct state {
        float *out; char before; struct tap tap; char after; int grid[2][2];
        enum mode mode; unsigned low : 3; int high : 6; short n; long wide;
    };
    void kernel(const struct state *v, unsigned worker, unsigned workers)
    {
        const float found[] = {v->before, v->tap.at, v->tap.gain, v->after, v->grid[1][0],
                               v->mode, v->low, v->high, v->n, v->wide};
        for (unsigned i = 0; i < 10; i++) v->out[i] = found[i];
    }
    void untyped(const void *v, unsigned worker, unsigned workers) {}
"""

PARAMS = {"tag": 3, "wide": -70000, "scale": 1.5, "offsets": [1, -2], "mode": "BACK", "low": 7,
          "high": -64, "whole": 0x0900}
ALL = {"on": True, "small": -8, "params": PARAMS, "taps": [[1, 2], {"at": -3, "gain": 0.25}],
       "table": [[1, 2], [3, 4]], "grid": [[1, 2, 3], [4, 5, 6]], "mode": "Mode::SUB",
       "more": [{"gain": 1}, {"gain": 8}], "modes": ["ADD", "BACK"]}
FOUND = [1, -8, 3, -70000, 1.5, -2, -2, 7, -64, 9, -3, 0.25, 3, 4, 5, 8, -2]
DEVICE = {"pair": {"first": -9, "high": -200}, "taps": [None, {"at": -4}], "b": 13, "lanes": [1, 2],
          "four": [1, 2, 3, 4]}
STATE = {"before": 1, "tap": {"at": 2, "gain": 0.5}, "after": 3, "grid": [[1, 2], [4, 8]],
         "mode": "SUB", "low": 5, "high": -32, "n": -6, "wide": -7}


def fields(values):
    return [{"name": name, "value": given} for name, given in values.items() if given is not None]


def everything(changes=None, extra=()):
    return {"source": "k.cpp", "class": "All", "expect": {"out": FOUND},
            "fields": [{"name": "out"}, *fields({**ALL, **(changes or {})}), *extra]}


def params(**changes):
    return {"params": {**PARAMS, **changes}}


def device(changes=None, **keys):
    return {"source": ["k.cpp", "k.S"], "class": "Device", **keys,
            "expect": {"out": [-9, -200, -4, 13, 0x40000000]},
            "fields": [{"name": "out"}, *fields({**DEVICE, **(changes or {})})]}


def small(reference, **keys):
    return {"source": "k.cpp", "class": "Small", "reference": reference, **keys,
            "fields": [{"name": "out"}, *fields({"flag": 3, "tap": [2, 1.5]})]}


def in_c(values=None, **keys):
    return {"source": "k.c", "entry": "kernel", **keys,
            "expect": {"out": [1, 2, 0.5, 3, 4, 7, 5, -32, -6, -7]},
            "fields": [tensor("out", role="out", shape=10), *fields(values or STATE)]}


class Gcc(DeclarationTest):
    def setUp(self):
        super().setUp()
        self.write("k.cpp", CLASSES)
        self.write("k.S", ASSEMBLY)
        self.write("k.c", KERNEL)

    def test_values_reach_the_kernel(self):
        dotted = {"params": None, **{f"params.{name}": given for name, given in PARAMS.items()},
                  "taps": None, "taps[1]": [-3, 0.25], "table": [1, 2, 3, 4]}
        cases = self.run_tests({"nested": everything(), "dotted": everything(dotted), "c": in_c(),
                                "device": device(), "reference": small("same"),
                                "ipu": {**everything(), "path": "ipu"}})
        self.assertNotIn("bit-field", notes(cases["nested"]) + notes(cases["c"]))

    def test_a_part_that_is_left_out_is_named(self):
        tests = {
            "params.scale": everything(params(scale=None)),
            "params.offsets[1]": everything(params(offsets=[1, None])),
            "params.low": everything(params(low=None, high=None)),
            "taps[1]": everything({"taps": [[1, 2], None]}),
            "grid[1]": everything({"grid": [[1, 2, 3], None]}),
            "more[1].gain": everything({"more": [{"gain": 1}, {"at": 1}]}),
            "tap.gain": in_c({**STATE, "tap": {"at": 2}}),
            "pair.high": device({"pair": {"first": -9, "low": 1}}),
            "taps[1].at": device({"taps": [None, {"gain": 1}]}),
            "taps[1].gain": {**everything({"taps": [[1, 2], {"at": -3}]}), "path": "ipu"},
            "b": device({"a": 1, "b": None}),
        }
        cases = self.run_tests({f"t{i}": test for i, test in enumerate(tests.values())}, status=1)
        for i, name in enumerate(tests):
            with self.subTest(name):
                # Beside assembly, compute() reads the part too, and is blamed for that.
                found = [it["message"] for it in cases[f"t{i}"]["findings"]
                         if it["kind"] == "uninitialised-read"]
                self.assertIn(f"'{name}'", "".join(found), cases[f"t{i}"]["findings"])

    def test_a_bit_field_beside_one_that_is_set_reads_as_zero(self):
        in_struct = {name: given for name, given in STATE.items() if name != "low"}
        cases = self.run_tests({"params.low": everything(params(low=None)),
                                "small": everything({"small": None}), "low": in_c(in_struct)}, status=1)
        for name, case in cases.items():
            self.assertEqual(kinds(case), {"mismatch"})
            self.assertIn(f"'{name}' is a bit-field", notes(case))

    def test_mistakes_are_placed_and_explained(self):
        def with_keys(name, **keys):
            return everything({name: None}, [{"name": name, "value": ALL[name], **keys}])

        swapped = {"tap": STATE["tap"], **STATE}
        for test, place, message in [
            (everything(params(scael=1)), '"scael"', "'params' has no member 'scael'; did you mean 'scale'?"),
            (everything(params(mode="SUBB")), '"SUBB"', "no enumerator 'SUBB'; did you mean 'SUB'?"),
            (everything({"mode": "MUL"}), '"MUL"', "expected one of: ADD, SUB, BACK"),
            (everything(params(low=8)), "8", "of 3 bits, which cannot hold 8; give a whole number from 0 to 7"),
            (everything(params(low=-1)), "-1", "from 0 to 7"),
            (everything({"small": 8}), "8", "a signed bit-field of 4 bits"),
            (everything(params(high=-65)), "-65", "from -64 to 63"),
            (everything(params(wide=2**31)), "2147", "integer of 32 bits"),
            (everything(params(tag=0.5)), "0.5", "'params.tag' is an integer"),
            (everything(params(scale=1e9)), "1000", "'params.scale' is a half"),
            (everything(params(tag=[1])), "[1]", "is one number"),
            (everything(params(offsets=[1])), "[1]", "has 1 value here, but it is an array of 2"),
            (everything(params(offsets=1)), "1", "is an array of 2, so it takes a list"),
            (everything(params(pointer=0)), "0", "'params.pointer' cannot be bound"),
            (everything(params(bytes=[1, 2, 3, 4])), "1, 2, 3", "'params.bytes[0]' already has a value"),
            (everything({"params.tag": 4}), "4", "'params.tag' already has a value"),
            (everything({"grid[0][0]": 4}), '"grid[0]', "two fields set 'grid'"),
            (everything({"params": 1}), "1", "is a struct, so it takes a mapping, such as {tag: ...}"),
            (everything({"taps": [[1], [2]]}), "[1]", "it is a struct of 2"),
            (everything({"taps[2].at": 1}), '"taps[2]', "its indices go from [0] to [1]"),
            (everything({"params.tag[0]": 1}), '"params', "'params.tag' is no array"),
            (everything({"more": {"at": 1}}), "{", "is a Vector, so it takes a list"),
            (everything({"more[0].at": 1}), '"more[0]', "give it whole"),
            (with_keys("params", type="int"), '"int"', "leave 'type' out"),
            (with_keys("small", type="float"), '"float"', "type float here, but int in the source"),
            (with_keys("params", layout="span"), '"span"', "takes no 'layout'"),
            (with_keys("params", role="in"), '"in"', "takes no 'role'"),
            (small("retyped"), "1.5", "type float in the kernel, but int in its reference"),
            (small("lacking"), '"flag"', "the reference 'lacking' takes: struct lone has no member 'flag'"),
            (small("untyped", **{"reference-source": "k.c"}), '"flag"', "declare its struct"),
            (small("plain", **{"reference-source": "k.S"}), '"flag"', "has no struct or class"),
            (device({"pair": None}, reference="lacking"), '"taps"', "is a Vector of structs"),
            (in_c({"tap": {"at": 1}}, source="k.S", entry="plain"), "{", "a field of its own, with a 'type'"),
            (in_c(swapped), '"tap"', "the field 'tap' stands before 'before'"),
            (in_c({**STATE, "hihg": 1}), '"hihg"', "did you mean 'high'?"),
        ]:
            with self.subTest(message):
                messages, found = self.refusal(test)
                self.assertIn(message, messages)
                self.assertTrue(found.startswith(place), found)

    def test_the_golden_line_follows_values_and_not_their_spelling(self):
        self.write_spec({"t": everything()})
        self.tilecheck("regen", "s.yaml")
        respelt = {"params": {**dict(reversed(PARAMS.items())), "mode": -2, "tag": None},
                   "params.tag": 3, "mode": 5, "grid": [1, 2, 3, 4, 5, 6], "modes": [0, -2]}
        self.write_spec({"t": everything(respelt)})
        self.tilecheck("run", "s.yaml")
        self.write_spec({"t": everything(params(offsets=[2, -2]))})
        self.assertEqual(kinds(self.results("run", "s.yaml", status=1)["s/t"]), {"golden-stale"})

    def test_a_second_run_reads_no_debug_data(self):
        self.run_tests({"t": everything()})
        self.write("bin/readelf", "#!/bin/sh\nexit 1\n").chmod(0o755)
        self.tilecheck("list", "s.yaml", env={"PATH": f"{self.dir / 'bin'}:{self.env['PATH']}"})


class Clang(UnderClang, Gcc):
    pass
