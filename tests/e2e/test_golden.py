"""Golden files: what `run` says of them, and how `regen` changes them."""

import shutil

from batches import BatchTest
from kernels import COPY, KernelTest
from workspace import ROOT, WorkspaceTest, compilers, kinds, last_line


class GoldenTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.casts(seeds=1, sizes=3)
        self.golden = self.dir / "golden/casts.golden"

    def lines(self):
        return self.golden.read_text().splitlines()

    def damage_field(self, field):
        lines = [line.split() for line in self.lines()]
        lines[1][field] = "0" * 32
        self.golden.write_text("".join(" ".join(line) + "\n" for line in lines))

    def test_run_writes_none_and_a_missing_line_is_no_pass(self):
        cases = self.results("run", status=1)
        self.assertEqual([kinds(case) for case in cases.values()], [{"golden-missing"}] * 3)
        self.tilecheck("regen", "--dry-run")
        self.assertFalse(self.golden.parent.exists())

    def test_each_hash_is_told_apart_by_run_and_by_regen(self):
        self.assertIn("3 added, 0 changed, 0 removed", self.tilecheck("regen").stdout)
        good = self.golden.read_bytes()
        for field, name, kind in ((1, "inputs", "golden-stale"), (2, "results", "golden-mismatch"),
                                  (3, "guards", "golden-stale")):
            self.damage_field(field)
            self.assertRegex(self.tilecheck("run", status=1).stdout,
                             rf"(?s){kind}: the {name} hash moved.*show .* --tensor dst")
            self.assertIn(f"casts/t: 1 changed ({name})", self.tilecheck("regen").stdout)
            self.assertEqual(self.golden.read_bytes(), good)

    def test_windows_line_ends_work_and_are_left_alone(self):
        self.tilecheck("regen")
        windows = b"\xef\xbb\xbf" + self.golden.read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
        self.golden.write_bytes(windows)
        for command in ["run"], ["run", "-k", "size=2"], ["regen"]:
            self.tilecheck(*command)
        self.assertEqual(self.golden.read_bytes(), windows)

    def test_damage_is_refused_by_line(self):
        self.tilecheck("regen")
        header, *entries = self.lines()
        for lines, words in [([header, entries[0], "<<<<<<< HEAD"], ":3:1: error: a merge conflict"),
                             ([header, entries[0][:-1]], ":2:1: error: a damaged line"),
                             ([header, entries[1], entries[0]], ":3:1: error: .* out of order"),
                             ([header, entries[0], entries[0]], ":3:1: error: a second line"),
                             (["# tilecheck golden 2"], "version 2 is newer")]:
            self.golden.write_text("\n".join(lines) + "\n")
            for command in "run", "regen":
                self.assertRegex(self.tilecheck(command, status=2).stderr, words)
            self.assertEqual(self.lines(), lines)

    def test_a_narrow_run_refuses_damage_however_far_from_its_line(self):
        self.casts(seeds=20)
        self.tilecheck("regen")
        path = self.dir / "golden/casts.golden"
        header, *lines = path.read_text().splitlines(keepends=True)
        id = lines[0].split()[0]
        rival = lines[0][:-2] + ("0" if lines[0][-2] != "0" else "1") + "\n"
        for last, words in (("=======\n", "conflict marker"), (rival, "out of order"),
                            (lines[-1], "a second line"), ("z/z" + lines[0][len(id):-2] + "g", "damaged")):
            path.write_text("".join([header, *lines, last]))
            for command in ("run", "-k", id), ("regen", "-k", id), ("run", "--set", "kernel=asm"):
                self.assertRegex(self.tilecheck(*command, status=2).stderr,
                                 f"casts.golden:{len(lines) + 2}:1: error: .*{words}")

    def test_only_lines_that_the_spec_has_lost_are_removed(self):
        self.tilecheck("regen")
        before = self.lines()
        for extra in "skip: later,", "expect: {max-cycles: 1},", "nightly: true,":
            self.casts(seeds=1, sizes=3, extra=extra)
            self.casts(name="casts-2")
            done = self.tilecheck("regen", status=1 if "expect" in extra else 0)
            self.assertEqual(self.lines(), before, done.stdout)
        self.casts(seeds=1, sizes=2)
        self.assertRegex(self.tilecheck("run").stdout, r"1 orphaned line.*\n.*size=3")
        self.assertIn("1 removed", self.tilecheck("regen", "-k", "casts/t/seed=1,size=1").stdout)
        self.assertEqual(self.lines(), before[:3])
        self.assertEqual(sorted(path.name for path in self.golden.parent.iterdir()),
                         ["casts-2.golden", "casts.golden"])

    def test_regen_refuses_what_would_accept_other_results(self):
        for flags in ["--set", "pad=1"], ["--shard", "1/2"], ["--no-golden"]:
            self.assertIn(flags[0], self.tilecheck("regen", *flags, status=2).stderr)
        self.casts(extra="expect: {max-cycles: 1},")
        self.tilecheck("regen", "--max-failures", 1, "-j1", status=3)
        self.assertFalse(self.golden.exists())

    def test_concurrent_regens_lose_no_line(self):
        self.casts(seeds=6, sizes=40)
        regens = [self.start("regen", "-j1", "-k", f"seed={seed},") for seed in range(1, 7)]
        self.assertEqual([(run.communicate(), run.returncode)[1] for run in regens], [0] * 6)
        self.assertEqual(last_line(self.tilecheck("run")), "240 passed, 0 failed")

    def test_from_accepts_only_a_whole_run_of_the_same_specs(self):
        self.tilecheck("run", "--out", "night", status=1)
        self.tilecheck("run", "--out", "set", "--set", "pad=1")
        self.tilecheck("run", "--out", "shard", "--shard", "1/2", "--no-golden")
        self.assertIn("--set", self.tilecheck("regen", "--from", "set", status=2).stderr)
        self.assertIn("shard", self.tilecheck("regen", "--from", "shard", status=2).stderr)
        self.casts(seeds=1, sizes=4)
        self.assertIn("casts.yaml has changed", self.tilecheck("regen", "--from", "night", status=2).stderr)
        self.casts(seeds=1, sizes=3)
        self.assertEqual(last_line(self.tilecheck("regen", "--from", "night")), "3 passed, 0 failed")
        self.tilecheck("run")


