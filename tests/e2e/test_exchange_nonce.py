"""`nonce: random`: one fresh nonce a run, which golden lines and `diff` do not see."""

import json
import os
import re
import shlex
import shutil
import struct

from exchanges import ExchangeTest, delay
from test_shards import SBATCH
from workspace import kinds, last_line, notes

RANDOM = {"nonce": "random"}
MANY = [{**RANDOM, "matrix": {"count": "1..12"}}]


class NonceTest(ExchangeTest):
    def nonce(self, run):
        """The one that the manifest gives, and that every case of the run used."""
        given, = re.findall(r"^nonce (0x[0-9a-f]{8})$", (self.dir / run / "manifest.txt").read_text(), re.M)
        cases = self.results("report", run, status=None).values()
        self.assertEqual({notes(case).split(":")[0] for case in cases}, {f"nonce {given}"})
        return given

    def early_plan(self):
        sender, receiver = self.assembled(0, 1286, 3)
        return {"sender": [sender[0], delay(133)] + sender[2:], "receiver": receiver}

    def shard(self, shard, out, *options):
        return self.tilecheck("run", "--no-golden", "--shard", shard, "--out", out, *options)

    def test_runs_differ_in_their_nonce_alone(self):
        self.write_spec([RANDOM, {**RANDOM, "receivers": [3, 4], "kernel": "asm"}])
        self.tilecheck("regen")
        for out in "ab":
            self.assertEqual(last_line(self.tilecheck("run", "--out", out)), "2 passed, 0 failed")
        self.assertNotEqual(self.nonce("a"), self.nonce("b"))
        self.tilecheck("diff", "a", "b", "--cycle-threshold", "0")

    def test_failing_runs_are_the_same_too(self):
        sender, receiver = self.assembled(0, 100, 60)
        sender[2] += 1 << 21  # one word more, which lands in the guard
        self.write_spec([{**RANDOM, "plan": self.early_plan()},
                         {**RANDOM, "receiver": 100, "count": 60, "plan": {"sender": sender, "receiver": receiver}}])
        a, b = (self.results("run", "--no-golden", "--out", out, status=1) for out in "ab")
        self.assertIn("guard-overwritten", kinds(a["s/t1"]))
        self.assertEqual([case["findings"] for case in a.values()], [b[id]["findings"] for id in a])
        self.tilecheck("diff", "a", "b")

    def test_the_spec_and_the_trace_hold_values_without_the_nonce(self):
        case = self.passing({**RANDOM, "count": 2, "iterations": 1, "inputs": {"data": list(range(51))},
                             "expect": {"result": [16, 17]}})
        self.assertEqual(self.words(case, "result"), [16, 17])

    def test_a_number_is_not_replaced(self):
        self.write_spec([{"nonce": 5, "count": 1, "iterations": 1}])
        case = self.results("run", "--no-golden", "--run-nonce", 9)["s/t0"]
        self.assertEqual(self.words(case, "result"), [0x13579BDF ^ (16 * 0x9E3779B9) % 2**32 ^ 5])
        self.assertNotIn("\nnonce", (self.dir / "traces/latest/manifest.txt").read_text())

    def test_the_rerun_command_repeats_it(self):
        self.write("plan.txt", self.tilecheck("plan", 0, 1286, 2).stdout)
        self.write_spec([{**RANDOM, "plan": self.early_plan()}, {"plan": self.early_plan()}])
        for command in [("run", "--no-golden"), ("try", "exchange", "--nonce", "random", "--plan", "plan.txt")]:
            out = command[0]
            printed = self.tilecheck(*command, "--out", out, status=1).stdout
            rerun = shlex.split(re.search(r"rerun: +(.*)", printed)[1])
            self.tilecheck(*rerun[1:], "--out", out + "-again", status=1)
            self.assertIn(f"nonce {self.nonce(out + '-again')}\n", (self.dir / out / "manifest.txt").read_text())
        self.assertNotIn("--run-nonce", self.tilecheck("show", "run", "s/t1", status=None).stdout)

    def test_failed_in_repeats_it(self):
        self.write_spec([{**RANDOM, "plan": self.early_plan()}])
        self.tilecheck("run", "--no-golden", "--out", "a", status=1)
        self.tilecheck("run", "--no-golden", "--failed-in", "a", "--out", "b", status=1)
        self.assertEqual(self.nonce("a"), self.nonce("b"))

    def test_a_resumed_run_keeps_it(self):
        self.write_spec([{**RANDOM, "plan": self.early_plan(), "matrix": {"seed": "1..3"}}])
        run = "run", "--no-golden", "--out", "a", "-j", 1
        self.tilecheck(*run, "--max-failures", 1, status=3)
        first = self.nonce("a")
        self.assertIn(f"the run's nonce is {first}",
                      self.tilecheck(*run, "--resume", "--run-nonce", int(first, 16) ^ 1, status=2).stderr)
        self.assertEqual(last_line(self.tilecheck(*run, "spec", "--resume", status=1)), "0 passed, 3 failed")
        self.assertEqual(self.nonce("a"), first)

    def test_shards_share_it_and_the_next_round_has_another(self):
        self.write_spec(MANY)
        for round in "ab":
            for i in (2, 3, 1):
                self.shard(f"{i}/3", f"{round}{i}")
            self.tilecheck("merge", "--out", round, *(f"{round}{i}" for i in (1, 2, 3)))
        self.assertNotEqual(self.nonce("a"), self.nonce("b"))
        self.assertEqual(os.listdir(self.dir / "traces"), [])

    def test_a_shard_that_starts_again_has_another(self):
        self.write_spec(MANY)
        for out in "ab":
            self.shard("1/2", out)
        self.assertNotEqual(self.nonce("a"), self.nonce("b"))

    def test_shards_on_separate_machines_must_be_told(self):
        self.write_spec(MANY)
        advice = self.shard("1/2", "a").stderr
        option = "--run-nonce", self.nonce("a")
        self.assertIn(" ".join(option), advice)
        shutil.rmtree(self.dir / "traces")
        self.shard("2/2", "b")
        self.assertIn(" ".join(option), self.tilecheck("merge", "--out", "all", "a", "b", status=2).stderr)
        self.shard("2/2", "c", *option)
        self.tilecheck("merge", "--out", "all", "a", "c")
        self.assertEqual(self.nonce("all"), option[1])

    def test_a_shard_that_does_not_use_it_may_have_any(self):
        self.write_spec([RANDOM])
        for i in (1, 2):
            self.shard(f"{i}/2", i, "--run-nonce", i)
        for out, shards in {"a": (1, 2), "b": (2, 1)}.items():
            self.tilecheck("merge", "--out", out, *shards)
        self.assertEqual(self.nonce("a"), self.nonce("b"))

    def test_submitted_tasks_share_it(self):
        self.write_spec(MANY)
        self.write("bin/sbatch", SBATCH.encode()).chmod(0o755)
        self.env["PATH"] = f"{self.dir}/bin:{os.environ['PATH']}"
        submit = "submit", "--shards", 3, "--no-golden", "--wait", "--out"
        self.tilecheck(*submit, "a")
        self.tilecheck(*submit, "b", status=3, env={"LOST_TASK": "1"})
        self.assertEqual(last_line(self.tilecheck(*submit, "b", "--resume")), "12 passed, 0 failed")
        self.assertNotEqual(self.nonce("a"), self.nonce("b"))

    def export(self, name):
        """Returns the paths of data and result, as they start and as they must end."""
        self.tilecheck("run", "--no-golden", "--out", f"{name}-run")
        self.assertIn(f"--run-nonce {self.nonce(f'{name}-run')}", self.tilecheck("export", f"{name}-run", name).stdout)
        piece = json.loads((self.dir / name / "manifest.json").read_text())["cases"][0]["pieces"][0]
        return [[self.dir / name / tensor[when] for tensor in piece["tensors"]] for when in ("initial", "final")]

    def test_data_that_an_earlier_run_left_on_a_card_fails(self):
        self.write_spec([{**RANDOM, "count": 1, "iterations": 1}])
        self.tilecheck("regen")
        (old_data, _), _ = self.export("old")
        (data, result), (final_data, final_result) = self.export("new")
        nonce = self.nonce("new-run")
        word = slice(64 + 4 * 16, 64 + 4 * 17)
        self.assertEqual(data.read_bytes()[word],
                         struct.pack("<I", 0x13579BDF ^ (16 * 0x9E3779B9) % 2**32 ^ int(nonce, 16)))
        shutil.copy(data, final_data)
        guarded = result.read_bytes()

        def judge(source, status):
            final_result.write_bytes(guarded[:64] + source.read_bytes()[word] + guarded[68:])
            return kinds(self.results("run", "--results", "new", "--run-nonce", nonce, status=status)["s/t0"])

        self.assertEqual(judge(data, 0), set())
        self.assertIn("mismatch", judge(old_data, 1))
        self.assertIn("add the --run-nonce", self.tilecheck("run", "--results", "new", status=2).stderr)
