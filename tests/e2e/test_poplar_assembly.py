"""Poplar classes whose assembly is the kernel, and whose compute() is the reference."""

import json

from test_poplar import VERTICES, PoplarTest, vertex_test
from workspace import kinds

SOURCES = ["twins.cpp", "twins.S"]
OFFSET = {"data": {"rows": [3, 0, 1]}, "amount": {"range": [2, 9]}}
COPY = {"in": {"shape": 26}, "out": {"shape": 26}, "pairs": {"value": 13}}
DUAL = {"a": {"shape": 2, "range": [1, 2], "overread": 8}, "b": {"shape": 2, "range": [0, 0]},
        "out": {"shape": 2, "tolerance": {"ulp": 1}}}


def twin(class_name, fields, **keys):
    return vertex_test(SOURCES, f"demo::{class_name}", fields, **keys)


def place_of(file, text):
    lines = (VERTICES / file).read_text().splitlines()
    (number,) = [i for i, line in enumerate(lines, 1) if text in line]
    return f"{file}:{number}"


class Twins(PoplarTest):
    def test_assembly_is_compared_with_compute(self):
        cases = self.run_tests(
            status=1, right=twin("Offset<unsigned>", OFFSET),
            wrong=twin("Offset<unsigned>", OFFSET, defines={"ADDS": "sub"}))
        self.assertEqual((cases["right"]["status"], cases["right"]["cycles-from"]), ("pass", "simulator"))
        self.assertFalse(cases["right"].get("notes"))
        (finding,) = cases["wrong"]["findings"]
        self.assertEqual((finding["kind"], finding["source"]),
                         ("mismatch", place_of("twins.S", "the store of Offset")))
        self.assertIn("4 of 4 elements differ from compute()", finding["message"])

    def test_every_spelling_of_a_class_finds_its_symbol(self):
        out = {"out": {}}
        self.run_tests(
            enumerator=twin("Offset<std::uint32_t, demo::Op(1)>", OFFSET),
            numbers=twin("Named<half, Count, true, 2 * 8, demo::SECOND_ONE>", out),
            longs=twin("Named<std::int64_t, long unsigned, false, 0, demo::FIRST, 4>", out),
            nested=twin("Named<std::size_t, demo::Offset<float>, false, 1, demo::FIRST>", out))

    def test_members_lie_where_the_device_has_them(self):
        values = {"flag": 1, "mode": 1, "count": 40000, "size": 70000, "delta": -5, "pair": [1, 2],
                  "wide": 3 << 32, "values": [4, 5, 6], "last": 77}
        mixed = {name: {"value": value} for name, value in values.items()}
        mixed.update(out={}, far={}, list={"rows": [1, 2, 3]})
        found = [1, 1, 40000, 99, 70000, 2**32 - 5, 2, 3, 5, 3, 77]
        compact = {"list": {"rows": [2]}, "out": {"shape": 1}, "value": {"value": 9}}
        cases = self.run_tests(
            mixed=twin("Mixed", mixed, inputs={"far": [99]}, expect={"out": found}),
            compact=twin("Compact", compact, matrix={"device": ["ipu1", "ipu2", "ipu21"]}))
        self.assertEqual(len(cases), 4)

    def test_the_devices_class_gives_the_constraints(self):
        cases = self.run_tests(status=1, apart=twin("Dual", DUAL),
                               together=twin("Dual", DUAL, defines={"UNCONSTRAINED": 1}))
        self.assertEqual([kinds(case) for case in cases.values()], [set(), {"memory-clash"}])


class TwinsUnderClang(Twins):
    compiler = "clang++"


