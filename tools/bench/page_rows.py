"""The rows on the HTML page of a failing run of a million cases."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import HERE, Bench, Failure, Row, duration, megabytes, need_program

sys.path.append(str(HERE.parents[1] / "tests" / "browser"))
from chromium import Chromium

ROUNDS = 3
SPEC = """defaults: {codelet: cast, vertex: Cast1D, size: 24}
tests:
  - {name: passing, golden: false, matrix: {from: all, to: all, seed: 1..%d}}
  - {name: failing, expect: {max-cycles: 1}, matrix: {from: all, to: all, seed: 1..%d}}
"""


def seconds_to_open(browser: Chromium, page: Path) -> float:
    """Until it has been drawn."""
    start = time.perf_counter()
    browser.open(page)
    seconds = time.perf_counter() - start
    if "failed" not in browser.texts("h1")[0] or not browser.texts("#list a"):
        raise Failure(f"{page} did not open")
    return seconds


def seconds_to_search(browser: Chromium) -> float:
    start = time.perf_counter()
    browser.type("#search", "to=half seed=77")
    return time.perf_counter() - start


def page(bench: Bench) -> Iterator[Row]:
    need_program("chromium", "chromium")
    for name, n_passing_seeds, n_failing_seeds in ("small", 1, 1), ("million", 7700, 1000):
        spec = bench.write(f"{name}.yaml", SPEC % (n_passing_seeds, n_failing_seeds))
        running = bench.tilecheck("run", spec, "--no-golden", "--out", f"page-{name}", status=1)
        writing = bench.tilecheck("report", f"page-{name}", "--html", f"{name}.html", weigh=True)
    browser = Chromium(bench.folder / "profile")
    try:
        small, large = (
            min(seconds_to_open(browser, bench.folder / f"{name}.html") for _ in range(ROUNDS))
            for name in ("small", "million")
        )
        searching = seconds_to_search(browser)
        n_listed, n_drawn = browser.evaluate("[cases.length, details.size]")
    finally:
        browser.close()
    size_bytes = (bench.folder / "million.html").stat().st_size
    yield Row("Opening the page of 1,000,500 cases, of which 115,000 fail", duration(large),
              f"230 cases: {duration(small)}", f"{large / small:.1f} times as long", "≤ 2 s", large <= 2)
    yield Row("Its first search", duration(searching), "", "", "", None)
    yield Row("Its size", f"{size_bytes / 1e6:.1f} MB; {n_listed:,} cases listed, {n_drawn:,} drawn",
              "", "", "≤ 10 MB", size_bytes <= 10e6)
    yield Row("Writing it", f"{duration(writing.seconds)}; {megabytes(writing.peak_bytes)}",
              f"the run: {duration(running.seconds)}", f"{writing.seconds / running.seconds:.2f} times as long", "", None)
