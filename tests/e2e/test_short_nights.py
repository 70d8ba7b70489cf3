"""Nights that are cut short still get round all the cases, and their folders are pruned by age."""

import os
import re
import shutil
import time

from batches import HANGS, BatchTest


class ShortNightTest(BatchTest):
    def talkative(self, stops_at=-1, fails=(-1,)):
        """Cases k/t/n=0 to 11, which print their numbers. One hangs, and so ends the night."""
        self.write("spec/k.c", f"""
            #include <stdio.h>
            struct state {{ unsigned *out; unsigned n; }};
            void kernel(const struct state *v, unsigned worker, unsigned workers)
            {{
                printf("case %u\\n", v->n);
                while (v->n == {stops_at})
                    *(volatile unsigned *)v->out = 0;
                v->out[0] = {" || ".join(f"v->n == {n}" for n in fails)};
            }}
        """)
        self.write("spec/k.yaml", """
            tests: [{name: t, codelet: custom, source: k.c, entry: kernel, golden: false, matrix: {n: 0..11},
                     fields: [{name: out, role: out, type: uint, shape: 1}, {name: n, type: uint, value: $n}],
                     expect: {out: [0]}}]
        """)

    def night(self, stops_at, fails=(-1,), limit=("--stop-after", "1h")):
        """Returns the cases in the order in which they started."""
        self.talkative(stops_at, fails)
        process = self.start("run", "-j", 1, "--label", "night", "--baseline", "traces/night.previous", *limit)
        order = []
        for line in process.stderr:
            order += map(int, re.findall(r"^case (\d+)", line))
            if order[-1:] == [stops_at]:
                process.terminate()
        process.communicate()
        return order

    def test_failures_come_first_and_then_the_nights_go_round_the_cases(self):
        self.assertEqual(self.night(4, fails=(2,)), [0, 1, 2, 3, 4])
        self.assertEqual(self.night(8, fails=(2,)), [2, 4, 5, 6, 7, 8])
        self.assertEqual(self.night(1), [2, 8, 9, 10, 11, 0, 1])
        self.assertEqual(self.night(-1, fails=(9,)), [1, 3, 4, 5, 6, 7, 2, 8, 9, 10, 11, 0])
        self.assertEqual(self.night(-1, limit=()), list(range(12)))

    def test_stop_after_takes_a_local_time_of_day(self):
        self.unruly(HANGS)
        self.tilecheck("list")
        east = {"TZ": "EAST-5:30"}
        soon = time.strftime("%H:%M:%S", time.gmtime(time.time() + 5.5 * 3600 + 2))
        self.assertIn("stopped early by --stop-after", self.tilecheck("run", "--stop-after", soon, status=3, env=east).stderr)
        self.unruly(1)
        self.tilecheck("run", "--stop-after", soon, env=east)  # which is now tomorrow
        self.tilecheck("run", "--stop-after", "6:30")
        for text in "24:00", "06:60", "06:30pm", ":30":
            self.assertIn("a time of day", self.tilecheck("run", "--stop-after", text, status=2).stderr)

    def backdate(self, days, link="latest"):
        """Moves the linked run that far into the past, and returns its folder."""
        name = time.strftime("%Y-%m-%dT%H%M%S.000Z", time.gmtime(time.time() - days * 86400))
        return (self.dir / "traces" / link).resolve().rename(self.dir / "traces" / name)

    def test_an_age_prunes_unfinished_runs_too_but_only_its_own_and_idle_ones(self):
        self.unruly(1, 66, 2)
        self.tilecheck("run", "-k", "n=1")
        old = self.backdate(40)
        self.tilecheck("run", "-k", "n=1")
        recent = self.backdate(20)
        self.tilecheck("run", "-j", 1, "--max-failures", 1, status=3)
        unfinished = self.backdate(41)
        self.tilecheck("run", "-k", "n=1", "--label", "other")
        of_another_label = self.backdate(42)
        named = shutil.copytree(old, self.dir / "traces/named")
        foreign = self.write("traces/2001-01-01T000000.000Z/notes.txt", "mine").parent
        self.unruly(1, HANGS, 66, 2)
        self.runners(self.start("run", "-k", f"n={HANGS}", "--out", "traces/2002-01-01T000000.000Z"),
                     "traces/2002-01-01T000000.000Z")
        staying = [recent, of_another_label, named, foreign, self.dir / "traces/2002-01-01T000000.000Z"]

        self.tilecheck("run", "-k", "n=2", "--keep", 2)
        self.assertEqual((old.exists(), unfinished.exists()), (False, True))
        self.tilecheck("run", "-j", 1, "-k", "n=66", "-k", "n=2", "--max-failures", 1, "--keep", "30d", status=3)
        self.assertFalse(unfinished.exists())
        self.assertEqual([folder for folder in staying if not folder.exists()], [])
        for text in "0", "1.5", "30days", "-1":
            self.assertIn("--keep takes", self.tilecheck("run", f"--keep={text}", status=2).stderr)

    def test_an_age_prunes_the_runs_of_revisions_that_have_not_been_used(self):
        if not shutil.which("git"):
            self.skipTest("needs git")
        self.casts(1, 1)
        os.system(f"cd '{self.dir}' && git init -q && git add spec && git -c user.name=t -c user.email=t commit -qm t")
        self.tilecheck("run", "--no-golden", "--baseline", "git:HEAD", "--keep", "1d")
        (kept,) = (self.dir / "traces/.git-runs").iterdir()
        for baseline, stays in (["--baseline", "git:HEAD"], True), ([], False):
            os.utime(kept, (0, 0))
            self.tilecheck("run", "--no-golden", *baseline, "--keep", "1d")
            self.assertEqual(kept.exists(), stays)

    def test_a_label_names_the_run_to_resume(self):
        self.unruly(66, 1, 2)
        resume = "run", "--label", "night", "--resume", "-j", 1
        self.tilecheck(*resume, "--max-failures", 1, status=3)
        night = (self.dir / "traces/night").resolve()
        self.tilecheck("run", "-k", "n=1")
        self.assertIn("holds 1 of 3 cases", self.tilecheck(*resume, status=1).stderr)
        self.assertEqual((self.dir / "traces/night").resolve(), night)
        self.assertFalse((self.dir / "traces/night.previous").exists())
        self.tilecheck("show", "traces/night")
        self.assertNotIn("resuming", self.tilecheck(*resume, status=1).stderr)
        self.assertEqual((self.dir / "traces/night.previous").resolve(), night)
        self.assertIn("--resume needs", self.tilecheck("regen", "--label", "none", "--resume", status=2).stderr)

    def test_a_resumed_run_can_be_given_a_label(self):
        self.unruly(66, 1)
        self.tilecheck("run", "--out", "cut", "-j", 1, "--max-failures", 1, status=3)
        self.tilecheck("run", "--out", "cut", "--resume", "--label", "night", status=1)
        self.assertEqual((self.dir / "traces/night").resolve(), (self.dir / "cut").resolve())
