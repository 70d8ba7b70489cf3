"""The spec language and its errors."""

import codecs
import struct

from specs import CAST, SpecTest, npy
from workspace import last_line


class LanguageTest(SpecTest):
    def test_ids_are_sorted_canonical_and_escaped(self):
        self.write("spec/s.yaml", """
            suite: "my suite"
            tests:
              - name: a/b
                codelet: CAST
                vertex: cast2d
                from: int
                matrix: {size: [[1, 2], 2x3], cast: [FLOAT16], seed: ["010", 0x1], device-type: [IpuModel21]}
                exclude: [{seed: 1, size: 2x3}]
        """)
        self.assertEqual(sorted(self.tilecheck("list").stdout.split()), [
            f"my%20suite/a%2Fb/device=ipu21,seed={seed},size={size},to=half"
            for seed, size in (("1", "1+2"), ("10", "1+2"), ("10", "2x3"))])

    def test_anchors_merge_keys_variables_and_lists_of_mappings(self):
        self.write("spec/s.yaml", """
            x-base: &base {codelet: cast, vertex: Cast1D, from: int, to: float, size: 99}
            tests:
              - <<: *base
                name: t
                size: ($n + 5) / 6
                matrix: {pair: [{n: 1, v: 3}, {n: 6, v: -4}]}
                inputs: {src: [$v]}
                expect: {dst: [$v]}
        """)
        self.assertEqual(self.ids(), ["n=1,v=3", "n=6,v=-4"])
        self.assertEqual(self.verdicts(0), ["pass"] * 2)

    def test_undefined_pairs_are_left_out_and_counted(self):
        self.spec("codelet: cast, vertex: Cast1D, size: 1, matrix: {from: all, to: all}")
        done = self.tilecheck("run", "--no-golden")
        self.assertEqual(last_line(done), "115 passed, 0 failed")
        self.assertIn("Left out: 54 combinations", done.stdout)
        self.assertIn("115 of 115 cast pairs", done.stdout)

    def test_set_keeps_ids_selects_on_an_axis_and_turns_golden_off(self):
        self.spec(f"{CAST}, size: 4, matrix: {{pad: 0..2}}")
        self.assertEqual(self.ids("--set", "size=9"), self.ids())
        self.assertEqual(self.ids("--set", "pad=1"), ["pad=1"])
        self.assertIn("golden judge was off (--set size)", self.tilecheck("run", "--set", "size=9").stdout)
        self.assertIn("did you mean 'size'", self.tilecheck("run", "--set", "sise=9", status=2).stderr)

    def test_expect_allow_negative_tests_and_skip(self):
        one = f"{CAST}, inputs: {{src: [1.5, nan]}}"
        self.spec(f"{one}, expect: {{dst: {{bits: [0x3e00, nan]}}}}",
                  f"{one}, expect: {{dst: [1.5, null]}}",
                  f"{one}, expect: {{dst: [1.501, nan]}}, tolerance: {{ulp: 1}}",
                  f"{one}, expect: {{max-tile-bytes: 11}}",
                  f"{one}, expect: {{max-tile-bytes: 11}}, allow: {{limit-exceeded: known}}",
                  f"{CAST}, size: 200000, expect: {{finding: out-of-memory}}",
                  f"{CAST}, size: 200000, allow: {{out-of-memory: never run}}",
                  f"{one}, expect: {{finding: misaligned}}",
                  f"{one}, skip: not yet")
        self.assertEqual(self.verdicts(1), ["pass", {"mismatch"}, "pass", {"limit-exceeded"}, "pass",
                                            "pass", {"out-of-memory"}, {"mismatch"}, "skip"])

    def test_arrays_from_npy_files(self):
        self.spec(f"{CAST}, inputs: {{src: {{file: x.npy}}}}, expect: {{dst: [1, 2, 3, 4]}}")
        for array in (npy("<f4", (4,), struct.pack("<4f", 1, 2, 3, 4)),
                      npy(">f4", (4,), struct.pack(">4f", 1, 2, 3, 4)),
                      npy("<f8", (4,), struct.pack("<4d", 1, 2, 3, 4)),
                      npy("<f4", (2, 2), struct.pack("<4f", 1, 3, 2, 4), fortran=True)):
            self.write("spec/x.npy", array)
            self.assertEqual(self.verdicts(0), ["pass"])
        for array in npy("|O", (4,), b"x" * 32), npy("<f4", (4,), b"short"), b"1, 2, 3, 4":
            self.write("spec/x.npy", array)
            self.assertIn("x.npy", self.tilecheck("list", status=2).stderr)

    def test_files_as_editors_save_them(self):
        clean = f"# café\ntests:\n  - {{name: t, {CAST}, matrix: {{size: 1..2}}}}\n"
        self.write("spec/s.yaml", clean)
        self.tilecheck("regen")
        windows = clean.replace("\n", " \r\n\r\n")
        for saved in codecs.BOM_UTF8 + windows.encode(), windows.encode("utf-16"), clean.strip().encode():
            self.write("spec/s.yaml", saved)
            self.assertEqual(last_line(self.tilecheck("run")), "2 passed, 0 failed")


