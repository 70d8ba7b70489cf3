"""Running and timing programs, and the rows that come of it."""

import os
import resource
import shlex
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
Word = str | Path | int


class MissingPeer(Exception):
    """Says what to install."""


class Failure(Exception):
    """A measured program did not do its work, so its time means nothing."""


@dataclass
class Row:
    work: str
    ours: str
    peer: str
    ratio: str
    target: str
    is_met: bool | None  # None: there is no target


def at_least(work: str, ours: str, peer: str, ratio: float, target: float | None) -> Row:
    """A row whose ratio says how many times faster tilecheck is."""
    shown = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"
    if target is None:
        return Row(work, ours, peer, shown, "", None)
    return Row(work, ours, peer, shown, f"≥ {target:g}", ratio >= target)


def at_most(work: str, ours: str, peer: str, ratio: float, target: float) -> Row:
    return Row(work, ours, peer, f"{ratio:.1f} times as long", f"≤ {target:g}", ratio <= target)


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def megabytes(size_bytes: float) -> str:
    return f"{size_bytes / 1e6:.0f} MB"


def need_program(name: str, package: str) -> str:
    path = shutil.which(name)
    if not path:
        raise MissingPeer(f"{name} is missing: install Debian's {package}")
    return path


@dataclass
class Result:
    seconds: float
    output: str
    peak_bytes: int = 0  # of the largest process
    cpu_seconds: float = 0  # of all its processes


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Bench:
    build: Path
    peer_python: str
    folder: Path  # scratch, and every program's current folder

    def run(self, *words: Word, status: int = 0, env: dict[str, str] | None = None) -> Result:
        command = [str(word) for word in words]
        environment = {**os.environ, "PYTHON": self.peer_python, **(env or {})}
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != status:
            said = (done.stdout + done.stderr)[-2000:]
            raise Failure(f"{shlex.join(command)[:500]} gave status {done.returncode}:\n{said}")
        return Result(seconds, done.stdout, cpu_seconds=children_cpu_seconds() - cpu_start)

    def program(self, name: str) -> Path:
        return self.build / "tools" / "bench" / name

    def tilecheck(self, *words: Word, status: int = 0, weigh: bool = False) -> Result:
        if not weigh:
            return self.run(self.build / "tilecheck", *words, status=status)
        # A child of this script would start with the script's own peak.
        with tempfile.NamedTemporaryFile("r") as peak:
            wrapper = [need_program("time", "time"), "-qf%M", "-o", peak.name]
            result = self.run(*wrapper, self.build / "tilecheck", *words, status=status)
            result.peak_bytes = 1024 * int(peak.read())
        return result

    def batch(self, n_cases: int, *words: Word, out: str = "run", weigh: bool = False) -> Result:
        """A `run`, `regen` or `try` into a fresh folder, in which n_cases must pass."""
        shutil.rmtree(self.folder / out, ignore_errors=True)
        result = self.tilecheck(*words, "--out", out, weigh=weigh)
        if result.output.splitlines()[-1] != f"{n_cases} passed, 0 failed":
            raise Failure(f"{n_cases} cases should have passed:\n{result.output}")
        return result

    def python(self, *words: Word, n_cases: int = 0) -> Result:
        try:
            self.run(self.peer_python, "-c", "import ml_dtypes, numpy, pytest")
        except (Failure, OSError):
            raise MissingPeer(
                f"{self.peer_python} cannot import pytest, numpy and ml_dtypes: set BENCH_PYTHON"
                " to a Python that has all three; docs/performance.md shows how to make one"
            ) from None
        env = {"BENCH_CASES": str(n_cases), "OPENBLAS_NUM_THREADS": "1"}
        return self.run(self.peer_python, *words, env=env)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name
