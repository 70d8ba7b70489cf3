"""Each fault in assembly gets the right finding at the right line, and its mended twin passes."""

import re
import shutil

from workspace import ROOT, WorkspaceTest

FAULTS = {
    "uninitialised-read": """register-branch register-count register-address register-output
        register-arithmetic stack-branch scratch-address scratch-output scratch-arithmetic
        overread-output added-to-output flags-branch""",
    "out-of-bounds-read": "past-input past-overread past-table",
    "memory-clash": "load-with-store constant-in-code",
    "bad-instruction": "wide-load second-load solo-in-loop branch-in-loop jump-to-data no-exit",
    "stack-overflow": "deep-stack past-scratch",
    "bad-return": "lost-m9 lost-sp lost-fp-control no-sync",
    "out-of-bounds-write": "past-output",
    "guard-overwritten": "wrong-neighbour",
    "input-modified": "store-to-input",
    "misaligned": "odd-pair odd-step",
    "worker-race": "two-writers early-reader raced-step late-step late-clearing wide-clearing",
    "fp-exception": "divide-by-zero",
}
KNOWN_BUGS = {
    "guard-overwritten": "sign-spill",
    "out-of-bounds-write": "leftover-lane wrapped-count narrow-stride",
    "out-of-bounds-read": "drain",
    "fp-exception": "tail-lane",
    "worker-race": "split-word shared-word",
    "misaligned": "undeclared-alignment",
    "output-unwritten": "nothing-to-sum share-overflow",
    "uninitialised-read": "stale-accumulators",
    "mismatch": "square-in-half wrong-mode",
    "memory-clash": "close-load-and-store dual-load",
}
# What each message must say of the cause.
CAUSES = {
    "register-branch": r"branches on \$m6, whose bits come from \$m5, which nothing has written",
    "flags-branch": r"\$m5, whose bits come from \$FP_STS, after floating-point arithmetic",
    "register-output": r"y\[3\] from \$a0, whose bits come from \$a1",
    "register-arithmetic": r"computes with \$a1",
    "stack-branch": r"^the supervisor .* a load at .* of stack",
    "overread-output": r"a load at .* of x\[4\], which lies outside",
    "added-to-output": r"a load at .* of y\[0\], which nothing had written",
    "past-table": r"byte 8 of \.rodata\.table, just past the end",
    "load-with-store": r"x\[2\] and y\[0\] at once",
    "constant-in-code": r"instructions are being fetched",
    "wide-load": r"x\[0\] .* needs interleaved memory",
    "second-load": r"x\[2\] .* needs interleaved memory",
    "deep-stack": r"16 bytes down its stack, which has 8",
    "past-scratch": r"offset 48 from \$mworker_base",
    "past-overread": r"`overread` of at least 16, and not 8",
    "no-exit": r"runs on past the end of its section",
    "lost-m9": r"without restoring \$m9 \(",
    "lost-sp": r"without restoring \$sp, which is off by -8 bytes \(",
    "lost-fp-control": r"without restoring \$FP_ICTL",
    "no-sync": r"workers may be running",
    "early-reader": r"^the supervisor .* loads y\[0\], and worker 0",
    "raced-step": r"stores to y\[1\], and worker 0 .* loads it",
    "late-step": r"^worker 1 .* loads y\[0\], and worker 0",
    "divide-by-zero": r"division by zero",
    "tail-lane": r"overflow",
    # Worker 4 has the fifth slot of each six, and this is its ninth instruction.
    "two-writers": r"^worker 4 .* and worker 0 .* at cycle 52\)",
}


def kinds_by_test(table):
    return {name: kind for kind, names in table.items() for name in names.split()}


class AssemblyTwinsTest(WorkspaceTest):
    def run_folder(self, folder, *args, status=1):
        shutil.copytree(ROOT / folder, self.dir / "spec", dirs_exist_ok=True)
        return self.results("run", *args, status=status)

    def marked(self, name):
        """The place and the code of the line whose comment is, or lists, the name."""
        for path in (self.dir / "spec").glob("*.S"):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                code, _, comment = line.partition(" // ")
                if name in comment.split(", "):
                    return f"spec/{path.name}:{number}", code
        return None, None

    def check_fault(self, name, kind, case):
        place, code = self.marked(name)
        found = {(it["kind"], it.get("source")): it["message"] for it in case["findings"]}
        self.assertEqual((case["status"], case["findings"][0]["kind"]), ("fail", kind))
        self.assertIn((kind, place), found)
        if kind != "output-unwritten":
            mnemonic = re.search(r"\w+", code).group()
            context = r"(worker \d|the supervisor)"
            self.assertRegex(found[kind, place],
                             rf"{context} at {place}\b.*`{mnemonic}\b.*` at cycle \d")
            self.assertRegex(found[kind, place], CAUSES.get(name, "."))

    def check_twins(self, cases, table):
        kinds = kinds_by_test(table)
        faulty = {it.split("/")[1]: case for it, case in cases.items() if "mended=0" in it}
        self.assertEqual((faulty.keys(), len(cases)), (kinds.keys(), 2 * len(kinds)))
        for name, case in faulty.items():
            with self.subTest(name):
                self.check_fault(name, kinds[name], case)
        self.check_clean({it: case for it, case in cases.items() if "mended=1" in it})

    def check_clean(self, cases):
        for case_id, case in cases.items():
            with self.subTest(case_id):
                self.assertEqual((case["status"], case["findings"] + case["notes"]), ("pass", []))

    def test_each_cause_of_each_finding(self):
        self.check_twins(self.run_folder("tests/e2e/assembly", "spec/twins.yaml"), FAULTS)

    def test_an_endless_loop_names_its_line(self):
        cases = self.run_folder("tests/e2e/assembly", "spec/endless.yaml", "--timeout", 2)
        self.check_twins(cases, {"timeout": "endless"})

    def test_the_known_bugs(self):
        self.check_twins(self.run_folder("tests/assembly_bugs"), KNOWN_BUGS)

    def test_the_manual_lists_every_known_bug(self):
        manual = (ROOT / "docs/known-bugs.md").read_text()
        for name, kind in kinds_by_test(KNOWN_BUGS).items():
            self.assertRegex(manual, rf"(?m)^\| `{name}` .*`{kind}` \|$")

    def test_a_finding_names_the_macro_calls_and_the_cycle(self):
        (case,) = self.run_folder("tests/e2e/assembly", "-k", "twins/past-output/mended=0").values()
        store, inner, outer = (self.marked(it)[0]
                               for it in ("past-output", "the inner call", "the outer call"))
        # Nine instructions of six cycles come before it.
        self.assertEqual(
            case["findings"][0]["message"],
            f"worker 0 at {store} stores 4 bytes to y[4], just past the end of its 4 elements "
            f"(`st32 $m3, $m1, $mzero, 4` at cycle 54, in COPY_ONE, called at {inner}, "
            f"in COPY, called at {outer})")

    def test_code_that_only_looks_wrong_passes(self):
        cases = self.run_folder("tests/e2e/assembly", "spec/silent.yaml", status=0)
        self.assertEqual(len(cases), 15)
        self.check_clean(cases)
