"""Each class of real codelet bug gets the right finding at the right line, and its twin passes."""

import shutil

from workspace import ROOT, WorkspaceTest, compilers

FINDINGS = {
    "sign-spill": "guard-overwritten", "leftover-lane": "out-of-bounds-write",
    "wrapped-count": "out-of-bounds-write", "narrow-stride": "out-of-bounds-write",
    "drain": "out-of-bounds-read", "tail-lane": "fp-exception",
    "uncleared-sum": "uninitialised-read", "stale-accumulators": "fp-exception",
    "undeclared-alignment": "misaligned", "split-word": "worker-race",
    "nothing-to-sum": "output-unwritten", "share-overflow": "output-unwritten",
    "square-in-half": "mismatch", "wrong-mode": "mismatch",
}


class KnownBugsTest(WorkspaceTest):
    def marked_line(self, name):
        for path in (self.dir / "spec").glob("*.c"):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                if f"/* {name} */" in line:
                    return f"spec/{path.name}:{number}"
        return None

    def test_faults_are_found_and_twins_pass(self):
        shutil.copytree(ROOT / "tests/known_bugs", self.dir / "spec")
        for compiler in compilers("gcc", "clang"):
            cases = self.results("run", status=1, env={"CC": compiler})
            self.assertEqual(len(cases), 2 * len(FINDINGS))
            for case_id, case in cases.items():
                name = case_id.split("/")[1]
                with self.subTest(compiler=compiler, id=case_id):
                    found = [(it["kind"], it.get("source")) for it in case["findings"]]
                    if "mended=1" in case_id:
                        self.assertEqual((case["status"], found), ("pass", []))
                    else:
                        self.assertIn((FINDINGS[name], self.marked_line(name)), found)

    def test_the_manual_lists_every_one(self):
        manual = (ROOT / "docs/known-bugs.md").read_text()
        for name, kind in FINDINGS.items():
            self.assertRegex(manual, rf"`{name}`.*`{kind}`")
