"""Poplar C++ vertices, under g++ and clang++."""

import json
import shutil

from workspace import ROOT, WorkspaceTest, kinds

VERTICES = ROOT / "tests" / "e2e" / "vertices"


def vertex_test(source, class_name, fields, **keys):
    """`fields` maps each name to its other keys."""
    return {"codelet": "custom", "source": source, "class": class_name,
            "fields": [{"name": name, **rest} for name, rest in fields.items()], **keys}


def faulty_test(fault, changes=None, **keys):
    fields = {"fault": {"value": fault}, "in": {"shape": 5}, "out": {"shape": 5},
              "rows": {"rows": [2, 1]}, "state": {"value": [1, 2, 3]}}
    return vertex_test("faulty.cpp", "Faulty", {**fields, **(changes or {})}, **keys)


class PoplarTest(WorkspaceTest):
    compiler = "g++"

    def setUp(self):
        if not shutil.which(self.compiler):
            self.skipTest(f"{self.compiler} is not installed")
        super().setUp()
        self.env["CXX"] = self.compiler
        shutil.copytree(VERTICES, self.dir, dirs_exist_ok=True)

    def write_spec(self, tests):
        named = [{"name": name, **test} for name, test in tests.items()]
        return self.write("s.yaml", json.dumps({"tests": named}, indent=1))

    def run_tests(self, status=0, **tests):
        self.write_spec(tests)
        cases = self.results("run", "s.yaml", "--no-golden", status=status)
        return {name.removeprefix("s/"): case for name, case in cases.items()}

    def refusal(self, test):
        self.write_spec({"t": test})
        return self.tilecheck("run", "s.yaml", "--no-golden", status=2).stderr


