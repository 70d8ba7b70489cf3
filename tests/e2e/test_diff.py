"""Two versions of a kernel, and what `diff` makes of them."""

import re
import shutil
import subprocess
from pathlib import Path

from kernels import COPY, KernelTest
from workspace import ROOT, TILECHECK, last_line


def changed(case):
    return {change["kind"] for change in case["changes"]}


class DiffTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.version("a")

    def version(self, out, body=COPY, keys="workers: all,", status=0, **options):
        self.kernel(body, keys, **{"n": (12,), **options})
        self.tilecheck("run", "--no-golden", "--out", out, status=status)

    def diff(self, *flags, status=1):
        (case,) = self.results("diff", "a", "b", *flags, status=status).values()
        return case

    def test_another_text_is_no_difference(self):
        self.version("b", "/* faster */\n" + COPY.replace("i +=", "i = i +"))
        shutil.rmtree(self.dir / "spec")
        done = self.tilecheck("diff", "a", "b")
        self.assertIn("spec/k.c: edited", done.stdout)
        self.assertEqual(last_line(done), "1 same, 0 changed, 0 added, 0 removed")

    def test_one_changed_value(self):
        self.version("b", COPY.replace("v->x[i]", "v->x[i] + (i == 8) * 0x1p-19f"))
        (change,) = self.diff()["changes"]
        self.assertEqual([change[key] for key in ("kind", "tensor", "index", "worker", "count", "ulps")],
                         ["results", "y", 8, 2, 1, 2])

    def test_the_same_values_from_another_split(self):
        self.version("b", "for (unsigned i = 2 * worker; i < 2 * worker + 2; i++) v->y[i] = v->x[i];")
        self.assertEqual(changed(self.diff()), {"accesses"})
        self.assertEqual(self.diff("--ignore", "accesses,cycles", status=0)["status"], "same")
        self.assertIn("did you mean", self.tilecheck("diff", "a", "b", "--ignore", "acesses", status=2).stderr)

    def test_fewer_workers_change_only_accesses(self):
        self.version("b", keys="workers: 2, reference: reference,")
        self.assertEqual(changed(self.diff()), {"accesses"})

    def test_an_added_overrun(self):
        self.version("b", COPY + "if (!worker) v->y[12] = 1;", status=1)
        self.assertEqual(changed(self.diff()), {"verdict", "guards", "accesses"})

    def test_renamed_added_and_removed_cases(self):
        self.version("b", name="renamed")
        self.assertEqual(self.diff(status=0)["renamed_from"], "k/t/n=12")
        self.version("more", n=(12, 13))
        self.assertIn("1 added", last_line(self.tilecheck("diff", "a", "more", status=1)))
        self.assertIn("1 removed", last_line(self.tilecheck("diff", "more", "a", status=1)))
        self.tilecheck("diff", "a", "more", "-k", "n=12")

    def test_cases_that_changed_alike_are_one_group(self):
        self.version("many", n=range(1, 41))
        self.version("b", COPY + "if (!worker && v->n % 2) v->y[0] = 1;", n=range(1, 41))
        self.assertIn("20 changed in k/t, all n odd: results\n  k/t/n=1 (the smallest)",
                      self.tilecheck("diff", "many", "b", status=1).stdout)

    def test_nothing_in_common_and_damage_are_never_no_difference(self):
        self.version("other", n=(5,))
        self.assertIn("no case in common", self.tilecheck("diff", "a", "other", status=2).stderr)
        shutil.copytree(self.dir / "a", self.dir / "b")
        for path in (self.dir / "b").glob("*.gz"):
            good = path.read_bytes()
            for bad in good[:-1], b"", good[:40] + bytes([good[40] ^ 1]) + good[41:]:
                path.write_bytes(bad)
                self.assertIn(path.name, self.tilecheck("diff", "a", "b", status=2).stderr)
            path.write_bytes(good)

    def test_two_devices_differ_in_cycles_past_the_threshold(self):
        cast = "try", "cast", "--vertex", "Cast1D", "--from", "int", "--to", "half", "--size", 600
        self.tilecheck(*cast, "--out", "ipu", "--set", "device=ipu2")
        self.tilecheck(*cast, "--out", "cpu", "--set", "device=cpu")
        diff = "diff", "ipu", "cpu", "--ignore", "accesses"
        self.assertIn("cycles:", self.tilecheck(*diff, status=1).stdout)
        self.assertIn("note: cycles:", self.tilecheck(*diff, "--cycle-threshold", 900).stdout)

    def test_the_manuals_bisect_script(self):
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/diff.md").read_text(), re.S)[1]
        self.write("same.sh", script.encode())
        env = dict(self.env, PATH=f"{Path(TILECHECK).parent}:{self.env['PATH']}")
        for body, status in (COPY, 0), (COPY + "v->y[worker] = 9;", 1), ("broken", 125):
            self.kernel(body, "workers: all,", (12,))
            done = subprocess.run(["sh", "same.sh", "a"], cwd=self.dir, env=env, capture_output=True)
            self.assertEqual(done.returncode, status)
