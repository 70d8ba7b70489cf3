"""What a Poplar class declares, and the host would let pass."""

import json

from declarations import DeclarationTest, UnderClang, notes
from workspace import ROOT, kinds

CLASSES = """
    #include <poplar/Vertex.hpp>
    using namespace poplar;

    template <VectorLayout L, int Use> struct Sized : Vertex {
        Input<Vector<float, L>> plain;
        Vector<Input<Vector<float>>, L> outer;
        Vector<Input<Vector<float, L>>> inner;
        Output<float> sum;
        void compute()
        {
            *sum = plain[0] + *plain.begin() + outer[0].size() + inner.size();
            if constexpr (Use == 1) *sum += plain.size();
            if constexpr (Use == 2) for (float x : plain) *sum += x;
            if constexpr (Use == 3) *sum += outer.empty();
            if constexpr (Use == 4) *sum += inner[0].end() - inner[0].begin();
        }
    };

    template <VectorLayout L, bool Interleaved = false> struct Far : Vertex {
        Input<Vector<float>> big;
        Input<Vector<float, L>> a, b;
        Output<Vector<float, L, 8, Interleaved>> far;
        void compute() { far[0] = &far[0] < &big[0]; }
    };

    template <VectorListLayout L> struct List : Vertex {
        Input<VectorList<char, L>> rows;
        void compute() {}
    };

    struct Flags : Vertex {
        unsigned mode : 2, n;
        void compute() {}
    };

    struct Narrow : Vertex {
        enum class Mode : unsigned char { A, B } mode;
        void compute() {}
    };
"""


def vertex(class_name, keys=None, **fields):
    return {"source": "k.cpp", "class": class_name, **(keys or {}),
            "fields": [{"name": name, **rest} for name, rest in fields.items()]}


def sized(layout, use):
    return vertex(f"Sized<VectorLayout::{layout}, {use}>", plain={"shape": 2}, outer={"rows": [1]},
                  inner={"rows": [1]}, sum={})


def far(arguments, big=1, a=1, b=1, **keys):
    return vertex(f"Far<VectorLayout::{arguments}>", keys, big={"shape": big}, a={"shape": a},
                  b={"shape": b}, far={"shape": 1})


class Gcc(DeclarationTest):
    def setUp(self):
        super().setUp()
        self.write("k.cpp", CLASSES)

    def test_only_a_span_has_a_size(self):
        self.run_tests({"unused": sized("ONE_PTR", 0), "span": sized("SHORT_SPAN", 2)})
        for use, layout in enumerate(["SCALED_PTR128", "ONE_PTR", "COMPACT_PTR", "SCALED_PTR32"], 1):
            messages, _ = self.refusal(sized(layout, use))
            self.assertIn("only if its layout is SPAN or SHORT_SPAN", messages)
            self.assertIn(f"k.cpp:{11 + use}:", messages)

    def test_a_scaled_pointer_is_placed_within_reach(self):
        is_moved, stays = {"expect": {"far": [1]}}, {"expect": {"far": [0]}}
        cases = self.run_tests({
            "moved": far("SCALED_PTR64", big=70000, a=60000, **is_moved),
            "near": far("SCALED_PTR64", **stays), "ipu1": far("SCALED_PTR64", device="ipu1"),
            "wide": far("SCALED_PTR128", big=140000, **stays)})
        self.assertIn("'far' has layout scaled-ptr64, which ipu2 lacks", notes(cases["near"]))
        self.assertEqual(notes(cases["ipu1"]) + notes(cases["wide"]), "")
        self.run_tests({"near": far("SCALED_PTR64")}, "--strict", status=1)

    def test_a_scaled_pointer_that_cannot_reach_is_a_finding(self):
        cases = self.run_tests({"full": far("SCALED_PTR64", a=60000, b=60000),
                                "interleaved": far("SCALED_PTR32, true")}, status=1)
        for case, why in (cases["full"], "no room"), (cases["interleaved"], "not interleaved"):
            self.assertEqual(kinds(case), {"out-of-memory"})
            self.assertRegex(json.dumps(case["findings"]), f"only addresses below 0x80000.*{why}")

    def test_a_list_counts_only_as_far_as_its_bits(self):
        def rows(layout, lengths):
            return vertex(f"List<VectorListLayout::{layout}>", rows={"rows": lengths})
        self.run_tests({"fits": rows("DELTANELEMENTS", [2047])})
        messages, place = self.refusal(rows("DELTANELEMENTS", [2048]))
        self.assertIn("2048 elements in a row, but its layout, delta-n-elements", messages)
        self.assertTrue(place.startswith('"rows"'), place)
        self.assertIn("4096 rows", self.refusal(rows("DELTAN", "4096x1"))[0])

    def test_state_that_would_lose_its_value(self):
        cases = self.run_tests({"flags": vertex("Flags", n={"value": 1}),
                                "fits": vertex("Narrow", mode={"type": "uint", "value": 1})})
        self.assertIn("'mode' is a bit-field of Flags", notes(cases["flags"]))
        self.assertEqual(notes(cases["fits"]), "")
        messages, _ = self.refusal(vertex("Narrow", mode={"type": "uint", "value": 257}))
        self.assertIn("'mode' has a value that is too large", messages)

    def test_a_stand_in_of_the_other_kind_gets_a_note(self):
        source = (ROOT / "tests/e2e/vertices/stand_ins.cpp").read_text()
        self.write("k.cpp", source + """
            struct Plain : Vertex {
                Input<Vector<float>> src; Output<Vector<half>> dst; unsigned numElems;
                void compute() { std::copy(src.begin(), src.end(), dst.begin()); }
            };
        """)
        multi = "demo::Cast1D<float,half>"
        cases = self.run_tests({
            f"{name}-{kind}": {"codelet": "cast", "vertex": kind, "from": "float", "to": "half",
                               "size": 9, "source": "k.cpp", "class": class_name}
            for name, class_name in [("plain", "Plain"), ("multi", multi)]
            for kind in ["Cast1D", "Cast1DSingleWorker"]})
        self.assertIn("Plain is a Vertex, but it stands in for a MultiVertex", notes(cases["plain-Cast1D"]))
        self.assertIn("is a MultiVertex, but it stands in for a Vertex",
                      notes(cases["multi-Cast1DSingleWorker"]))
        self.assertEqual(notes(cases["multi-Cast1D"]) + notes(cases["plain-Cast1DSingleWorker"]), "")


class Clang(UnderClang, Gcc):
    pass
