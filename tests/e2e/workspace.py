"""A test case that runs tilecheck in an empty folder of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TILECHECK = os.environ.get("TILECHECK", str(ROOT / "build" / "tilecheck"))


class WorkspaceTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.dir = Path(tempfile.mkdtemp(prefix="tilecheck-e2e-"))
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)
        self.env = dict(os.environ, XDG_CACHE_HOME=str(Path(TILECHECK).parent / "test-cache"))

    def write(self, name, content):
        """Writes bytes as they are, or dedented text."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def tilecheck(self, *args, status=0, env=None, text=True):
        """Runs a command and asserts its exit status, unless that is None."""
        done = subprocess.run(
            [TILECHECK, *map(str, args)], cwd=self.dir, env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL, capture_output=True, text=text, timeout=600)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{args}\n{done.stdout}\n{done.stderr}")
        return done

    def results(self, *args, status=0, env=None):
        """Runs a command with --json, and returns its cases by id."""
        self.tilecheck(*args, "--json", "results.jsonl", status=status, env=env)
        lines = (self.dir / "results.jsonl").read_text().splitlines()
        return {case["id"]: case for case in map(json.loads, lines)}


def kinds(case):
    return {finding["kind"] for finding in case["findings"]}


def notes(case):
    return "\n".join(note["message"] for note in case["notes"])


def last_line(done):
    return done.stdout.splitlines()[-1]


def compilers(*names):
    """Those of the named compilers that this machine has. CI has them all."""
    return [name for name in names if shutil.which(name)]


def is_sanitized():
    return b"__asan_init" in Path(TILECHECK).read_bytes()
