"""What the tests of long batches share: specs, and runs that go on in the background."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from workspace import TILECHECK, WorkspaceTest

UNRULY_SOURCE = """
    struct state { unsigned *out; unsigned n; };
    void kernel(const struct state *v, unsigned worker, unsigned workers)
    {
        while (v->n == 13)
            *(volatile unsigned *)v->out = 0;
        if (v->n == 66)
            __builtin_trap();
        v->out[0] = v->n;
    }
"""
HANGS, CRASHES = 13, 66


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def kill(pid):
    try:
        os.kill(pid, signal.SIGKILL)
    except ProcessLookupError:
        pass


class BatchTest(WorkspaceTest):
    def casts(self, seeds=2, sizes=12, name="casts", extra=""):
        """Writes spec/NAME.yaml, whose ids are NAME/t/seed=S,size=N."""
        return self.write(f"spec/{name}.yaml", f"""
            tests:
              - {{name: t, codelet: cast, vertex: Cast1D, from: float, to: half, {extra}
                 matrix: {{seed: 1..{seeds}, size: 1..{sizes}}}}}
        """)

    def unruly(self, *values):
        """Writes spec/unruly.yaml, whose ids are unruly/t/n=VALUE."""
        self.write("spec/unruly.c", UNRULY_SOURCE)
        self.write("spec/unruly.yaml", f"""
            tests:
              - name: t
                codelet: custom
                source: unruly.c
                entry: kernel
                golden: false
                matrix: {{n: {list(values)}}}
                fields:
                  - {{name: out, role: out, type: uint, shape: 1}}
                  - {{name: n, type: uint, value: $n}}
                expect: {{out: [$n]}}
        """)

    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([TILECHECK, *map(str, args)], cwd=self.dir, env=self.env,
                                   stdin=subprocess.DEVNULL, text=True, **options)
        self.addCleanup(lambda: process.returncode is None and (process.kill(), process.communicate()))
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not (answer := condition()):
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.002)
        return answer

    def runners(self, process, run, count=1):
        """Waits until the run has its runners. Before it has a manifest, children are compilers."""
        self.wait_until(lambda: (self.dir / run / "manifest.txt").exists())
        return self.wait_until(lambda: len(pids := children(process.pid)) >= count and pids)

    def assert_same_runs(self, a, b):
        self.tilecheck("diff", a, b, "--cycle-threshold", "0")
        reports = [self.tilecheck("report", run, "--json", "/dev/stdout", status=None).stdout
                   for run in (a, b)]
        lines = [sorted(re.sub(r',"started":"[^"]*"', "", line)
                        for line in report.splitlines() if line.startswith("{"))
                 for report in reports]
        self.assertTrue(lines[0])
        self.assertTrue(lines[0] == lines[1], f"{a} and {b} hold different cases")
