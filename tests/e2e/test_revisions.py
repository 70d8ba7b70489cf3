"""git:REV stands for a run of the workspace as it was at that revision."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from kernels import COPY, KernelTest
from workspace import ROOT, TILECHECK, last_line

WRONG = COPY + " v->y[0] = 9;"


@unittest.skipUnless(shutil.which("git"), "needs git")
class RevisionTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.top = self.dir = self.dir / "repository"
        self.write(".gitignore", "traces/\nresults.jsonl\n")
        self.temporary = self.top.parent / "tmp"
        self.temporary.mkdir()
        self.env.update(GIT_CONFIG_GLOBAL="/dev/null", TMPDIR=str(self.temporary),
                        PATH=f"{Path(TILECHECK).parent}:{self.env['PATH']}")
        self.git("init", "-q", "-b", "main")

    def git(self, *args, cwd=None):
        return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args],
                              cwd=cwd or self.dir, env=self.env, capture_output=True, text=True, check=True).stdout

    def commit(self, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-q", "--allow-empty", "-m", "change", cwd=cwd)
        return self.git("rev-parse", "HEAD", cwd=cwd).strip()

    def test_two_revisions_are_compared_and_kept_without_touching_the_working_tree(self):
        self.kernel(COPY + ' __builtin_printf("the kernel runs\\n");', n=(2, 5))
        self.commit()
        self.git("tag", "v1")
        self.kernel(WRONG, n=(2, 5))
        self.commit()
        self.kernel("not even C")
        state = self.git("status", "--porcelain"), (self.dir / ".git/index").read_bytes()
        first = self.tilecheck("diff", "git:v1", "git:HEAD", status=1)
        self.assertIn("y[0]: 0 (0x00000000) -> 9 (0x41100000)", first.stdout)
        self.assertIn("spec/k.c: edited", first.stdout)
        self.assertIn("the kernel runs", first.stderr)
        second = self.tilecheck("diff", "git:v1", "git:main", status=1)
        self.assertEqual(second.stdout, first.stdout)
        self.assertNotIn("the kernel runs", second.stderr)
        self.assertEqual(((self.dir / ".git/index").read_bytes(), self.git("status", "--porcelain")), state[::-1])
        self.assertFalse((self.dir / "traces/latest").exists())
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(last_line(self.tilecheck("diff", "git:v1", "git:HEAD", "-k", "n=5", status=1)),
                         "0 same, 1 changed, 0 added, 0 removed")

    def test_a_revision_takes_the_other_sides_selection_in_a_workspace_below_the_top(self):
        self.dir /= "work space"
        self.kernel(keys="nightly: true,", n=(2, 5, 7))
        self.commit()
        self.tilecheck("run", "--no-golden", "--nightly", "-k", "n=5", "--set", "fill=edges", self.dir / "spec")
        for sides in ("git:HEAD", "traces/latest"), ("traces/latest", "git:HEAD"):
            self.assertEqual(last_line(self.tilecheck("diff", *sides)), "1 same, 0 changed, 0 added, 0 removed")
        self.assertIn("3 same", self.tilecheck("diff", "git:HEAD", "git:main", "--nightly", "--spec", "spec/k.yaml").stdout)
        self.tilecheck("diff", "git:HEAD", "traces/latest", "--nightly", status=2)

    def test_untracked_and_outside_files_are_todays_and_part_of_what_is_kept(self):
        self.kernel(COPY + " v->y[0] = INSIDE + OUTSIDE;", before='#include "local.h"\n#include "../../outside.h"')
        self.commit()
        for inside, outside in (1, 1), (2, 1), (2, 2):
            self.write("spec/local.h", f"#define INSIDE {inside}\n")
            self.write("../outside.h", f"#define OUTSIDE {outside}\n")
            self.tilecheck("run", "--no-golden")
            done = self.tilecheck("diff", "git:HEAD", "traces/latest")
            self.assertIn("making the run", done.stderr)
            self.assertRegex(done.stderr, "git:HEAD takes these files as they are now, .*local.h")
            self.assertNotIn(".h", done.stdout)

    def test_run_takes_a_revision(self):
        self.kernel(n=(2, 5))
        self.tilecheck("regen")
        self.commit()
        self.kernel(WRONG, n=(2, 5))
        self.commit()
        latest = (self.dir / "traces/latest").resolve()
        self.assertEqual(last_line(self.tilecheck("run", "--revision", "HEAD~1")), "2 passed, 0 failed")
        cases = self.results("run", "--revision", "git:HEAD", "-k", "n=5", status=1)
        self.assertEqual([it["findings"][0]["kind"] for it in cases.values()], ["golden-mismatch"])
        self.assertEqual((self.dir / "traces/latest").resolve(), latest)
        self.write("other/new.yaml", "")
        self.commit()
        for words, message in [(["HEAD", "--out", "x"], "--out cannot go with"), (["nonesuch"], "knows no commit"),
                               (["HEAD~1", "other"], "has none of these specs")]:
            self.assertIn(message, self.tilecheck("run", "--revision", *words, status=2).stderr)

    def test_a_baseline_is_judged_by_the_revisions_golden_files(self):
        self.kernel(n=(2, 5))
        self.tilecheck("regen")
        self.commit()
        self.kernel(WRONG, n=(2, 5))
        self.commit()
        for revision, counts in ("HEAD", "0 new, 2 still failing"), ("HEAD~1", "2 new, 0 still failing"):
            for words, status in (["run"], 1), (["show", "traces/latest"], 0):
                summary = self.tilecheck(*words, "--baseline", f"git:{revision}", status=status).stdout
                self.assertIn(counts, summary)
                self.assertNotIn("settings differ", summary)
        self.assertIn("write git:main", self.tilecheck("diff", "main", "traces/latest", status=2).stderr)

    def test_an_untracked_spec_gets_the_revisions_kernel_and_submodule(self):
        self.write("../library/first.h", "#define FIRST 1\n")
        self.git("init", "-q", cwd=self.top.parent / "library")
        self.commit(self.top.parent / "library")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library")
        self.kernel(COPY + " v->y[0] = FIRST;", before='#include "../library/first.h"')
        spec = (self.dir / "spec/k.yaml").read_text()
        self.commit()
        self.write("mine/new.yaml", spec.replace("k.c", "../spec/k.c"))
        self.write("library/first.h", "#define FIRST 2\n")
        self.tilecheck("run", "--no-golden", "mine")
        self.assertIn("y[0]: 1 (0x3f800000) -> 2", self.tilecheck("diff", "git:HEAD", "traces/latest", status=1).stdout)
        self.write("mine/new.yaml", spec.replace("k.c", str(self.dir / "spec/k.c")))
        self.assertIn("came from the working tree", self.tilecheck("diff", "git:HEAD", "traces/latest", status=2).stderr)

    def test_a_baseline_by_name_for_run_show_and_regen(self):
        self.kernel(COPY + " if (v->n == 2) v->y[0] = 9;", "reference: reference,", (2, 5))
        self.commit()
        self.kernel(COPY + " if (v->n == 5) v->y[0] = 9;", "reference: reference,", (2, 5))
        self.assertIn("1 new, 0 still failing, 1 fixed",
                      self.tilecheck("run", "--no-golden", "--baseline", "git:main", status=1).stdout)
        self.assertIn("1 fixed", self.tilecheck("show", "traces/latest", "--baseline", "git:main").stdout)
        shutil.copy(self.dir / "spec/k.yaml", self.dir / "spec/newer.yaml")
        self.commit()
        done = self.tilecheck("run", "spec/newer.yaml", "--baseline", "git:HEAD~1", status=1)
        self.assertIn("no baseline: git:HEAD~1 has none of these specs", done.stderr)

        self.kernel()
        self.tilecheck("regen", "spec/k.yaml")
        self.commit()
        shutil.rmtree(self.dir / "traces")
        self.kernel(WRONG)
        advice = re.search(r" (diff git:HEAD \S+)", self.tilecheck("regen", "spec/k.yaml", "--dry-run").stdout)[1]
        self.assertIn("-> 9 ", self.tilecheck(*advice.split(), status=1).stdout)
        shutil.rmtree(self.dir / "traces")
        self.assertIn("-> 9 ", self.tilecheck("regen", "spec/k.yaml", "--baseline", "git:HEAD").stdout)

    def test_what_is_no_usable_revision_is_refused(self):
        self.commit()
        self.kernel("not even C")
        self.commit()
        self.kernel()
        self.tilecheck("run", "--no-golden", "--out", "run")
        for name, message in [("git:nonesuch", "knows no commit 'nonesuch'"), ("git:--all", "knows no commit"),
                              ("git:", "knows no commit"), ("git:HEAD~1", "has none of the specs"),
                              ("git:HEAD", "git:HEAD (commit ")]:
            self.assertIn(message, self.tilecheck("diff", name, "run", status=2).stderr)
        self.tilecheck("run", "--no-golden", "--baseline", "git:HEAD", status=2)
        shutil.rmtree(self.dir / ".git")
        done = self.tilecheck("diff", "git:HEAD", "run", status=2, env={"GIT_CEILING_DIRECTORIES": str(self.top.parent)})
        self.assertIn("needs a git repository", done.stderr)

    def test_the_manuals_recipe_bisects_a_history_that_adds_and_removes_cases(self):
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/diff.md").read_text(), re.S)[1]
        self.write("../same.sh", script.encode())
        history = [(COPY, (2, 3)), (COPY, (2, 3, 4)), (COPY, (2, 4)), ("broken", (2, 4)), (COPY, (2, 4, 5)),
                   (WRONG, (2, 4, 5)), (WRONG, (2, 4, 5, 6)), (WRONG, (2, 6))]
        commits = []
        for body, sizes in history:
            self.kernel(body, n=sizes)
            commits.append(self.commit())
        sides = f"git:{commits[0]}", f"git:{commits[2]}"
        self.assertEqual(last_line(self.tilecheck("diff", *sides, status=1)), "1 same, 0 changed, 1 added, 1 removed")
        self.assertIn("because of --ignore: 1 added\n", self.tilecheck("diff", *sides, "--ignore", "added", status=1).stdout)
        self.git("bisect", "start", "HEAD", commits[0])
        self.assertIn(f"{commits[5]} is the first bad commit", self.git("bisect", "run", "sh", "../same.sh", sides[0]))

    def test_the_summary_and_the_reports_give_the_date_and_the_commit(self):
        self.kernel()
        commit = self.commit()
        reports = "--json", "traces/r.json", "--junit", "traces/r.xml", "--html", "traces/r.html"
        summary = self.tilecheck("run", "--no-golden", *reports).stdout
        started = re.search(rf"^Started: (20\S+Z), at commit {commit[:12]}$", summary, re.M)[1]
        for report, text in zip(reports[1::2], (f'"commit":"{commit}"', f'"commit" value="{commit}"',
                                                f"started at {started}, at commit {commit[:12]}.")):
            self.assertIn(text, (self.dir / report).read_text())
        self.kernel(WRONG)
        self.assertIn(f"{commit[:12]} with uncommitted changes\n", self.tilecheck("run", "--no-golden", *reports).stdout)
        for report in reports[1::2]:
            self.assertIn("uncommitted", (self.dir / report).read_text())
