"""The rows in which tilecheck and a peer do the same casts."""

import json
import re
from collections.abc import Iterator

import workload
from measure import HERE, Bench, Row, at_least, duration, need_program

N_SMALL = 20_000
N_CTEST = 2_000
PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", str(HERE)]
PEER_CASES = HERE / "peer_cases.py"
PEER_CONVERT = HERE / "peer_convert.py"


def small_suite(bench: Bench, n_cases: int) -> list[str]:
    """Writes the spec and its golden file, and gives the words that name both."""
    words = [bench.write(f"{n_cases}.yaml", workload.spec(n_cases)), "--golden", f"golden-{n_cases}"]
    bench.batch(n_cases, "regen", *words)
    return words


def time_ctest(bench: Bench) -> float:
    ctest, case = need_program("ctest", "cmake"), bench.program("ctest_case")
    lines = [f"add_test(cast-{seed} [==[{case}]==] {seed})\n" for seed in range(N_CTEST)]
    bench.write("CTestTestfile.cmake", "".join(lines))
    return bench.run(ctest, "--quiet", "--no-tests=error").seconds / N_CTEST


def small(bench: Bench) -> Iterator[Row]:
    suite = small_suite(bench, N_SMALL)
    runs, loops = [], []
    for _ in range(5):  # in turns, and three times each, as the loop takes the best of three
        runs += [bench.batch(N_SMALL, "run", *suite, "-j1").seconds for _ in range(3)]
        loops.append(float(bench.python(PEER_CASES, "loop", n_cases=N_SMALL).output))
    ours = min(runs) / N_SMALL
    size = sum(file.stat().st_size for file in (bench.folder / "run").iterdir()) / N_SMALL
    yield Row("Trace of a small case, on disk", f"{size:.0f} bytes", "", "", "≤ 250", size <= 250)

    def against(peer: str, seconds: float, target: float | None) -> Row:
        work = f"A small case, of {N_SMALL:,} on one core"
        return at_least(work, duration(ours), f"{peer}: {duration(seconds)}", seconds / ours, target)

    bench.python(PEER_CASES, "regen", n_cases=N_SMALL)
    yield against("pytest", bench.python(*PYTEST, PEER_CASES, n_cases=N_SMALL).seconds / N_SMALL, 25)
    yield against("bare numpy loop", min(loops) / N_SMALL, 1)
    yield against("ctest", time_ctest(bench), None)


def pick(bench: Bench) -> Iterator[Row]:
    bench.python(PEER_CASES, "regen", n_cases=2_000)
    test = f"{PEER_CASES}::test_cast[float-half-17]"
    theirs = min(bench.python(*PYTEST, test, n_cases=2_000).seconds for _ in range(3))
    words = ["run", *small_suite(bench, 100_000), "-k", workload.case_id(777)]
    ours = min(bench.batch(1, *words).seconds for _ in range(5))
    peer = f"pytest, of 2,000: {duration(theirs)}"
    yield at_least("One case by id, of 100,000", duration(ours), peer, theirs / ours, 10)


def defined_pairs(bench: Bench) -> list[str]:
    spec = "tests: [{name: pairs, codelet: cast, vertex: Cast1D, matrix: {from: all, to: all}}]"
    ids = bench.tilecheck("list", bench.write("pairs.yaml", spec)).output
    return [f"{a}:{b}" for a, b in re.findall(r"from=(\w+),to=(\w+)", ids)]


def convert(bench: Bench) -> Iterator[Row]:
    words = ["pairs", str(bench.program("time_convert")), *defined_pairs(bench)]
    rates: dict[str, list[float]] = json.loads(bench.python(PEER_CONVERT, *words).output)

    def row(work: str, pair: str, target: float | None) -> Row:
        ours, theirs, _ = rates[pair]
        peer = f"{'ml_dtypes' if 'quarter' in pair else 'numpy'}: {theirs / 1e6:,.0f} M/s"
        work = work.format(pair.replace(":", " to "))
        return at_least(work, f"{ours / 1e6:,.0f} M/s", peer, ours / theirs, target)

    def margin(pair: str) -> float:
        ours, theirs, copying = rates[pair]
        return max(ours / theirs / 2, ours / copying / 0.5)

    def better_row(work: str, pair: str) -> Row:
        """A pair must be twice as fast as its peer, or else half as fast as memcpy."""
        ours, theirs, copying = rates[pair]
        if ours / theirs / 2 == margin(pair):
            return row(work, pair, 2)
        peer = f"memcpy: {copying / 1e6:,.0f} M/s"
        return at_least(work.format(pair.replace(":", " to ")), f"{ours / 1e6:,.0f} M/s", peer, ours / copying, 0.5)

    targets = {"float:half": 8, "half:float": 8, "half:quarter": 15, "quarter:half": 15}
    for pair, target in targets.items():
        yield row("Converting {}", pair, target)
    others = sorted(rates.keys() - targets, key=margin)
    yield better_row(f"Of the other {len(others)} pairs, the nearest to its target: {{}}", others[0])
    yield from (better_row("Converting {}", pair) for pair in others[1:] if margin(pair) < 1)
    others.sort(key=lambda pair: rates[pair][0] / rates[pair][1])
    yield row("Their worst against numpy: {}", others[0], None)
    yield row("Their median: {}", others[len(others) // 2], None)


def sweep(bench: Bench) -> Iterator[Row]:
    every, ordinary = json.loads(bench.python(PEER_CONVERT, "sweep").output)
    words = "try cast --vertex Cast1DSingleWorker --from float --to half --fill exhaustive -j1"
    ours = bench.batch(1, *words.split()).seconds
    work = "All 2^32 floats to half, checked and hashed, on one core"
    for peer, theirs in ("converting them", every), ("as many in half's range", ordinary):
        yield at_least(work, duration(ours), f"numpy, {peer}: {duration(theirs)}", theirs / ours, 1.5)
