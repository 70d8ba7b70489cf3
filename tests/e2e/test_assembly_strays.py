"""Assembly's stray accesses, merges and data sections: who is blamed, and what is left alone."""

import json

from workspace import WorkspaceTest, kinds

FRAME = """
.globl k
k:  ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 2
    %s
    exitz $mzero
"""
STORE = "\n st32 $a0, $m2, $mzero, 0"
# x has 256 bytes and comes first. This far before y lies inside it, past the guards between them.
INTO_X = -200


def tensor(name, role, shape=64, **keys):
    return {"name": name, "role": role, "type": "uint", "shape": shape, "align": 8, **keys}


class AssemblyCaseTest(WorkspaceTest):
    def cases(self, source, test, status):
        self.write("spec/k.S", source.encode())
        self.write("spec/k.yaml", json.dumps({"tests": [{"name": "t", "source": "k.S", "entry": "k", **test}]}))
        return list(self.results("run", "--no-golden", status=status).values())

    def case(self, code, fields, status, **keys):
        source = FRAME % code.replace(";", "\n")
        return self.cases(source, {"codelet": "custom", "fields": fields, **keys}, status)[0]


class StrayTest(AssemblyCaseTest):
    def peek(self, code, status=1, role="in", **y_keys):
        fields = [tensor("x", role), tensor("y", role, **y_keys), tensor("z", "out", 1)]
        return self.case(code + STORE, fields, status)

    def assert_strays(self, case, index, kind="out-of-bounds-read"):
        first = case["findings"][0]
        self.assertEqual((first["kind"], first["tensor"], first["index"]), (kind, "y", index), first)

    def test_a_load_is_blamed_on_the_field_that_its_address_came_from(self):
        for name, code in {
                "delta": "add $m3, $mzero, {0}; ld32 $a0, $m1, $m3, 0",
                "pointer as the delta": "add $m3, $mzero, {0}; ld32 $a0, $m3, $m1, 0",
                "offset": "add $m3, $mzero, {0} / 4; ld32 $a0, $m1, $mzero, $m3",
                "sum": "add $m3, $m1, {0}; ld32 $a0, $m3, $mzero, 0",
                "difference": "setzi $m3, -{0}; sub $m3, $m1, $m3; ld32 $a0, $m3, $mzero, 0",
                "copy": "add $m1, $m1, {0}; mov $m0, $m1; ld32 $a0, $m0, $mzero, 0",
                "step": "ld32step $a0, $mzero, $m1+=, {0} / 4; ld32step $a0, $mzero, $m1+=, 1",
                "aligned": "andc $m1, $m1, 7; add $m1, $m1, {0}; ld32 $a0, $m1, $mzero, 0",
                "spilled": "add $m1, $m1, {0}; st32 $m1, $mworker_base, $mzero, 0;"
                           "ld32 $m5, $mworker_base, $mzero, 0; ld32 $a0, $m5, $mzero, 0",
                "gathered": "add $m1, $m1, {0}; setzi $m3, 0; setzi $m4, 0; ldd16a32 $a0, $m1++, $m0, $m3@",
                "packed": "add $m1, $m1, {0}; tapack $m4:5, $m1, $mzero, $m2;"
                          "ldst64pace $a0:1, $azeros, $m4:5+=, $mzero, 0"}.items():
            for distance in -32, INTO_X:
                with self.subTest(name, distance=distance):
                    self.assert_strays(self.peek(code.format(distance)), distance // 4)

    def test_the_far_address_lies_inside_the_other_field(self):
        self.peek(f"add $m1, $m1, {INTO_X}; sub $m3, $m1, $m0; ld32 $a0, $m0, $m3, 0", status=0)

    def test_so_is_a_store(self):
        for store in ("st32 $azero, $m1, $mzero, 0", "stm32 $mzero, $m1, $mzero",
                      "tapack $m4:5, $m0, $m0, $m1; st64pace $azeros, $m4:5+=, $mzero, 0"):
            with self.subTest(store):
                case = self.peek(f"add $m1, $m1, {INTO_X}; {store}; zero $a0", role="inout")
                self.assert_strays(case, INTO_X // 4, "out-of-bounds-write")

    def test_a_pointer_of_any_layout_is_followed(self):
        for layout, unpack, z_at in [("short-span", "shl $m1, $m1, 12; shr $m1, $m1, 12", 2), ("span", "nop", 3),
                                     ("scaled-ptr128", "ldz16 $m1, $mvertex_base, $mzero, 2; shl $m1, $m1, 4", 2)]:
            with self.subTest(layout):
                code = (f"{unpack}; ld32 $m2, $mvertex_base, $mzero, {z_at};"
                        f"add $m1, $m1, {INTO_X}; ld32 $a0, $m1, $mzero, 0")
                self.assert_strays(self.peek(code, layout=layout, align=16), INTO_X // 4)

    def test_a_row_is_followed_from_its_table(self):
        fields = [tensor("x", "in"), {"name": "y", "role": "in", "type": "uint", "rows": [4, 4]}, tensor("z", "out", 1)]
        code = ("ld32 $m1, $m1, $mzero, 0; ld32 $m2, $mvertex_base, $mzero, 3;"
                f"add $m1, $m1, {INTO_X}; ld32 $a0, $m1, $mzero, 0")
        self.assert_strays(self.case(code + STORE, fields, 1), INTO_X // 4)

    def test_a_worker_gets_the_pointer_from_its_supervisors_stack(self):
        source = f"""
            #include "poplar/TileConstants.hpp"
            .supervisor
            .globl k
            k:  add $sp, $sp, -8
                ld32 $m1, $m0, $mzero, 1
                add $m1, $m1, {INTO_X}
                st32 $m1, $sp, $mzero, 0
                setzi $m2, work
                runall $m2, $sp, 0
                sync TEXCH_SYNCZONE_LOCAL
                add $sp, $sp, 8
                br $lr
            .worker
            work: ld32 $m0, $mvertex_base, $mzero, 0
                ld32 $a0, $m0, $mzero, 0
                exitz $mzero
        """
        (case,) = self.cases(source, {"codelet": "custom", "fields": [tensor("x", "in"), tensor("y", "in")]}, 1)
        self.assert_strays(case, INTO_X // 4)

    def test_one_field_may_be_reached_from_anothers_pointer(self):
        through_aux = "ld64 $a2:3, $mvertex_base, $mzero, 0; atom $m4, $a2; atom $m5, $a3;"
        for name, code in {
                "distance": "sub $m3, $m0, $m1; ld32 $a0, $m1, $m3, 0",
                "added": "sub $m3, $m0, $m1; add $m1, $m1, $m3; ld32 $a0, $m1, $mzero, 0",
                "offset": "sub $m3, $m0, $m1; shrs $m3, $m3, 2; ld32 $a0, $m1, $mzero, $m3",
                "stride": "sub $m3, $m0, $m1; shrs $m3, $m3, 2; ld32step $a0, $mzero, $m1+=, $m3;"
                          "ld32 $a0, $m1, $mzero, 0",
                "pace": "sub $m3, $m0, $m1; shrs $m3, $m3, 3; tapack $m4:5, $mzero, $mzero, $m1;"
                        "st64pace $azeros, $m4:5+=, $m3, 1; st64pace $azeros, $m4:5+=, $m3, 0; zero $a0",
                "copied distance": "sub $m3, $m0, $m1; st32 $m3, $mworker_base, $mzero, 0;"
                                   "ld32 $a1, $mworker_base, $mzero, 0; atom $m4, $a1; ld32 $a0, $m1, $m4, 0",
                "unfollowed pointers": through_aux + "sub $m3, $m4, $m5; ld32 $a0, $m1, $m3, 0",
                "unfollowed base": through_aux + "sub $m3, $m1, $m5; ld32 $a0, $m4, $m3, 0",
                "swapped": "xor $m0, $m0, $m1; xor $m1, $m0, $m1; ld32 $a0, $m1, $mzero, 0",
                "chosen": "setzi $m3, 1; movz $m1, $m3, $m0; ld32 $a0, $m1, $mzero, 0",
                "reloaded": "ld32 $m1, $mvertex_base, $mzero, 0; ld32 $a0, $m1, $mzero, 0",
                "same index": "add $m3, $m1, 8; sub $m3, $m3, $m1; ld32 $a0, $m0, $m3, 0",
                "there and back": f"add $m1, $m1, {INTO_X}; add $m1, $m1, -{INTO_X}; ld32 $a0, $m1, $mzero, 0"}.items():
            with self.subTest(name):
                self.peek(code, status=0, role="inout")


class MergeTest(AssemblyCaseTest):
    LOWER = "ld32 $m3, $m0, $mzero, 0; setzi $m4, 7; sort4x16hi $m3, $m4, $m3; st32 $m3, $m0, $mzero, 0;"

    def merge(self, code, status, type="short", **keys):
        size = 2 if type == "short" else 4
        fields = [tensor("y", "out", size, type=type), *({"name": it, "type": "uint", "value": 0} for it in "ab")]
        return self.case(code, fields, status, **keys)

    def test_adding_to_an_unwritten_word_is_no_merge(self):
        for type in "short", "uchar":
            case = self.merge("ld32 $m3, $m0, $mzero, 0; add $m3, $m3, 1; st32 $m3, $m0, $mzero, 0", 1, type)
            self.assertEqual(kinds(case), {"uninitialised-read"})

    def test_what_a_merge_has_put_back_is_still_unwritten(self):
        case = self.merge(self.LOWER + "ld32 $m3, $m0, $mzero, 0; setzi $m4, 0x10000; add $m3, $m3, $m4;"
                          "st32 $m3, $m0, $mzero, 0", 1)
        self.assertEqual(kinds(case), {"uninitialised-read"})
        self.assertIn("y[1], which nothing had written", case["findings"][0]["message"])

    def test_a_word_may_be_merged_into_several_times(self):
        upper = "ld32 $m3, $m0, $mzero, 0; setzi $m4, 7; sort4x16lo $m3, $m3, $m4; st32 $m3, $m0, $mzero, 0"
        self.merge(self.LOWER + self.LOWER + upper, 0, expect={"y": [0, 7]})
        self.merge(self.LOWER + self.LOWER, 0, expect={"y": [0, None]})

    def test_a_forgotten_half_fails_or_is_noted(self):
        self.assertEqual(kinds(self.merge(self.LOWER, 1, expect={"y": [0, 7]})), {"output-unwritten"})
        self.assertIn("not checked that all of 'y' was written", self.merge(self.LOWER, 0)["notes"][-1]["message"])


class DataSectionTest(AssemblyCaseTest):
    # Copies the first row, but only the first time that it runs.
    ONCE = """
        .data
        .align 4
        done: .word 0
        .text
        .globl k
        k:  get $m0, $WSR
            and $m0, $m0, 7
            brnz $m0, 2f
            setzi $m5, done
            ld32 $m6, $m5, $mzero, 0
            brnz $m6, 2f
            st32 $m5, $m5, $mzero, 0
            ld32 $m0, $mvertex_base, $mzero, 1
            ld32 $m1, $mvertex_base, $mzero, 2
            ld32 $m2, $mvertex_base, $mzero, 5
            add $m2, $m2, -1
        1:  ld32step $a0, $mzero, $m0+=, 1
            st32step $a0, $mzero, $m1+=, 1
            brnzdec $m2, 1b
        2:  exitz $mzero
    """
    SLICE = {"codelet": "dynamic-slice", "type": "int"}

    def test_each_tile_and_each_case_has_its_own(self):
        test = {**self.SLICE, "shape": [4, 16], "dims": [0], "sizes": [1], "offsets": [0],
                "matrix": {"tiles": [1, 2, 4]}}
        self.assertEqual(len(self.cases(self.ONCE, test, 0)), 3)

    def test_a_later_vertex_on_the_tile_sees_what_an_earlier_one_stored(self):
        test = {**self.SLICE, "shape": [2, 2, 4], "dims": [0, 1], "sizes": [1, 1], "offsets": [0, 0], "tiles": 1}
        self.cases(self.ONCE.replace("brnz $m6, 2f", ""), test, 0)
        self.assertEqual(kinds(self.cases(self.ONCE, test, 1)[0]), {"output-unwritten"})
