"""Specs at paths that are links, pipes, or full of odd bytes."""

import os
import re
import subprocess

from batches import BatchTest
from workspace import TILECHECK, compilers

NAMES = [b"a\nb", b"\xff\xfe", b"\x1b[0m\r\t", b"it's %s \\n $(false) `x` \"!\x01", b"--dashes", b"-h\x7f",
         "é\u2028\u0085".encode(), bytes(set(range(1, 60)) - {47}), bytes(range(200, 256))]
CAST = "tests: [{name: t, codelet: cast, vertex: Cast1D, from: int, to: float, seed: %d}]"


class OddPathsTest(BatchTest):
    def shell(self, command, shell="bash"):
        return subprocess.run([shell, "-c", command, TILECHECK], cwd=self.dir, env=self.env,
                              capture_output=True, timeout=120)

    def test_a_link_that_may_have_led_to_specs_is_refused(self):
        self.casts()
        for name in "more", "v1.2", "specs.old", "more.yaml":
            (self.dir / "spec" / name).symlink_to("../gone")
            self.assertIn(f"spec/{name}: error: this link leads to ../gone, which does not exist",
                          self.tilecheck("run", "--no-golden", status=2).stderr)
            (self.dir / "spec" / name).unlink()
        (self.dir / "spec/loop").symlink_to("loop")
        self.assertIn("spec/loop: error: cannot read", self.tilecheck("list", status=2).stderr)

    def test_a_dead_link_to_some_other_file_is_no_matter(self):
        self.casts()
        for name in "compile_commands.json", "old.S", ".#casts.yaml":
            (self.dir / "spec" / name).symlink_to("gone")
        self.assertEqual(len(self.tilecheck("list").stdout.split()), 24)

    def test_a_pipe_that_nothing_writes_to_blocks_nothing(self):
        self.casts()
        os.mkfifo(self.dir / "spec/x.yaml")
        self.assertIn("spec/x.yaml: error: this is named like a spec, but is a pipe",
                      self.tilecheck("list", status=2).stderr)
        self.write("plan.yaml", "tests: [{name: t, codelet: exchange, plan: spec/x.yaml}]")
        for command in ("list", "spec/x.yaml"), ("list", "plan.yaml"), ("plan", "--explain", "spec/x.yaml"):
            self.assertIn("a pipe that nothing writes to", self.tilecheck(*command, status=2).stderr)

    def test_a_spec_may_still_come_from_a_slow_pipe(self):
        self.casts()
        done = self.shell('(sleep 1.2; echo "suite: piped"; cat spec/casts.yaml) | "$0" regen /dev/stdin')
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len((self.dir / "golden/piped.golden").read_text().splitlines()), 25)

    def test_the_commands_of_a_summary_work_whatever_bytes_a_path_has(self):
        for name in map(os.fsdecode, NAMES):
            with self.subTest(name):
                folder = self.dir / name
                spec = self.write(f"{name}/{name}.yaml", CAST % 1)
                self.tilecheck("regen", spec, "--golden", folder)
                self.write(spec, CAST % 2)
                said = self.tilecheck("run", spec, "--golden", folder, "--out", folder / "run", status=1).stdout
                commands = dict(re.findall(r"^ *(rerun|values|accept): +(.*)$", said, re.M))
                for shell in "sh", "bash":
                    self.assertIn(b"golden-stale", self.shell(commands["rerun"], shell).stdout, said)
                    self.assertEqual(self.shell(commands["values"], shell).returncode, 0, said)
                self.assertIn(b"1 changed", self.shell(commands["accept"]).stdout, said)

    def test_a_header_in_such_a_folder_is_one_of_the_runs_files(self):
        self.unruly(1)
        source = self.dir / "spec/unruly.c"
        source.write_text('#include "extra.h"\n' + source.read_text())
        folder = (self.dir / "spec").rename(self.dir / 'é "quoted"')
        for compiler in compilers("gcc", "clang"):
            (folder / "extra.h").write_text("/* then */")
            self.tilecheck("run", folder.name, "--out", compiler, env={"CC": compiler})
            (folder / "extra.h").write_text("/* now */")
            self.assertIn("extra.h has changed", self.tilecheck("regen", "--from", compiler, status=2).stderr)
