"""The less common headers and names of Poplar's SDK, on the portable path."""

from test_poplar import PoplarTest, vertex_test
from workspace import kinds

OLD_STYLE = """
    #include <poplar/Vertex.hpp>
    using namespace poplar;
    static float first(float *values) { return values[0]; }
    struct Old : Vertex {
        Input<Vector<float>> in;
        Input<VectorList<float>> rows;
        Input<float> one;
        Output<float> sum;
        bool stores;
        void compute()
        {
            float *p = &in[0], &alone = *one;
            sum = p[1] + first(rows[1].data()) + alone;
            if (stores)
                in[1] = 0;
        }
    };
"""


def limits_test(**keys):
    expect = {"out": {"bits": [0, 1, 0x7bff, 0xfbff, 0x1400, 0x3c00, 0x2e66, 0xc100]}}
    return vertex_test("sdk_names.cpp", "Limits", {"out": {}}, expect=expect, **keys)


def quarter_names_test(**keys):
    # F143 has a bias of 8, and F152 of 16. The scale of -1 doubles what `out` stores.
    fields = {"in": {"format": "F143", "scale": -2}, "narrow": {}, "bytes": {}, "wide": {},
              "out": {"format": "F152", "scale": -1}}
    return vertex_test(
        "sdk_names.cpp", "QuarterNames", fields, **keys,
        inputs={"in": {"bits": [0x40, 0xcc]}, "narrow": [3]},
        expect={"bytes": [0x40, 0xcc], "wide": [0.25, -0.75],
                "out": {"bits": [0x44, 0x48, 0x4a, 0xc6, 0x40, 0x80, 0x7f, 0x12]}})


def lanes_test(**keys):
    return vertex_test(
        "sdk_names.cpp", "Lanes", {name: {} for name in "xyz"}, **keys,
        inputs={"x": [1, 1, 1, 1, 2, 3, 4, 5], "y": [10] * 8, "z": [1.5, 5]},
        expect={"y": [9, 8, 7, 6, 8, 4, -2, -10], "z": [3, 15]})


class SdkNames(PoplarTest):
    def test_limits_and_literals_of_half(self):
        self.assertEqual(self.run_tests(t=limits_test())["t"]["status"], "pass")

    def test_names_of_quarter(self):
        self.assertEqual(self.run_tests(t=quarter_names_test())["t"]["status"], "pass")

    def test_vector_types(self):
        self.assertEqual(self.run_tests(t=lanes_test())["t"]["status"], "pass")

    def test_non_const_inputs_may_be_read_but_not_written(self):
        self.write("old.cpp", OLD_STYLE)

        def test(stores):
            fields = {"in": {}, "rows": {}, "one": {}, "sum": {}, "stores": {"value": stores}}
            return vertex_test("old.cpp", "Old", fields,
                               inputs={"in": [1, 2], "rows": [[10], [20]], "one": [300]},
                               expect={"sum": [322]})
        cases = self.run_tests(status=1, reads=test(0), writes=test(1))
        self.assertEqual(cases["reads"]["status"], "pass")
        self.assertIn("a newer SDK refuses it", cases["reads"]["notes"][0]["message"])
        self.assertEqual(kinds(cases["writes"]), {"input-modified"})

    def test_headers_of_the_ipu_say_which_key_they_need(self):
        for header in ["ipu_builtins.h", "ipu_intrinsics", "ipu_memory_intrinsics",
                       "ipu_vector_math"]:
            with self.subTest(header):
                self.write("bare.cpp", f"#include <{header}>\n")
                self.assertIn(f"<{header}> is only for the IPU: give the test 'path: ipu'",
                              self.refusal(vertex_test("bare.cpp", "V", {"out": {"shape": 1}})))

    def test_ipudef_serves_c(self):
        self.write("k.c", """
            #include <ipudef.h>
            struct state { const half *in; float *out; };
            TC_KERNEL(widen, struct state)
            {
                const float2 pair = {tc_half_to_float(v->in[0]), tc_half_to_float(v->in[1])};
                *(float2 *)v->out = pair + pair;
            }
        """)
        fields = [{"name": "in", "role": "in", "type": "half"},
                  {"name": "out", "role": "out", "type": "float", "align": 8}]
        cases = self.run_tests(t={"codelet": "custom", "source": "k.c", "entry": "widen",
                                  "fields": fields, "inputs": {"in": [1.5, -4]},
                                  "expect": {"out": [3, -8]}})
        self.assertEqual(cases["t"]["status"], "pass")


class SdkNamesUnderClang(SdkNames):
    compiler = "clang++"
