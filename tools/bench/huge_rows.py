"""The rows on a spec of 50 million cases: picking one of them, and stopping before any has run."""

import signal
import subprocess
import time
from collections.abc import Callable, Iterator

from measure import Bench, Failure, Result, Row, at_most, duration
from workload import tiny_spec

CASES = 50_000_000
ANSWER_SECONDS = 0.25


def write_spec(bench: Bench, n_cases: int) -> str:
    matrix = {"seed": f"1..{n_cases // 8}", "pad": "0..7"}
    return bench.write("huge.yaml", tiny_spec({"matrix": matrix, "exclude": {"pad": 3}}))


def pick(bench: Bench, work: str, command: Callable[[str], Result]) -> Row:
    def best_seconds(n_cases: int) -> float:
        spec = write_spec(bench, n_cases)
        return min(command(spec).cpu_seconds for _ in range(3))

    tenth, whole = best_seconds(CASES // 10), best_seconds(CASES)
    return at_most(f"{work}, of 50 million", duration(whole), f"a tenth: {duration(tenth)}", whole / tenth, 2)


def answer_to_signal(bench: Bench, words: list[str], after_seconds: float) -> float:
    command = [str(bench.build / "tilecheck"), *words]
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        time.sleep(after_seconds)
        start = time.perf_counter()
        run.send_signal(signal.SIGINT)
        if run.wait() != 3:
            raise Failure(f"SIGINT gave status {run.returncode}")
        return time.perf_counter() - start


def answer(work: str, seconds: float, most_seconds: float = ANSWER_SECONDS) -> Row:
    return Row(work, duration(seconds), "", "", f"≤ {duration(most_seconds)}", seconds <= most_seconds)


def stop(bench: Bench, phase: str, spec: str) -> Iterator[Row]:
    words = ["run", spec, "--no-golden"]
    seconds = bench.tilecheck(*words, "--stop-after", "1s", status=3).seconds
    yield answer(f"`--stop-after 1s` while {phase}", seconds, 1 + ANSWER_SECONDS)
    yield answer(f"Answering SIGINT while {phase}", answer_to_signal(bench, words, 1))


def huge(bench: Bench) -> Iterator[Row]:
    kept, excluded = "huge/t/pad=2,seed=500000", "huge/t/pad=3,seed=500000"
    yield pick(bench, "`list -k` of one id", lambda spec: bench.tilecheck("list", spec, "-k", kept))
    yield pick(bench, "`run -k` of one id", lambda spec: bench.batch(1, "run", spec, "--no-golden", "-k", kept))
    yield pick(bench, "`list -k` of an excluded id", lambda spec: bench.tilecheck("list", spec, "-k", excluded, status=2))

    yield from stop(bench, "50 million cases are checked", write_spec(bench, CASES))
    # These are soon checked, but each is built when it is selected, as it has data.
    test: dict[str, object] = {"matrix": {"seed": "1..2000000"}, "inputs": {"src": [1]}}
    yield from stop(bench, "cases are selected", bench.write("built.yaml", tiny_spec(test)))