class KernelGoldenTest(KernelTest):
    def test_another_work_split_keeps_its_lines_and_another_result_does_not(self):
        self.kernel()
        self.tilecheck("regen")
        self.kernel(keys="workers: all,", x_keys=", align: 8")
        self.tilecheck("run")
        self.kernel(COPY + "v->y[2] = 0;")
        self.assertEqual(kinds(self.results("run", status=1)["k/t/n=8"]), {"golden-mismatch"})


class UpgradeTest(WorkspaceTest):
    """Lines that tilecheck 1.1 wrote, before the model agreed with the ISA manual."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/e2e/release_1_1", self.dir, dirs_exist_ok=True)

    def explained(self, env=None):
        """For each failing case, whether its finding blames the corrected model."""
        explained = {}
        for name, case in self.results("run", status=1, env=env).items():
            if case["findings"]:
                (finding,) = case["findings"]
                self.assertEqual(finding["kind"], "golden-mismatch")
                explained[name.removeprefix("old/")] = "ISA manual" in finding["message"]
        return explained

    def break_kernel(self):
        source = self.dir / "spec/old.c"
        source.write_text(source.read_text().replace("}.bits;", "}.bits + 1;"))

    def test_the_finding_explains_each_moved_line_and_regen_upgrades_it(self):
        for compiler in compilers("gcc", "clang"):
            self.assertEqual(self.explained({"CC": compiler}), dict.fromkeys(
                ["moves/from=half,to=int", "moves/from=float,to=int", "moves-in-pieces",
                 "moves-by-subnormal", "moves-by-payload"], True))
        self.assertIn("upgrade it with `tilecheck regen`", self.tilecheck("run", status=1).stdout)
        self.assertIn("0 added, 5 changed, 0 removed", self.tilecheck("regen").stdout)
        self.tilecheck("run")

    def test_a_regression_is_not_excused_even_in_a_case_that_the_correction_moves(self):
        self.break_kernel()
        regressed = dict.fromkeys(["moves-by-subnormal", "moves-by-payload", "stays"], False)
        self.assertLessEqual(regressed.items(), self.explained().items())

    def test_the_summary_parts_a_regression_from_explained_lines_of_its_own_test(self):
        golden = self.dir / "golden/old.golden"
        lines = [line.split() for line in golden.read_text().splitlines()]
        next(line for line in lines if "from=half" in line[0])[2] = "0" * 32
        golden.write_text("".join(" ".join(line) + "\n" for line in lines))
        summary = self.tilecheck("run", "-k", "old/moves/", status=1).stdout
        self.assertIn("ISA manual", summary)
        self.assertIn("the same inputs now give other results", summary)
