"""How the summary folds notes, and `show --notes`."""

import json
import shlex
import shutil

from workspace import ROOT, WorkspaceTest, last_line

CAST = {"codelet": "cast", "vertex": "Cast1D", "from": "half", "to": "quarter", "size": 2}
CUSTOM = {"codelet": "custom", "source": "k.c", "entry": "kernel",
          "fields": [{"name": "y", "role": "out", "type": "int", "shape": 1}]}


def skipped(count):
    """Tests that each leave a note of their own."""
    return [{**CAST, "skip": f"reason {i}"} for i in range(count)]


def note_lines(done):
    return [line for line in done.stdout.splitlines() if line.startswith("note: ")]


class NotesTest(WorkspaceTest):
    def summary(self, tests, out="r"):
        named = [{"name": f"t{i}", **test} for i, test in enumerate(tests)]
        self.write("s.yaml", json.dumps({"tests": named}))
        return self.tilecheck("run", "s.yaml", "--no-golden", f"--out={out}")

    def listed(self, summary):
        """Runs the command that the summary prints."""
        command = summary.stdout.split("to list them: ")[1].splitlines()[0]
        return note_lines(self.tilecheck(*shlex.split(command)[1:]))

    def test_a_few_notes_are_printed(self):
        self.assertEqual(note_lines(self.summary(skipped(3))),
                         [f"note: skipped: reason {i} (s/t{i})" for i in range(3)])

    def test_more_are_folded_and_the_printed_command_lists_them(self):
        for count, out in (4, "it's $HOME"), (20, "-r"):
            done = self.summary(skipped(count) + skipped(1), out)
            (line,) = note_lines(done)
            self.assertIn(f"note: {count + 1} cases have notes", line)
            self.assertEqual(last_line(done), f"0 passed, 0 failed, {count + 1} skipped")
            self.assertCountEqual(self.listed(done), ["note: skipped: reason 0 (2 cases, such as s/t0)"] + [
                f"note: skipped: reason {i} (s/t{i})" for i in range(1, count)])

    def test_the_list_counts_what_a_large_summary_only_samples(self):
        done = self.summary([{**CAST, "skip": "later", "matrix": {"seed": "1..2500"}}])
        self.assertEqual(note_lines(done)[0], "note: skipped: later")
        self.assertEqual(self.listed(done), ["note: skipped: later (2500 cases, such as s/t0/seed=1)"])

    def test_what_was_not_checked_is_never_folded(self):
        self.write("k.c", "void kernel(int **y) {\n#ifdef __IPU__\n#endif\n**y = 1; }\n")
        nan = {"candidateParent": [1, 2, 3], "candidateBeamProbTotal": ["nan", -1, -2]}
        done = self.summary(skipped(20) + [
            CUSTOM, {**CAST, "from-scale": 3}, {**CAST, "size": [2, 20]},
            {"codelet": "ctc-top-k", "inputs": nan, "beamwidth": 2, "partitions": 3},
            {"codelet": "exchange", "senders": [0, 7], "receiver": 100, "count": 3, "iterations": 1}])
        self.assertNotIn("reason", done.stdout)
        for words in ("nothing checked the values",
                      "__IPU__ was not tested", "`from-scale` is not used", "only the first of the rows",
                      "the reference does not judge it", "rows are not verified", "golden judge was off"):
            self.assertIn(words, done.stdout)

    def test_a_missing_portable_half_is_never_folded(self):
        self.write("k.c", 'void kernel(int **y) { asm("" ::: "$m0"); **y = 1; }\n')
        done = self.summary(skipped(20) + [{**CUSTOM, "path": "ipu"}])
        self.assertIn("no portable half", done.stdout)

    def test_a_limit_that_external_results_cannot_show_is_never_folded(self):
        self.summary(skipped(4) + [{**CAST, "expect": {"max-cycles": 9999}}])
        self.tilecheck("export", "r", "out")
        for initial in list(self.dir.glob("out/**/*.initial")):
            shutil.copy(initial, initial.with_suffix(".final"))
        done = self.tilecheck("run", "s.yaml", "--no-golden", "--results", "out", status=1)
        self.assertIn("\nnote: 'max-cycles' was not checked", done.stdout)

    def test_a_constraint_that_was_not_applied_is_never_folded(self):
        shutil.copy(ROOT / "tests/e2e/vertices/surface.cpp", self.dir)
        fields = [{"name": name, "shape": 3} for name in "plain compact by4 by8 by16 interleaved".split()]
        fields += [{"name": "rows", "rows": [1, 2]}, {"name": "alignments", "shape": 6},
                   {"name": "isFar", "shape": 4}]
        done = self.summary(skipped(4) + [
            {"codelet": "custom", "source": "surface.cpp", "class": "demo::Places", "fields": fields}])
        self.assertIn("was not applied", done.stdout)

    def test_too_many_unchecked_things_to_print_are_admitted(self):
        done = self.summary([{**CAST, "skip": f"not tested on {i}"} for i in range(13)])
        self.assertIn("more was left unchecked", done.stdout)
        self.assertEqual(len(self.listed(done)), 13)

    def test_tolerated_findings_are_always_named(self):
        self.write("k.c", """
            void kernel(int **y) { if (KIND == 0) __builtin_trap(); if (KIND > 1) (*y)[KIND - 2] = 1; }
        """)
        tests = [{**CUSTOM, "defines": {"KIND": 0}, "expect": {"finding": "crash"}},
                 {**CUSTOM, "defines": {"KIND": 1}, "expect": {"finding": "output-unwritten"}},
                 {**CUSTOM, "defines": {"KIND": 2}, "expect": {"finding": "mismatch", "y": [2]}},
                 {**CAST, "expect": {"finding": "limit-exceeded", "max-cycles": 1}}]
        self.assertIn("note: crash was allowed or expected in 1 case",
                      note_lines(self.summary(skipped(4) + tests[:3], "few")))
        self.assertIn("note: these findings were allowed or expected: mismatch (1 case), "
                      "output-unwritten (1 case), limit-exceeded (1 case), crash (1 case)",
                      note_lines(self.summary(skipped(4) + tests)))
        self.assertIn("note: crash was allowed or expected in 1 case",
                      note_lines(self.tilecheck("show", "r", "--notes")))

    def test_a_run_without_notes_says_so_and_a_case_is_refused(self):
        self.assertEqual(note_lines(self.summary([{**CAST, "from": "char", "to": "int"}])), [])
        self.assertEqual(self.tilecheck("show", "r", "--notes").stdout, "No notes\n")
        for words in ["s/t0"], ["-k", "t0"]:
            self.assertIn("whole run", self.tilecheck("show", "r", "--notes", *words, status=2).stderr)
