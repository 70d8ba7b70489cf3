"""No report replaces a file that tilecheck reads, and no command harms a link or a closed stream."""

import os
import subprocess

from kernels import KernelTest
from workspace import TILECHECK

REPORTS = "--json", "--junit", "--html"


class OutputsTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.kernel(before='#include "table.xml"')
        self.write("spec/table.xml", "/* a header with a report's name */")
        self.tilecheck("regen", "--out", "a")
        self.write("spec/plan.txt", self.tilecheck("plan", 0, 1, 3).stdout)
        self.write("spec/x.npy", b"\x93NUMPY")
        self.write("spec/other.json", '{"tests": [{"name": "t", "codelet": "cast"}]}')
        for name, original in ("plan.json", "spec/plan.txt"), ("x.xml", "spec/x.npy"), ("k.html", "golden/k.golden"):
            self.write(f"spec/{name}", (self.dir / original).read_bytes())
        self.write("spec/quotes.c", '// {"id":" <title>tilecheck< <testsuites name="tilecheck')

    def inputs(self):
        return {path: path.read_bytes() for folder in ("spec", "golden")
                for path in (self.dir / folder).iterdir()}

    def test_every_option_of_every_command_refuses_every_input(self):
        before = self.inputs()
        commands = [(*command, option) for option in REPORTS for command in (
            ("run",), ("regen",), ("regen", "--from", "a"), ("report", "a"), ("try", "cast"),
            ("merge", "--out", "m", "a"), ("submit", "--shards", 2, "--out", "s"))]
        commands += [("diff", "a", "a", "--json"), ("diff", "a", "a", "--html"),
                     ("report", "a", "--perfetto")]
        for command in commands:
            for path in before.keys() - {self.dir / "spec/table.xml"}:
                with self.subTest(command=command, path=path.name):
                    said = self.tilecheck(*command, path, status=2).stderr
                    self.assertRegex(said, f"{path.name}: error: .*will not be replaced")
        self.assertEqual(self.inputs(), before)

    def test_an_input_with_a_reports_name_is_known_from_the_run(self):
        before = self.inputs()
        for command in (("run", "--junit"), ("report", "a", "--junit"), ("diff", "a", "a", "--json"),
                        ("report", "a", "--perfetto")):
            done = self.tilecheck(*command, "spec/../spec/table.xml", status=None)
            self.assertIn("is one of the run's inputs", done.stderr)
            self.assertGreaterEqual(done.returncode, 2)
        self.assertEqual(self.inputs(), before)

    def test_a_link_or_a_golden_file_still_to_be_written_is_refused_too(self):
        (self.dir / "page.html").symlink_to("spec/k.yaml")
        before = self.inputs()
        self.tilecheck("run", "--html", "page.html", status=2)
        self.tilecheck("regen", "--golden", "new", "--json", "new/k.golden", status=2)
        self.assertEqual(self.inputs(), before)
        self.assertFalse((self.dir / "new").exists())

    def test_any_earlier_report_may_be_replaced_whatever_its_name(self):
        self.write("out", "")
        for command in [("run", option) for option in REPORTS] + [
                ("diff", "a", "a", "--json"), ("report", "a", "--perfetto"),
                ("diff", "a", "a", "--html"), ("run", "--json")]:
            earlier = (self.dir / "out").read_bytes()
            self.tilecheck(*command, "out")
            self.assertNotEqual((self.dir / "out").read_bytes(), earlier)
        self.write("theirs.xml", "<testsuites name='pytest'/>")
        self.tilecheck("run", "--junit", "theirs.xml")
        self.assertIn("tilecheck", (self.dir / "theirs.xml").read_text())

    def test_links_stay_and_what_they_lead_to_is_written(self):
        golden, shared = self.dir / "golden/k.golden", self.dir / "shared/k.golden"
        shared.parent.mkdir()
        golden.unlink()
        golden.symlink_to("../hop")
        (self.dir / "hop").symlink_to(shared)
        (self.dir / "page.html").symlink_to("shared/page.html")
        for sizes in (8,), (8, 9):
            self.kernel(n=sizes)
            self.tilecheck("regen", "--html", "page.html")
            self.assertEqual(len(shared.read_text().splitlines()), 1 + len(sizes))
        self.assertEqual(os.readlink(golden), "../hop")
        self.assertTrue((self.dir / "page.html").is_symlink())
        self.assertCountEqual(os.listdir(shared.parent), ["k.golden", "page.html"])
        self.assertEqual(os.listdir(golden.parent), ["k.golden"])

    def test_a_link_that_leads_to_itself_is_refused(self):
        (self.dir / "page.html").symlink_to("page.html")
        self.assertIn("page.html: error: cannot write", self.tilecheck("run", "--html", "page.html", status=2).stderr)

    def test_nothing_printed_to_a_closed_stream_lands_in_a_file(self):
        self.kernel('printf("NOISE"); for (unsigned i = 0; i < v->n; i++) v->y[i] = v->x[i];',
                    before="#include <stdio.h>")
        for run, (closing, status) in enumerate(
                [("2>&-", 0), ("<&- 2>&-", 0), (">&-", 3), ("<&- >&- 2>&-", 3)]):
            done = subprocess.run(
                ["sh", "-c", f'"$0" run --no-golden --out r{run} {closing}', TILECHECK],
                cwd=self.dir, env=self.env, capture_output=True)
            self.assertEqual(done.returncode, status, closing)
            self.assertEqual((self.dir / f"r{run}/lock").read_bytes(), b"")
            self.assertIn("1 passed", self.tilecheck("show", f"r{run}").stdout)
