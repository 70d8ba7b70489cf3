"""`regen` of one of two specs whose suites have the same name."""

import shutil

from workspace import WorkspaceTest


class NamesakesTest(WorkspaceTest):
    def spec(self, path, test, start="", size=4):
        self.write(path, f"""
            {start}
            tests: [{{name: {test}, codelet: cast, vertex: Cast1D, from: int, to: half, size: {size}}}]
        """)

    def test_the_other_specs_lines_stay(self):
        for i, (first, second, start) in enumerate([("a/x.yaml", "b/x.yaml", ""),
                                                    ("one.yaml", "spec/two.YML", "suite: y")]):
            self.spec(first, "t", start)
            self.spec(second, "u", start)
            self.assertNotIn("warning", self.tilecheck("regen", first).stdout)
            out = self.tilecheck("regen", second).stdout
            self.assertIn("1 added, 0 changed, 0 removed", out)
            self.assertIn(f"warning: {first} has the suite name '{'xy'[i]}' too", out)
            for spec in first, second:
                self.tilecheck("run", spec)

    def test_a_line_that_both_have_changes_with_a_warning(self):
        self.spec("a/x.yaml", "t")
        self.spec("b/x.yaml", "t", size=5)
        self.tilecheck("regen", "a")
        self.assertIn("0 stayed and 1 changed", self.tilecheck("regen", "b").stdout)

    def test_a_moved_spec_with_a_renamed_test_loses_its_old_line(self):
        self.spec("a/x.yaml", "t")
        self.tilecheck("regen", "a")
        shutil.rmtree(self.dir / "a")
        self.spec("b/x.yaml", "u")
        self.write("notes/x.yaml", "not: [a spec")
        self.assertIn("0 removed, 1 renamed and same", self.tilecheck("regen", "b").stdout)

    def test_a_copy_of_the_workspace_has_its_own_golden_file(self):
        self.spec("spec/x.yaml", "t")
        self.tilecheck("regen")
        for folder in "spec", "golden":
            shutil.copytree(self.dir / folder, self.dir / "before" / folder)
        self.spec("spec/x.yaml", "u")
        out = self.tilecheck("regen").stdout
        self.assertIn("0 removed, 1 renamed and same", out)
        self.assertNotIn("warning", out)
