"""What assembly finds in its vertex state, and where its tensors lie."""

import json

from assembled import AssemblyTest
from workspace import kinds, notes

# The first field is y. It gets what the instructions leave in $m1.
PROBE = ".globl k\nk:\n%s\nld32 $m0, $mvertex_base, $mzero, 0\nst32 $m1, $m0, $mzero, 0\nexitz $mzero\n"
Y = "{name: y, role: out, type: uint, shape: 1}"
WORD_1 = "ld32 $m1, $mvertex_base, $mzero, 1\n"
HALF_2 = "ldz16 $m1, $mvertex_base, $mzero, 2\n"
LOW_20 = "shl $m1, $m1, 12\nshr $m1, $m1, 12\n"
LOAD = "ld32 $m1, $m1, $mzero, 0\n"


class StateTest(AssemblyTest):
    def probe(self, code, fields, keys="seed: 1"):
        self.write("spec/k.S", PROBE % code)
        self.spec(f"source: k.S, entry: k, {keys}", f"[{Y}, {fields}]")

    def test_each_layout_leads_to_the_data(self):
        base = "ldconst $m2, 0x40000\nadd $m1, $m1, $m2\n"
        for device, layout, code in [
                ("ipu2", "one-ptr", WORD_1), ("ipu2", "span", WORD_1), ("ipu2", "short-span", WORD_1 + LOW_20),
                ("ipu2", "compact-ptr", WORD_1), ("ipu2", "scaled-ptr128", HALF_2 + "shl $m1, $m1, 4\n"),
                ("ipu1", "scaled-ptr64", HALF_2 + "shl $m1, $m1, 3\n"),
                ("ipu1", "scaled-ptr32", HALF_2 + "shl $m1, $m1, 2\n" + base),
                ("ipu1", "compact-ptr", HALF_2 + "shl $m1, $m1, 2\n" + base)]:
            for data, inputs in ("role: in", "inputs: {x: [77, 5]}, "), ("value: [77, 5]", ""):
                with self.subTest(device=device, layout=layout, data=data):
                    self.probe(code + LOAD, f"{{name: x, type: uint, {data}, layout: {layout}}}",
                               f"{inputs}device: {device}, expect: {{y: [77]}}")
                    self.case()

    def test_each_list_leads_to_its_second_row(self):
        add_distance = "ld32 $m2, $m2, $mzero, 1\nshl $m2, $m2, %d\nshr $m2, $m2, %d\nadd $m1, $m1, $m2\n"
        for device, layout, code in [
                ("ipu2", "[span, span]", WORD_1 + "ld32 $m1, $m1, $mzero, 2\n"),
                ("ipu2", "[short-span, one-ptr]", WORD_1 + LOW_20 + "ld32 $m1, $m1, $mzero, 1\n"),
                ("ipu2", "[one-ptr, scaled-ptr128]", WORD_1 + "ldz16 $m1, $m1, $mzero, 1\nshl $m1, $m1, 4\n"),
                ("ipu2", "delta-n-elements", "ld32 $m1, $mvertex_base, $mzero, 2\n" + LOW_20 + "mov $m2, $m1\n" +
                 WORD_1 + LOW_20 + add_distance % (13, 11)),
                ("ipu1", "delta-n", "ldz16 $m2, $mvertex_base, $mzero, 4\nshl $m2, $m2, 2\nldconst $m3, 0x40000\n"
                 "add $m2, $m2, $m3\n" + WORD_1 + LOW_20 + add_distance % (14, 14))]:
            with self.subTest(layout):
                self.probe(code + LOAD, f"{{name: x, role: in, type: uint, rows: [3, 1], layout: {layout}}}",
                           f"device: {device}, inputs: {{x: [[1, 2, 3], [77]]}}, expect: {{y: [77]}}")
                self.case()

    def test_counts_of_nothing_and_metadata(self):
        count = "ld32 $m1, $mvertex_base, $mzero, 2\n"
        for field, code, value in [("type: half, shape: 0, layout: span", count, 0), ("type: half, rows: []", count, 0),
                                   ("type: half, rows: [0, 0]", count, 2),
                                   ("type: quarter, shape: 3, scale: -1", count + "ldz8 $m1, $m1, $mzero, 0", 0xbf)]:
            with self.subTest(field):
                self.probe(code, f"{{name: x, role: in, {field}}}", f"expect: {{y: [{value}]}}")
                self.case()

    def test_padding_is_unwritten(self):
        fields = "{name: a, type: uchar, value: 9}, {name: b, type: ushort, value: 7}"
        self.probe(WORD_1 + "shr $m1, $m1, 16", fields, "expect: {y: [7]}")
        self.case()
        self.probe(WORD_1, fields)
        self.assertIn("uninitialised-read", kinds(self.case(status=1)))

    def test_bad_layouts_are_refused_before_the_run(self):
        for keys, message in [
                ("role: in, shape: 4, layout: spam", "did you mean 'span'?"),
                ("role: in, shape: 4, layout: scaled-ptr64", "which ipu2 lacks"),
                ("role: in, shape: 4096, layout: short-span", "counts at most 4095"),
                ("role: in, shape: 4, layout: scaled-ptr128, align: 8", "a multiple of 16 bytes"),
                ("role: in, shape: 4, layout: [span, span]", "has no rows"),
                ("role: in, shape: 4, layout: delta-n-elements", "has no rows"),
                ("role: in, rows: [4], layout: span", "[OUTER, INNER]"),
                ("role: in, rows: [4], layout: [span, delta-n]", "[OUTER, INNER]"),
                ("role: in, rows: [4], layout: [span, [span]]", "'layout'"),
                ("role: in, rows: [4], layout: delta-n", "use delta-n-elements"),
                ("value: 4, layout: span", "takes no 'layout'")]:
            with self.subTest(keys):
                self.probe(WORD_1, f"{{name: x, type: uint, {keys}}}")
                error = self.refusal()
                self.assertRegex(error, r"spec/k.yaml:3:\d+: error: ")
                self.assertIn(message, error)