class Vertices(PoplarTest):
    def test_scalars_and_state(self):
        outputs = {"assigned": [-3], "starred": [-4], "arrowed": [30], "copied": [-3],
                   "total": [107], "doubled": [2, 4, 8]}
        fields = {name: {} for name in [*outputs, "terms", "in"]}
        fields.update(bias={"value": -7}, numTerms={"type": "uint", "value": 3}, sign={"value": 1},
                      picks={"value": [0, 2]}, table={"value": [10, 20, 30]})
        cases = self.run_tests(t=vertex_test(
            "surface.cpp", "demo::Scalars<$type>", fields, matrix={"type": ["float", "half"]},
            inputs={"in": [3], "total": [100], "terms": [1, 2, 4]}, expect=outputs))
        self.assertEqual(len(cases), 2)

    def test_lists_and_workers(self):
        inputs = {"rows": [[5, 6, 7], [8]], "picks": [[2, 0], [0, 0, 0]], "counted": [[1], [2, 3]],
                  "owners": [[0], [100]]}
        expect = {"picked": [[7, 5], [8, 8, 8]], "counted": [[4], [3, 4]],
                  "reversed": [[7, 6, 5], [8]]}
        test = vertex_test("surface.cpp", "demo::Lists", {name: {} for name in {**inputs, **expect}},
                           inputs=inputs)
        self.run_tests(six={**test, "expect": {**expect, "owners": [[6], [116]]}},
                       one={**test, "device": "cpu", "expect": {**expect, "owners": [[1], [101]]}})

    def test_alignment_and_constraints(self):
        fields = {"plain": {"shape": 3}, "compact": {"shape": 3}, "rows": {"rows": [1, 2]}}
        fields.update({name: {"shape": 3} for name in ["by4", "by8", "by16", "interleaved"]},
                      alignments={}, isFar={})
        case = self.run_tests(t=vertex_test(
            "surface.cpp", "demo::Places", fields,
            expect={"alignments": [1, 2, 4, 8, 16, 32], "isFar": [1, 1, 0, 1]}))["t"]
        self.assertIn("upper(*plain) != upper(*by4)\\\" was not applied", json.dumps(case["notes"]))

    def test_half(self):
        # Halves lie 2 apart from 2048, so each sum with 1 is a tie that goes back to 2048.
        def test(nanoo, overflowed):
            return vertex_test(
                "surface.cpp", "demo::Halves", {name: {} for name in "a b wide out exact".split()},
                nanoo=nanoo, inputs={"a": [2048], "b": [1], "wide": [70000]},
                expect={"out": [2048, 2048, overflowed, 1 + 2**-10, 4096], "exact": [2048, 2049]})
        self.run_tests(nan=test(True, "nan"), saturates=test(False, 65504))

    def test_quarter(self):
        def test(nanoo, overflowed):
            fields = {"in": {"format": "F143", "scale": -2}, "large": {}, "asHalf": {},
                      "asFloat": {}, "out": {"format": "F152", "scale": -1}}
            return vertex_test(
                "surface.cpp", "demo::Quarters", fields, nanoo=nanoo,
                inputs={"in": {"bits": [0x40, 0xcc]}, "large": [40000]},
                expect={"asHalf": [0.25, -0.75], "asFloat": [0.25, -0.75],
                        "out": {"bits": [[0x3c, 0xc2], [overflowed, 0x80, 0x7f]]}})
        self.run_tests(nan=test(True, 0x80), saturates=test(False, 0x7f))

    def test_faults_name_the_users_line(self):
        faults = [
            ("worker-race", "worker-race", "out"),
            ("uninitialised-read", "uninitialised-read", "out[2]"),
            ("subscript", "out-of-bounds-write", "out"),
            ("iterator", "out-of-bounds-read", "in"),
            ("pointer", "out-of-bounds-write", "out"),
            ("reinterpret", "misaligned", "in"),
            ("const-cast", "input-modified", "in[0]"),
            ("algorithm", "out-of-bounds-write", "out"),
            ("row", "out-of-bounds-read", "the 2 rows of 'rows'"),
            ("state", "out-of-bounds-read", "the 3 values of 'state'"),
            ("unbound-tensor", "uninitialised-read", "'forgotten'"),
            ("unbound-state", "uninitialised-read", "'forgottenCount'"),
            ("assert", "crash", "out.size() == 0"),
            ("overflow", "fp-exception", ""),
            ("wrapped-index", "out-of-bounds-read", "before"),
        ]
        tests = {mark: faulty_test(number, traps=mark == "overflow")
                 for number, (mark, _, _) in enumerate(faults, 1)}
        cases = self.run_tests(status=1, sound=faulty_test(0), refuses=faulty_test(16), **tests)
        self.assertEqual(cases["sound"]["status"], "pass")
        self.assertEqual(kinds(cases["refuses"]), {"crash"})
        self.assertIn("compute() returned false", cases["refuses"]["findings"][0]["message"])
        lines = (VERTICES / "faulty.cpp").read_text().splitlines()
        for mark, kind, words in faults:
            with self.subTest(mark):
                line = next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {mark}"))
                found = [json.dumps(f) for f in cases[mark]["findings"] if f["kind"] == kind]
                self.assertTrue(any(words in text and f"faulty.cpp:{line}" in text for text in found),
                                cases[mark]["findings"])

    def test_state_that_workers_share_is_a_race(self):
        self.write("shared.cpp", """
            #include <poplar/Vertex.hpp>
            template <bool Shares> struct Wave : poplar::MultiVertex {
                poplar::Input<poplar::Vector<float>> in;
                poplar::Output<poplar::Vector<float>> out;
                float scratch[6];
                void compute(unsigned id)
                {
                    scratch[Shares ? 0 : id] = in[id];
                    const float angle = scratch[Shares ? 0 : id];
                    out[id] = std::sin(angle) + std::cos(angle);
                }
            };
        """)
        fields = {"in": {"shape": 6}, "out": {"shape": 6}}
        cases = self.run_tests(1, **{shares: vertex_test("shared.cpp", f"Wave<{shares}>", fields)
                                     for shares in ("true", "false")})
        self.assertEqual((kinds(cases["true"]), kinds(cases["false"])), ({"worker-race"}, set()))
        self.assertIn("shared.cpp:8 stores to the vertex's state", cases["true"]["findings"][0]["message"])

    def test_cast_leaves_out_forbidden_pads(self):
        self.write_spec({"t": {
            "codelet": "cast", "source": "stand_ins.cpp", "class": "demo::$vertex<$from,$to>",
            "matrix": {"pad": "0..7", "form": [
                {"vertex": "Cast1D", "from": "uint", "to": "half"},
                {"vertex": "Cast2D", "from": "half", "to": "quarter", "to-scale": 3}]}}})
        summary = self.tilecheck("run", "s.yaml", "--no-golden").stdout
        self.assertTrue(summary.endswith("6 passed, 0 failed\n"), summary)
        self.assertIn("Left out: 10 combinations", summary)

    def test_transpose_and_ctc_stand_ins(self):
        def test(codelet, class_name, **keys):
            return {"codelet": codelet, "source": "stand_ins.cpp", "class": class_name,
                    "type": "half", **keys}
        top_k = {"candidates": 20, "beamwidth": 4}
        rank, reduce = (f"demo::CTC{job}Candidates<half,unsigned>" for job in ["Rank", "Reduce"])
        cases = self.run_tests(
            transpose=test("block-transpose", "demo::Transpose<half>", shape=[32, 8],
                           **{"block-size": 4}),
            rank=test("ctc-rank", rank, matrix={"complete": [0, 1]}, **top_k),
            reduce=test("ctc-reduce", reduce, candidates=5),
            first=test("ctc-top-k", rank, partitions=3, **top_k),
            second=test("ctc-top-k", reduce, partitions=3, **top_k))
        self.assertEqual(len(cases), 6)

    def test_shipped_example(self):
        cases = self.results("run", ROOT / "spec/examples/poplar.yaml", "--golden", ROOT / "golden")
        self.assertEqual(len(cases), 4)
        self.assertIn("worker-race", json.dumps(cases["poplar/squash-half"]["notes"]))

    def test_cxx_function_as_kernel_and_reference(self):
        self.write("f.cpp", """
            struct Args { const int *x; int *y; };
            namespace demo {
            template <int N> void times(const Args *v, unsigned, unsigned) { *v->y = *v->x * N; }
            }
            extern "C" void twice(const Args *v, unsigned, unsigned) { *v->y = *v->x + *v->x; }
            """)
        fields = [{"name": "x", "role": "in", "type": "int", "shape": 1, "range": [1, 9]},
                  {"name": "y", "role": "out", "type": "int", "shape": 1}]
        cases = self.run_tests(status=1, t={
            "codelet": "custom", "source": "f.cpp", "entry": "demo::times<$n>", "fields": fields,
            "reference": "twice", "matrix": {"n": [2, 3]}})
        self.assertEqual([kinds(cases[f"t/n={n}"]) for n in [2, 3]], [set(), {"mismatch"}])


