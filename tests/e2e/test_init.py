"""`init` makes a workspace that works, and overwrites nothing."""

import json
import os
import subprocess

from workspace import TILECHECK, WorkspaceTest, kinds, last_line

EXAMPLE = ["spec/axpy.c", "spec/axpy.yaml", "golden/axpy.golden"]
ASSEMBLY = ["spec/gain.S", "spec/gain_reference.c", "spec/gain.yaml", "golden/gain.golden"]
EXTRAS = ["spec/schema.json", ".gitignore"]


class InitTest(WorkspaceTest):
    def files(self):
        return {str(path.relative_to(self.dir)): path.read_bytes()
                for path in self.dir.rglob("*") if path.is_file()}

    def test_the_workspace_passes_and_its_golden_file_is_current(self):
        self.tilecheck("init")
        made = self.files()
        self.assertCountEqual(made, EXAMPLE + EXTRAS)
        self.assertEqual(last_line(self.tilecheck("run")), "6 passed, 0 failed")
        self.tilecheck("regen")
        self.assertEqual(self.files()["golden/axpy.golden"], made["golden/axpy.golden"])

    def test_the_spec_points_editors_at_the_schema(self):
        self.tilecheck("init")
        modeline = (self.dir / "spec/axpy.yaml").read_text().splitlines()[0]
        schema = self.dir / "spec" / modeline.removeprefix("# yaml-language-server: $schema=")
        self.assertEqual(json.loads(schema.read_text()),
                         json.loads(self.tilecheck("describe", "--schema").stdout))

    def test_the_suggested_mistake_is_found(self):
        _, right, _, wrong, _ = last_line(self.tilecheck("init")).split("`")
        kernel = self.dir / "spec/axpy.c"
        kernel.write_text(kernel.read_text().replace(right, wrong))
        found = kinds(self.results("run", status=1)["axpy/sizes/n=25"])
        self.assertLessEqual({"out-of-bounds-write", "worker-race"}, found)

    def test_the_assembly_workspace_passes_until_its_suggested_mistake_is_made(self):
        _, right, _, wrong, _ = last_line(self.tilecheck("init", "--assembly")).split("`")
        made = self.files()
        self.assertCountEqual(made, ASSEMBLY + EXTRAS)
        self.assertEqual(last_line(self.tilecheck("run")), "5 passed, 0 failed")
        self.tilecheck("regen")
        self.assertEqual(self.files()["golden/gain.golden"], made["golden/gain.golden"])
        self.write("spec/gain.S", made["spec/gain.S"].replace(right.encode(), wrong.encode()))
        self.assertIn("out-of-bounds-write", kinds(self.results("run", status=1)["gain/sizes/n=25"]))

    def test_the_next_steps_can_be_pasted(self):
        (self.dir / "my tools").mkdir()
        (self.dir / "my tools/tilecheck").symlink_to(TILECHECK)
        env = {**self.env, "PATH": f"{self.dir / 'my tools'}:{os.environ['PATH']}"}
        for program, folder, env in [("my tools/tilecheck", "new/it's $HOME", self.env),
                                     ("tilecheck", "-dash", env),
                                     ("my tools/tilecheck", ".", self.env)]:
            with self.subTest(folder):
                options = dict(cwd=self.dir, env=env, text=True)
                said = subprocess.check_output([program, "init", "--", folder], **options)
                steps = said.partition("Next:\n")[2].splitlines()[:-1]
                ran = subprocess.check_output(["sh", "-ec", "\n".join(steps)],
                                              stderr=subprocess.STDOUT, **options)
                self.assertEqual(ran.count("6 passed, 0 failed"), 2, ran)
                self.assertTrue((self.dir / folder / "traces/latest").is_dir())

    def test_a_file_in_the_way_stops_it_before_anything_is_written(self):
        for name in EXAMPLE:
            with self.subTest(name):
                mine = self.write(name, "mine")
                self.assertIn(f"{name}: error: the file already exists",
                              self.tilecheck("init", status=2).stderr)
                self.assertEqual(self.files(), {name: b"mine"})
                mine.unlink()

    def test_a_dangling_link_is_in_the_way_too(self):
        (self.dir / "spec").mkdir()
        (self.dir / "spec/axpy.c").symlink_to("../elsewhere.c")
        self.tilecheck("init", status=2)
        self.assertEqual(os.readlink(self.dir / "spec/axpy.c"), "../elsewhere.c")
        self.assertEqual(self.files(), {})

    def test_a_file_where_a_folder_belongs_leaves_no_half_workspace(self):
        self.write("golden", "mine")
        self.assertIn("golden: error: cannot create the folder",
                      self.tilecheck("init", status=2).stderr)
        self.assertEqual(self.files(), {"golden": b"mine"})

    def test_a_projects_own_gitignore_and_schema_stay(self):
        for name in EXTRAS:
            self.write(name, "mine")
        said = self.tilecheck("init").stdout
        self.assertCountEqual(self.files(), EXAMPLE + EXTRAS)
        for name in EXTRAS:
            self.assertEqual(self.files()[name], b"mine")
            self.assertRegex(said, f"{name} +exists")
