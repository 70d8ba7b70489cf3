"""A spec that would check less than it seems to gets an error, a failure or a note."""

from exchanges import RETURN, SYNC, ExchangeTest, buffer, transfer
from specs import CAST, SpecTest, npy
from workspace import notes

ONE = CAST + ", size: 1"
GIVEN = CAST + ", inputs: {src: [1]}"


class RefusalsTest(SpecTest):
    def test_a_test_with_nothing_to_run_or_to_compare(self):
        self.write("spec/empty.npy", npy("<f2", (0,), b""))
        for test, part in [
            (ONE + ", matrix: {pad: []}", "has no values"),
            (ONE + ", matrix: {pad: null}", "has no value"),
            (ONE + ", pad: 3..1", "is empty"),
            (ONE + ", pad: 0..1, exclude: [{pad: 0..1}]", "the test has no case"),
            (ONE + ", exclude: [{from: float}]", "the test has no case"),
            (ONE + ", matrix: {pad: [0, 1]}, exclude: [{pad: 1}]", "ends up in no case"),
            (ONE + ", pad: 0..1, exclude: [{}]", "must be a mapping of axes"),
            (ONE + ", matrix: {n: [1, 2]}", "never uses $n"),
            (ONE + ", parts: 2, part: 2", "only 1 piece"),
            (ONE + ", expect: null", "must be a mapping"),
            (ONE + ", expect: {finding: null}", "has no value"),
            (ONE + ", expect: {finding: note}", "cannot be 'note'"),
            (ONE + ", expect: {finding: golden-missing}", "never finds"),
            (ONE + ", expect: {max-cycles: null}", "has no value"),
            (ONE + ", expect: {max-regions: 1}", "makes no slice"),
            (ONE + ", expect: {src: [1]}", "is not an output"),
            (ONE + ", inputs: {dst: [1]}", "is not an input"),
            (ONE + ", inputs: {src: [null]}", "an input needs a value"),
            (ONE + ", tolerance: {abs: .inf}", "finite number"),
            (GIVEN + ", expect: {dst: []}", "the data has 0"),
            (GIVEN + ", expect: {dst: {bits: []}}", "the data has 0"),
            (GIVEN + ", expect: {dst: {file: empty.npy}}", "the data has 0"),
            (GIVEN + ", expect: {dst: [1]}, expect: {}", "duplicate key"),
            ("codelet: exchange, count: 0", "from 1 to"),
            ("codelet: exchange, iterations: 0", "from 1 to"),
            ("codelet: exchange, receivers: []", "is empty"),
            ("codelet: exchange, receiver: each, tiles: 1", "finds no tile"),
            (ONE + ", source: k.c, entry: ''", "has no value"),
            ("codelet: exchange, plan: {}", "needs 'sender'"),
            (ONE + ", nightly: true", "nightly"),
        ]:
            with self.subTest(test=test):
                self.spec(test)
                self.assertIn(part, self.errors())

    def test_a_suite_without_tests(self):
        for text in "", "# nothing\n", "tests: []", "tests: null", "x-tests: [{name: t}]":
            with self.subTest(text=text):
                self.write("spec/s.yaml", text)
                self.assertIn("'tests'", self.errors())


class VerdictsTest(SpecTest):
    def test_the_reference_judges_whatever_expect_leaves_out(self):
        self.write("spec/idle.c", "void idle(const void *v, unsigned worker, unsigned workers) {}")
        idle = ONE + ", source: idle.c, entry: idle"
        self.spec(*(f"{idle}, {keys}" for keys in (
            "expect: {}", "expect: {dst: [null]}", "allow: {}", "tolerance: {}", "golden: false")))
        self.assertEqual(self.verdicts(1), [{"output-unwritten"}] * 5)

    def test_empty_data_that_makes_its_tensor_empty(self):
        self.spec(CAST + ", inputs: {src: []}, expect: {dst: []}", GIVEN + ", expect: {dst: [1]}")
        empty, full = map(notes, self.results("run", "--no-golden").values())
        self.assertIn("every output has size 0", empty)
        self.assertEqual(full, "")

    def test_a_negative_test_cannot_excuse_itself(self):
        self.spec(ONE + ", expect: {finding: mismatch}",
                  ONE + ", expect: {finding: misaligned}, allow: {mismatch: x, misaligned: x}")
        self.assertEqual(self.verdicts(1), [{"mismatch"}] * 2)


class ExchangeNotesTest(ExchangeTest):
    def test_rows_that_move_nothing(self):
        case = self.passing({"rows": [{"tile": 0, "words": [SYNC, RETURN]}],
                             "buffers": [buffer("dst", 0, 0x50000, [1])], "expect": {"dst": [1]}})
        self.assertIn("no transfer is verified", notes(case))

    def test_rows_with_an_empty_expect(self):
        self.assertIn("nothing checked the values", notes(self.passing(transfer(expect={}))))

    def test_a_lookup_of_data_that_is_all_alike(self):
        alike, varied = self.run_tests(
            [{"inputs": {"data": data}} for data in ([7] * 55, list(range(55)))], status=0)
        self.assertIn("'data' repeats one word", notes(alike))
        self.assertNotIn("repeats", notes(varied))