class VerticesUnderClang(Vertices):
    compiler = "clang++"


class Refusals(PoplarTest):
    def test_contradictions_are_placed_in_the_spec(self):
        for changes, key, message in [
            ({"inn": {"shape": 5}}, '"inn"', "Faulty has no field 'inn'; did you mean 'in'?"),
            ({"in": {"shape": 5, "role": "out"}}, '"out"', "role out here, but it is an Input"),
            ({"in": {"shape": 5, "type": "float"}}, '"float"', "type float here, but half in"),
            ({"in": {"shape": 5, "align": 2}}, "2", "align 2 here, but Faulty needs 4"),
            ({"in": {"rows": 5}}, "5", "is one vector in Faulty, so it takes a 'shape'"),
            ({"in": {"value": 5}}, "5", "is one vector in Faulty"),
            ({"rows": {"shape": 5}}, "5", "a list of vectors in Faulty, so it takes 'rows'"),
            ({"rows": {"rows": 2048}}, "2048", "SHORT_SPAN layout in Faulty counts at most 2047"),
            ({"forgotten": {"shape": 2}}, "2", "is one element of a tensor"),
            ({"fault": {"shape": 1}}, '"fault"', "is vertex state in Faulty"),
            ({"fault": {"value": [1, 2]}}, "[", "so it takes one 'value'"),
            ({"fault": {"value": 1, "type": "int"}}, '"int"', "type int here, but uint in Faulty"),
            ({"pair": {"value": 1}}, "1", "'pair' is a struct, so it takes a mapping"),
        ]:
            with self.subTest(message):
                said = self.refusal(faulty_test(0, changes))
                self.assertIn(message, said)
                _, line, column, _ = said.split(":", 3)
                text = (self.dir / "s.yaml").read_text().splitlines()[int(line) - 1]
                self.assertTrue(text[int(column) - 1:].startswith(key), said + text)

    def test_workers(self):
        self.assertIn("'workers' is 1, but Faulty is a MultiVertex",
                      self.refusal(faulty_test(0, workers=1)))
        self.assertIn("is not a MultiVertex",
                      self.refusal(vertex_test("surface.cpp", "demo::Halves", {}, workers="all")))
        self.run_tests(t=faulty_test(0, workers="all"))

    def test_class_names(self):
        for name, message in [("Fualty", "no class 'Fualty'; did you mean 'Faulty'?"),
                              ("Faulty; int x", "is not a C++ name"),
                              ("NotAVertex", "must derive from poplar::Vertex")]:
            with self.subTest(name):
                self.assertIn(message, self.refusal(vertex_test("faulty.cpp", name, {})))

    def test_stand_in_of_another_type(self):
        said = self.refusal({"codelet": "block-transpose", "source": "stand_ins.cpp", "type": "float",
                             "class": "demo::Transpose<half>", "shape": [8, 4], "block-size": 4})
        self.assertRegex(said, r"s.yaml:\d+:\d+: error: 'in' has type float here, but half in demo")

    def test_code_that_needs_the_ipu(self):
        for body in ["*out = __builtin_ipu_get_scount_l();", 'asm volatile("ld32 $m0, $m1, 0");']:
            with self.subTest(body):
                self.write("v.hpp", "#include <poplar/Vertex.hpp>\nstruct V : poplar::Vertex {\n"
                           f"poplar::Output<unsigned> out; void compute() {{ {body} }} }};\n")
                self.write("v.cpp", '#include "v.hpp"\n')
                said = self.refusal(vertex_test("v.cpp", "V", {"out": {}}))
                self.assertIn("'path: ipu'", said)


