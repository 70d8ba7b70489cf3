"""The rows on tilecheck's own cost: a whole device, and a million cases."""

import json
import math
from collections.abc import Iterator
from statistics import median

import workload
from measure import Bench, Result, Row, at_least, at_most, duration, megabytes
from peer_rows import small_suite

MILLION = 1_000_000


def memory(work: str, peak_bytes: int, limit_bytes: float) -> Row:
    target = f"≤ {megabytes(limit_bytes)}"
    return Row(f"{work}: memory", megabytes(peak_bytes), "", "", target, peak_bytes <= limit_bytes)


def device(bench: Bench) -> Iterator[Row]:
    def slice_and_update(shape: list[int]) -> tuple[float, int]:
        test = {"name": "device", "codelet": "dynamic-slice-update", "type": "half", "shape": shape}
        test |= {"dims": [0], "sizes": [1], "offsets": [13]}
        spec = bench.write("device.yaml", json.dumps({"tests": [test]}))
        runs = [bench.batch(1, "run", spec, "--no-golden", weigh=True) for _ in range(3)]
        return min(run.seconds for run in runs), max(run.peak_bytes for run in runs)

    shape = [15, 812, 512]
    seconds, peak_bytes = slice_and_update(shape)
    tensor_bytes = 2 * (math.prod(shape) + 2 * math.prod(shape[1:]))  # base, slice and update
    work = f"Slicing {megabytes(tensor_bytes)} on 1472 tiles"
    yield memory(work, peak_bytes, 6 * tensor_bytes + 50e6)
    longer, peak_bytes = slice_and_update([15, 812, 5120])
    work = f"Slicing {megabytes(10 * tensor_bytes)} on 1472 tiles"
    yield memory(work, peak_bytes, 60 * tensor_bytes + 50e6)
    yield at_most(work, duration(longer), f"a tenth: {duration(seconds)}", longer / seconds, 11)


def median_run(bench: Bench, n_cases: int, *words: str, out: str) -> Result:
    """The middle one of three by time, with the highest peak of them all."""
    runs = [bench.batch(n_cases, "run", *words, out=out, weigh=True) for _ in range(3)]
    return Result(median(run.seconds for run in runs), "", max(run.peak_bytes for run in runs))


def million(bench: Bench) -> Iterator[Row]:
    suite = small_suite(bench, MILLION // 10)
    tenth = median_run(bench, MILLION // 10, *suite, "-j1", out="a").seconds
    suite = [bench.write("million.yaml", workload.spec(MILLION)), "--golden", "golden-million"]
    regen = bench.batch(MILLION, "regen", *suite, weigh=True)
    one = median_run(bench, MILLION, *suite, "-j1", out="a")
    two = median_run(bench, MILLION, *suite, "-j2", out="b")
    work, ours = "A million small cases", duration(one.seconds)
    yield memory(f"{work}, `run` or `regen`", max(r.peak_bytes for r in (regen, one, two)), 200e6)
    yield at_most(f"{work}, `-j1`", ours, f"100,000: {duration(tenth)}", one.seconds / tenth, 11)
    speed_up = one.seconds / two.seconds
    yield at_least(f"{work}, `-j2`", duration(two.seconds), f"`-j1`: {ours}", speed_up, 1.7)

    show = min(bench.tilecheck("show", "a", workload.case_id(7777)).seconds for _ in range(3))
    inflate = bench.run("gzip", "--test", *(bench.folder / "a").glob("*.gz")).seconds
    peer = f"inflating the run: {duration(inflate)}"
    yield at_least("`show` of one case of the million", duration(show), peer, inflate / show, 10)
    listing = min(bench.tilecheck("show", "a", "-k", workload.case_id(7777)).seconds for _ in range(3))
    yield at_least("`show -k` of that id", duration(listing), peer, inflate / listing, 10)

    def diff(work: str, status: int, target: float | None, *flags: str) -> Iterator[Row]:
        """Takes turns with a run, so that a slow spell of the machine meets both."""
        diffs, runs = [], []
        for _ in range(3):
            (bench.folder / "diff.json").unlink(missing_ok=True)
            diffs.append(bench.tilecheck("diff", "a", "b", *flags, status=status, weigh=True))
            runs.append(bench.batch(MILLION, "run", *suite, "-j1", out="c").seconds)
        ours, running = min(done.seconds for done in diffs), 2 * min(runs)
        peer = f"running both with `-j1`: {duration(running)}"
        yield at_least(work, duration(ours), peer, running / ours, target)
        if target:
            yield memory(work, max(done.peak_bytes for done in diffs), 200e6)

    yield from diff("`diff` of two such runs, alike", 0, 2)
    bench.batch(MILLION, "run", *suite, "--set", "fill=iota", out="b")
    yield from diff("`diff` of two such runs, every case changed", 1, 2)
    yield from diff("The same, with `--json`", 1, 3, "--json", "diff.json")
    yield from diff("The same, with `--json` and `-j1`", 1, None, "--json", "diff.json", "-j1")