class PlacementTest(AssemblyTest):
    DUAL_LOADS = """
        .globl k
        k:  ld32 $m0, $mvertex_base, $mzero, FIRST
            ld32 $m1, $mvertex_base, $mzero, SECOND
            tapack $m2:3, $m0, $m1, $mzero
            .rept 8
            ld2x64pace $a0:1, $a2:3, $m2:3+=, $mzero, 0
            .endr
            exitz $mzero
    """

    def load_together(self, first, second, keys="seed: 1", field_keys="shape: 16", status=0):
        self.write("spec/k.S", self.DUAL_LOADS)
        fields = ", ".join(f"{{name: {name}, role: in, type: float, align: 8, {field_keys}}}" for name in "abc")
        self.spec(f"source: k.S, entry: k, defines: {{FIRST: {first}, SECOND: {second}}}, {keys}", f"[{fields}]")
        return self.case(status=status)

    def test_every_missing_apart_shows(self):
        for field_keys in "shape: 16", "shape: 16, interleaved: true":
            with self.subTest(field_keys):
                self.assertEqual(kinds(self.load_together(0, 1, field_keys=field_keys, status=1)), {"memory-clash"})
                self.load_together(0, 1, "apart: [a, b]", field_keys)
                for other in 0, 1:
                    self.assertEqual(kinds(self.load_together(other, 2, "apart: [a, b]", field_keys, 1)), {"memory-clash"})
                    self.load_together(other, 2, "apart: [[a, b], [a, c], [b, c]]", field_keys)

    def test_what_spills_gets_a_note(self):
        self.assertIn("spills out of the memory element", notes(self.load_together(0, 1, field_keys="shape: 5000")))
        self.assertIn("c spills into interleaved memory", notes(self.load_together(0, 1, field_keys="shape: 20000")))

    def test_the_kernel_takes_memory_but_not_from_max_tile_bytes(self):
        self.load_together(0, 1, "apart: [a, b], expect: {max-tile-bytes: 3 * 64}")
        (finding,) = self.load_together(0, 1, field_keys="shape: 52500", status=1)["findings"]
        self.assertEqual(finding["kind"], "out-of-memory")
        self.assertRegex(finding["message"], r"the kernel takes \d+ \(code 48 .*constants 0, stacks \d+, state 12\)")
        self.assertEqual(kinds(self.load_together(0, 1, field_keys="shape: [99999, 99999]", status=1)), {"out-of-memory"})

    def test_c_keeps_its_places_whatever_the_layout(self):
        self.spec("source: ref.c, entry: in_c", """[{name: x, role: in, type: uint, shape: 1, layout: scaled-ptr64},
                  {name: y, role: out, type: uint, shape: 1}, {name: n, type: uint, value: 1}]""")
        self.case("--out", "model")
        self.tilecheck("export", "model", "out")
        (piece,) = json.loads((self.dir / "out/manifest.json").read_text())["cases"][0]["pieces"]
        self.assertEqual([tensor["blocks"][0]["address"] for tensor in piece["tensors"]], [0x4c044, 0x4c0cc])
