"""Findings on results name the line, and the cause, that a user should look at."""

import json

from assembled import ADD, FIELDS, AssemblyTest
from kernels import KernelTest
from workspace import WorkspaceTest

SLICE = {"codelet": "dynamic-slice", "type": "int", "shape": [2, 4], "dims": [0], "sizes": [1], "offsets": [0]}
SLICE_IN_C = """
struct s { const unsigned *offset; const int *base; int *slice; unsigned bases, slices, size; };
void first_row(const struct s *v, unsigned worker, unsigned workers)
{
    for (unsigned i = worker; i < v->size; i += workers)
        v->slice[i] = v->base[i] ^ 1;
}
"""
SLICE_IN_CPP = """
#include <poplar/Vertex.hpp>
using namespace poplar;
struct FirstRow : MultiVertex {
    Input<unsigned> offset;
    Input<Vector<int, VectorLayout::ONE_PTR>> baseT;
    Output<Vector<int, VectorLayout::ONE_PTR>> subT;
    unsigned numBaseElements, numSubElements, regionSize;
    void compute(unsigned worker) {
        for (unsigned i = worker; i < regionSize; i += numWorkers())
            subT[i] = baseT[i] ^ 1;
    }
};
"""


class UnwrittenTest(KernelTest):
    def unwritten(self, loop):
        self.kernel(f"{loop}\n    v->y[i] = v->x[i];", "reference: reference,")
        (finding,) = self.case()["findings"]
        self.assertEqual(finding["kind"], "output-unwritten")
        return finding

    def test_the_line_that_wrote_the_nearest_element_is_named(self):
        for loop, index, nearest in [("for (unsigned i = 0; i < v->n - 1; i++)", 7, 6),
                                     ("for (unsigned i = 2; i < v->n; i++)", 0, 2)]:
            finding = self.unwritten(loop)
            self.assertIn(f"the nearest written element, y[{nearest}], was stored by worker 0 at spec/k.c:6",
                          finding["message"])
            self.assertEqual(finding["index"], index)
            self.assertNotIn("worker", finding)

    def test_no_line_is_named_if_nothing_was_written(self):
        finding = self.unwritten("for (unsigned i = v->n; i < v->n; i++)")
        self.assertEqual(finding["message"], "y[0] was never written; 8 of 8 elements are unwritten")

    def test_a_partly_written_element_names_its_own_store(self):
        self.kernel("*(unsigned short *)v->y = 0;", "reference: reference,", n=[1])
        self.assertIn("its written part was stored by worker 0 at spec/k.c:5", self.case()["findings"][0]["message"])


class UnwrittenInAssemblyTest(AssemblyTest):
    def test_the_instruction_is_named(self):
        self.spec("source: k.S, entry: add_step", FIELDS.replace("value: 5", "value: 4"))
        line = ADD.lstrip().splitlines().index("    st32step $m3, $mzero, $m1+=, 1") + 1
        self.assertIn(f"y[3], was stored by worker 0 at spec/k.S:{line} (`st32step",
                      self.case(status=1)["findings"][0]["message"])


class BuiltInTest(WorkspaceTest):
    def messages(self, test):
        self.write("spec/s.yaml", json.dumps({"tests": [{"name": "t", **test}]}))
        cases = self.results("run", "--no-golden", status=1)
        return [case["findings"][0]["message"] for case in cases.values()]

    def test_a_mismatch_has_its_line_on_any_number_of_tiles(self):
        self.write("spec/k.c", SLICE_IN_C)
        self.write("spec/k.cpp", SLICE_IN_CPP)
        for keys, line in [({"kernel": "c"}, r"dynamic_kernel\.c:\d+"), ({"kernel": "asm"}, r"dynamic\.S:\d+"),
                           ({"source": "k.c", "entry": "first_row"}, r"spec/k\.c:5"),
                           ({"source": "k.cpp", "class": "FirstRow"}, r"spec/k\.cpp:10")]:
            messages = self.messages({**SLICE, **keys, "expect": {"slice": [1, 2, 3, 4]},
                                      "matrix": {"tiles": [1, 2, 1472]}})
            self.assertEqual(len(messages), 3)
            for message in messages:
                self.assertRegex(message, rf"stored by worker \d at \S*{line}")

    def test_an_overflow_under_nanoo_is_called_one_and_an_infinity_is_not(self):
        cast = {"codelet": "cast", "vertex": "Cast1D", "from": "float", "to": "half", "traps": True,
                "matrix": {"kernel": ["c", "asm"], "nanoo": [True, False]}}
        for value, cause in (70000, "traps on overflow"), ("inf", "traps on an invalid operation"):
            messages = self.messages({**cast, "inputs": {"src": [1, value]}})
            self.assertEqual([cause in message for message in messages], [True] * 4, messages)