class Sources(PoplarTest):
    def test_unqualified_maths_functions_take_floats(self):
        self.write("v.cpp", """
            #include <poplar/Vertex.hpp>
            static constexpr float root(float x) { return sqrt(x); }
            static_assert(sizeof(exp(1.0f)) == sizeof(float));
            struct V : poplar::Vertex { poplar::InOut<float> x; void compute() { x = root(abs(*x)); } };
            """)
        test = vertex_test("v.cpp", "V", {"x": {}}, inputs={"x": [-0.25]}, expect={"x": [0.5]})
        self.run_tests(portable=test, ipu={**test, "path": "ipu"})

    def test_constexpr_function_that_calls_libm_is_sent_to_clang(self):
        source = """
            #include <poplar/Vertex.hpp>
            static constexpr float root(double x) { return sqrt(x); }
            struct V : poplar::Vertex { poplar::InOut<float> x; void compute() { x = root(x); } };
            """
        test = vertex_test("v.cpp", "V", {"x": {}}, inputs={"x": [9]}, expect={"x": [3]})
        self.write("v.cpp", source.replace("sqrt", "misspelt"))
        self.assertNotIn("CXX=clang++", self.refusal(test))
        self.write("v.cpp", source)
        self.assertIn("run with CXX=clang++", self.refusal(test))
        if shutil.which("clang++"):
            self.env["CXX"] = "clang++"
            self.run_tests(t=test)

    def test_only_the_named_class_is_instantiated(self):
        self.write("v.cpp", r"""
            #include <poplar/Vertex.hpp>
            const char *decoy = R"x(" ) template class [[poplar::constraint("a")]] {)x";
            template <int N> struct Narrow : poplar::Vertex {
                static_assert(N < 1'000);
                poplar::Output<int> out;
                void compute() { out = N + decoy[0] - '"'; }
            };
            template struct Narrow<1>;
            template struct Narrow<1000>;
            """)
        self.write("other.c", "int other;\n")
        test = vertex_test(["other.c", "v.cpp"], "Narrow<1>", {"out": {}}, expect={"out": [1]})
        case = self.run_tests(t=test)["t"]
        self.assertNotIn("constraint", json.dumps(case))

    def test_class_declared_in_a_header_and_defined_in_a_second_source(self):
        self.write("inc/v.hpp", """
            #include <poplar/Vertex.hpp>
            template <class T> struct V : poplar::Vertex { poplar::Output<T> out; void compute(); };
            int helper();
            """)
        self.write("a.cpp", "#include <v.hpp>\nint helper() { return SEVEN; }\n")
        self.write("b.cpp", "#include <v.hpp>\n"
                   "template <class T> void V<T>::compute() { *out = helper(); }\n"
                   "template struct V<unsigned>;\n")
        self.run_tests(t=vertex_test(["a.cpp", "b.cpp"], "V<$t>", {"out": {}}, include="inc",
                                     defines={"SEVEN": 7}, matrix={"t": ["uint"]},
                                     expect={"out": [7]}))

    def test_c_reference_among_the_sources_may_share_a_members_name(self):
        self.write("v.cpp", """
            #include <poplar/Vertex.hpp>
            struct V : poplar::Vertex { poplar::Output<int> one; void compute() { one = 2; } };
            """)
        self.write("r.c", "void one(int *const *v, unsigned worker, unsigned workers) { **v = 1; }")
        test = vertex_test(["v.cpp", "r.c"], "V", {"one": {}}, reference="one")
        self.assertEqual(kinds(self.run_tests(status=1, t=test)["t"]), {"mismatch"})
