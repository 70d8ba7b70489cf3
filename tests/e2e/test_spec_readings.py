"""Specs and data files that could be taken to mean something else: nulls, tags and raw bytes."""

from assembled import AssemblyTest
from specs import CAST, SpecTest, npy
from workspace import notes

ONE = CAST + ", size: 1"
WRONG = CAST + ", inputs: {src: [1]}, expect: {dst: [2]}"
NOTHING = ["null", "Null", "NULL", "~", "", "''", "' '", "off", "OFF", "no", "false", "'false'", "0",
           "0.0", "None", "!!null ''"]


class NullTest(SpecTest):
    def test_a_skip_without_a_reason_runs_the_test(self):
        self.spec(*(f"skip: {word} , {WRONG}" for word in NOTHING))
        self.assertEqual(self.verdicts(1), [{"mismatch"}] * len(NOTHING))
        for keys in "skip: null", "defaults: {skip: off}":
            self.write("spec/s.yaml", f"{keys}\ntests: [{{name: t, {WRONG}}}]")
            self.assertEqual(self.verdicts(1), [{"mismatch"}])

    def test_a_reason_skips_it(self):
        self.spec(*(f"skip: {word}, {WRONG}" for word in ("true", "1", "0 elements", "not yet")))
        self.assertEqual(self.verdicts(0), ["skip"] * 4)
        self.tilecheck("run", "--no-golden", "--set", "skip=null", status=1)

    def test_a_variable_may_be_null(self):
        self.spec(WRONG + ", skip: '${why}', matrix: {why: [null, later]}",
                  CAST + ", inputs: {src: [1]}, expect: {dst: [$v]}, matrix: {v: [~, 1]}")
        self.assertEqual(self.verdicts(1), [{"mismatch"}, "skip", {"mismatch"}, "pass"])

    def test_an_allowance_needs_a_reason(self):
        self.spec(*(f"allow: {{mismatch: {word} }}, {WRONG}" for word in NOTHING))
        self.assertEqual(self.errors().count("say why 'mismatch' is allowed"), len(NOTHING))

    def test_a_null_suite_has_its_files_name(self):
        for file, suite, name in ("a", "null", "a"), ("b", "~", "b"), ("c", "'null'", "null"), ("null", "", "null"):
            self.write(f"{file}.yaml", f"suite: {suite}\ntests: [{{name: 'null', {ONE}}}]")
            self.assertEqual(self.tilecheck("list", f"{file}.yaml").stdout, f"{name}/null\n")

    def test_no_other_key_takes_null(self):
        custom = "codelet: custom, source: k.c, entry: k"
        for key, test in [
            ("name", f"name: null, {ONE}"), ("name", f"name: ~, {ONE}"),
            ("golden", f"name: t, golden: null, {ONE}"), ("strict", f"name: t, strict: ~, {ONE}"),
            ("plan", "name: t, codelet: exchange, plan: null"),
            ("file", f"name: t, {CAST}, inputs: {{src: {{file: null}}}}"),
            ("include", f"name: t, {custom}, fields: [], include: null"),
            ("reference", f"name: t, {custom}, fields: [], reference: null"),
            ("name", f"name: t, {custom}, fields: [{{name: null, type: int, value: 1}}]"),
        ]:
            with self.subTest(test=test):
                self.write("spec/s.yaml", f"tests: [{{{test}}}]")
                self.assertRegex(self.errors(), rf"s.yaml:1:\d+: error: '{key}' has no value")


class NullDefineTest(AssemblyTest):
    def test_a_null_define_is_a_bare_one(self):
        self.spec("source: [k.S, ref.c], entry: add_step, reference: in_c, defines: {STEP: null}")
        self.assertEqual(self.case()["status"], "pass")


class TagTest(SpecTest):
    def test_tags_that_agree_with_their_nodes(self):
        self.write("spec/s.yaml", """
            !!map
            suite: !!str null
            tests: !!seq
              - !!merge <<: {codelet: ! cast, vertex: Cast2D, from: float, to: half}
                name: t
                skip: !!null ""
                nanoo: !!bool "false"
                seed: !!int $n
                matrix: {n: [!!int "7"]}
                size: !!python/tuple [1, 1]
                inputs: {src: [!!float 1.5, !!float .inf]}
        """)
        self.assertEqual(self.results("run", "--no-golden")["null/t/n=7"]["status"], "pass")

    def test_other_tags_are_refused(self):
        for value, part in [
            ("!!python/object/apply:builtins.range [0, 8, 1]", "write a range as A..B"),
            ("!include sizes.yaml", "unknown tag !include;"), ("!!set {1, 2}", "unknown tag !!set;"),
            ("!!binary MQ==", "unknown tag !!binary;"), ("!<int> 1", "unknown tag int;"),
            ("!!int 1.5", "stands for a whole number"), ("!!float x", "stands for a number"),
            ("!!str [1]", "stands for text"), ("!!seq 1", "stands for a list"),
            ("!!map [1]", "stands for a mapping"), ("!!null 1", "stands for null"),
            ("!!bool 2", "stands for true or false"), ("!!merge 1", "stands for the key <<"),
        ]:
            with self.subTest(value=value):
                self.write("spec/s.yaml", f"tests:\n- name: t\n  codelet: cast\n  matrix:\n    seed: {value}\n")
                self.assertRegex(self.errors(), f"s.yaml:5:11: error: .*{part}")


class RawBytesTest(SpecTest):
    def test_a_note_names_the_format_that_was_assumed(self):
        self.write("spec/raw.npy", npy("<V1", (1,), b"\x40"))
        self.write("spec/bits.npy", npy("|u1", (1,), b"\x40"))
        cast = "codelet: cast, vertex: Cast1D, "
        self.spec(cast + "from: quarter, to: half, inputs: {src: {file: raw.npy}}",
                  cast + "from: half, to: quarter, to-format: F152, inputs: {src: [1]}, "
                         "expect: {dst: {file: raw.npy}}",
                  cast + "from: quarter, to: half, inputs: {src: {file: bits.npy}}")
        given, expected, plain = map(notes, self.results("run", "--no-golden").values())
        self.assertRegex(given, "'src' does not say .* read as F143 .* float8_e4m3fn has another")
        self.assertRegex(expected, "'dst' does not say .* read as F152")
        self.assertNotIn("does not say", plain)


class UnknownKeyTest(SpecTest):
    def test_it_gets_the_nearest_names(self):
        self.write("spec/s.yaml", """
            defaults: {iters: 2}
            tests:
              - {name: a, codelet: exchange, iters: 2}
              - {name: b, codelet: exchange, matrix: {iters: [2]}}
              - {name: c, codelet: exchange, allow: {race: known}}
        """)
        lines = [line for line in self.errors().splitlines() if "s.yaml:" in line]
        for line, name in zip(lines, ["iterations"] * 3 + ["worker-race"], strict=True):
            self.assertRegex(line, f"the nearest names are '{name}', '[^']+' and '[^']+'")
            self.assertLess(len(line), 200)