class References(PoplarTest):
    def test_all_workers_and_the_supervisor(self):
        self.run_tests(multi=twin("Copy", COPY, workers="all"),
                       supervised=twin("SupervisedCopy", {**COPY, "onlyOnHost": {"value": 1}}))

    def test_a_fault_of_compute_is_blamed_on_the_reference(self):
        case = self.run_tests(status=1, t=twin("Copy", {**COPY, "in": {"shape": 25, "align": 4}}))["t"]
        (blamed,) = [it for it in case["findings"] if it["kind"] == "crash"]
        self.assertIn("the reference 'demo::Copy', not the kernel, is at fault", blamed["message"])
        self.assertEqual(blamed["source"], place_of("twins.cpp", "the reference's line"))

    def test_compute_gets_an_input_at_its_own_width(self):
        cases = self.run_tests(status=1, t=twin("Pick", {"in": {"shape": "$n"}, "out": {}},
                                                matrix={"n": [3, 2]}))
        self.assertEqual({name: kinds(case) for name, case in cases.items()},
                         {"t/n=3": set(), "t/n=2": {"crash", "out-of-bounds-read"}})

    def test_a_named_reference_replaces_compute(self):
        fields = {"data": {"rows": [3, 1]}, "amount": {"range": ["$n", "$n"]}}
        cases = self.run_tests(status=1, t=twin("Offset<unsigned>", fields, reference="offset_by_one",
                                                matrix={"n": [1, 2]}))
        self.assertEqual([kinds(case) for case in cases.values()], [set(), {"mismatch"}])
        self.assertNotIn("__IPU__", json.dumps(cases))

    def test_a_compute_that_is_only_declared(self):
        self.assertIn("declares compute(), but 'source' does not define it",
                      self.refusal(twin("Undefined", {"out": {}})))
        cases = self.run_tests(status=1, right=twin("Undefined", {"out": {}}, expect={"out": [7]}),
                               wrong=twin("Undefined", {"out": {}}, expect={"out": [8]}))
        self.assertEqual([kinds(case) for case in cases.values()], [set(), {"mismatch"}])
        self.assertIn("compared only with 'expect'", json.dumps(cases["right"]["notes"]))

    def test_overread_and_tolerance_are_needed(self):
        inputs = {"a": [5, 1]}
        loose = {**DUAL, "a": {"overread": 8}}
        cases = self.run_tests(
            status=1, both=twin("Dual", loose, inputs=inputs),
            exact=twin("Dual", {**loose, "out": {"shape": 2}}, inputs=inputs),
            tight=twin("Dual", {**loose, "a": {}}, inputs=inputs))
        self.assertEqual({name: kinds(case) for name, case in cases.items()},
                         {"both": set(), "exact": {"mismatch"}, "tight": {"out-of-bounds-read"}})

    def test_a_class_with_assembly_stands_in_for_a_built_in(self):
        cast = {"codelet": "cast", "source": ["stand_ins.cpp", "twins.S"], "vertex": "Cast1D",
                "class": "demo::Cast1D<int,unsigned>", "from": "int", "to": "uint", "size": 25}
        cases = self.run_tests(status=1, right=cast, wrong={**cast, "defines": {"ADDS": "and"}})
        self.assertEqual([kinds(case) for case in cases.values()], [set(), {"output-unwritten"}])

    def test_adding_assembly_keeps_the_golden_lines(self):
        self.write_spec({"t": vertex_test("twins.cpp", "demo::Copy", COPY,
                                          allow={"worker-race": "compute() shares words"})})
        self.tilecheck("regen", "s.yaml")
        self.write_spec({"t": twin("Copy", COPY)})
        self.tilecheck("run", "s.yaml")

    def test_a_second_run_compiles_nothing(self):
        self.write("cxx", '#!/bin/sh\necho "$@" >>log\nexec g++ "$@"\n').chmod(0o755)
        self.write_spec({"t": twin("Offset<unsigned>", OFFSET, matrix={"seed": [1, 2, 3]})})
        counts = []
        for _ in range(2):
            self.tilecheck("run", "s.yaml", "--no-golden",
                           env={"CXX": "./cxx", "XDG_CACHE_HOME": str(self.dir / "cache")})
            counts.append((self.dir / "log").read_text().count("glued.ii -c"))
        self.assertEqual(counts, [5, 5])  # the layout, the enumerator's name, and three of compute()


class Refusals(PoplarTest):
    def test_each_says_what_is_wrong_and_where(self):
        refused = {
            r"__runCodelet_demo__Offset___int_demo__Op__ADD.*__runCodelet_demo__Offset___unsigned_int_demo__Op__ADD":
                twin("Offset<int>", OFFSET),
            "defines no class 'Ofset'; did you mean 'Offset'": twin("Ofset<int>", OFFSET),
            r"is a SupervisorVertex, but its assembly is worker code; put \.supervisor": twin("NotSupervised", {}),
            r"runs on workers, but its assembly is supervisor code; put \.worker": twin("NotWorked", {}),
            r"compute\(\) cannot be the reference, because 'out' has another type": twin("Retyped", {"out": {}}),
            "'pairs' has a value that is too large for the device, where .* is ushort":
                twin("Copy", {**COPY, "pairs": {"value": 65536}}),
            "gives 'data' another layout: span of short-span":
                twin("Offset<unsigned>", {**OFFSET, "data": {"rows": [1], "layout": ["span", "span"]}}),
            "'data' has 4096 elements in a row": twin("Offset<unsigned>", {**OFFSET, "data": {"rows": [4096]}}),
            "is a SupervisorVertex, which starts its workers itself": twin("SupervisedCopy", COPY, workers=3),
            r"names no C\+\+ file": vertex_test("twins.S", "demo::Copy", COPY),
        }
        for message, test in refused.items():
            with self.subTest(message):
                self.assertRegex(self.refusal(test), rf"s\.yaml:\d+:\d+: error: .*{message}")

    def test_a_member_that_cannot_be_laid_out_names_its_line(self):
        self.write("v.cpp", """
            #include <poplar/Vertex.hpp>
            void dropped() {
            }
            struct V : poplar::Vertex {
            #ifdef __IPU__
                ipu::unknown member;
            #endif
            };
            """)
        self.assertRegex(self.refusal(vertex_test(["v.cpp", "twins.S"], "V", {})),
                         r"(?s)v\.cpp:6:.*its data members are compiled with __IPU__ defined")