class ErrorsTest(SpecTest):
    def test_all_errors_come_at_once_with_places_and_suggestions(self):
        self.write("spec/s.yaml", """
            tests:
              - {name: a, codelet: cast, from: hlaf}
              - {name: b, codelet: cast, sise: 3}
              - {name: c, codelet: csat}
              - {name: d, codelet: cast, from: half, matrix: {to: [float, half]}}
              - {name: d, codelet: cast, size: $m}
        """)
        errors = self.tilecheck("run", status=2).stderr
        for pattern in ("s.yaml:2:36: .*did you mean 'half'", "s.yaml:3:30: .*did you mean 'size'",
                        "s.yaml:4:24: .*did you mean 'cast'", "s.yaml:5:63: .*ends up in no case",
                        "s.yaml:6:5: .*duplicate test name", r"s.yaml:6:36: .*\$m"):
            self.assertRegex(errors, pattern)

    def test_broken_yaml_names_its_cause(self):
        for text, pattern in [
                (b"tests:\n\t- name: a\n", ":2:1: .*tab"), (b"tests: [\n\n", r"\d:\d+: error"),
                (b"suite: a\nsuite: b\n", ":2:1: .*duplicate key"), (b"", "empty"),
                (b"\n# caf\xe9\n", ":2:.*UTF-8"), (b"tests: *nope\n", ":1:8: .*nope"),
                (b"tests: &a [*a]\n", ":1:12: "), (b'suite: "a\\0b"\n', ":1:8: .*NUL"),
                (b"```yaml\ntests: []\n```\n", ":1:1: .*fence"),
                (b"suite: a\ntests:\xc2\xa0[]\nskip: x\n", ":2:7: .*no-break space"),
                (b"tests:\n\xc2\xa0\xc2\xa0- name: a\n", ":2:1: .*no-break space"),
                (b"My tests\n", ":1:1: .*title")]:
            with self.subTest(text):
                self.write("spec/s.yaml", text)
                self.assertRegex(self.tilecheck("list", status=2).stderr, pattern)

    def test_names_that_would_collide(self):
        self.spec(f"{CAST}, matrix: {{size: [16, 0x10]}}")
        self.assertIn("one id", self.tilecheck("list", status=2).stderr)
        self.spec(f"{CAST}, size: 1")
        self.write("spec/other/S.yml", (self.dir / "spec/s.yaml").read_bytes())
        self.assertIn("duplicate suite", self.tilecheck("list", status=2).stderr)

    def test_no_suite_name_leaves_the_golden_folder(self):
        for name in "../../escape", "..", "/tmp/x":
            self.write("spec/s.yaml", f"suite: {name}\ntests: [{{name: t, {CAST}, size: 1}}]")
            self.tilecheck("regen")
        self.assertEqual(len(list((self.dir / "golden").iterdir())), 3)
