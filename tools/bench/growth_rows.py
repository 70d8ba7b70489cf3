"""The rows on growth: the processor time for ten times an input, against that for the input."""

import math
import struct
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from measure import Bench, Result, Row, at_most, duration
from workload import tiny_spec

VALUES, FILES, IDS = 20_000, 3_000, 5_000
# Linear work gives 10, and somewhat more once it outgrows the caches. Quadratic work gives 100.
TARGET = 15

Test = dict[str, object]
# Given an empty folder and a size, it writes the input, and returns the command to time.
Prepare = Callable[[Bench, int], Callable[[], Result]]


def new_folder(bench: Bench) -> Path:
    """Nothing is deleted, because ext4 is slow to make files just after it has lost thousands."""
    return Path(tempfile.mkdtemp(dir=bench.folder))


def growth(bench: Bench, work: str, size: int, prepare: Prepare) -> Row:
    """`work` has {} where the size goes."""

    def best_seconds(n: int) -> float:
        command = prepare(replace(bench, folder=new_folder(bench)), n)
        return min(command().cpu_seconds for _ in range(3))

    tenth, whole = best_seconds(size // 10), best_seconds(size)
    peer = f"a tenth: {duration(tenth)}"
    return at_most(work.format(f"{size:,}"), duration(whole), peer, whole / tenth, TARGET)


def list_test(make: Callable[[int], Test], bench: Bench, n: int) -> Callable[[], Result]:
    bench.write("spec/s.yaml", tiny_spec(make(n)))
    return partial(bench.tilecheck, "list")


def each_even_seed(entry: Callable[[int], Test], n: int) -> Test:
    matrix = {"seed": f"0..{2 * n}", "pad": "0..1"}
    return {"matrix": matrix, "exclude": [entry(2 * i) for i in range(n)]}


def chequered(value: Callable[[int], object], n: int) -> Test:
    """Entries that share each of their values with many others."""
    side = math.isqrt(2 * n)
    squares = [(a, b) for a in range(side) for b in range(side) if (a + b) % 2]
    entries = [{"seed": value(2 * a), "size": value(2 * b)} for a, b in squares]
    return {"matrix": {"seed": f"0..{2 * side}", "size": f"0..{2 * side}"}, "exclude": entries}


def sliding_ranges(length: int, n: int) -> Test:
    entries = [{"seed": f"{low}..{low + length}"} for low in range(n, 4 * n, 3)]
    return {"matrix": {"seed": f"1..{4 * n}"}, "exclude": entries}


def words(n: int) -> Test:
    return {"matrix": {"word": [f"w{i}" for i in range(n)]}, "allow": {"misaligned": "$word"}}


def exclude(bench: Bench) -> Iterator[Row]:
    others: list[Test] = [{}, {"pad": 1}, {"to": "half"}, {"pad": 0, "kernel": "c"}]
    forms: dict[str, Callable[[int], Test]] = {
        "entries on one axis": partial(each_even_seed, lambda i: {"seed": i}),
        "entries on two axes": partial(chequered, lambda i: i),
        "entries with differing keys": partial(each_even_seed, lambda i: {"seed": i} | others[i // 2 % 4]),
        "entries of lists": partial(chequered, lambda i: [i, i + 1]),
        "entries of lists that overlap": lambda n: {
            "matrix": {"seed": "0..1", "size": f"0..{2 * n}"},
            "exclude": [{"seed": [0, i + 2], "size": [2 * i, 2 * i + 4]} for i in range(n)],
        },
        "entries of short ranges": partial(sliding_ranges, 500),
        "entries of long ranges": partial(sliding_ranges, 2000),
        "values in one entry": lambda n: {
            "matrix": {"seed": f"0..{2 * n}"},
            "exclude": {"seed": list(range(0, 2 * n, 2))},
        },
        "strings in one entry": lambda n: words(n) | {"exclude": {"word": [f"x{i}" for i in range(n)]}},
    }
    for name, make in forms.items():
        yield growth(bench, f"`list`, with `exclude` of {{}} {name}", VALUES, partial(list_test, make))


def numbers(n: int) -> Test:
    return {"matrix": {"seed": list(range(n))}}


def regen_one(make: Callable[[int], Test], bench: Bench, n: int) -> Callable[[], Result]:
    bench.write("spec/s.yaml", tiny_spec(make(n)))
    bench.batch(n, "regen")
    return partial(bench.batch, 1, "regen", "-k", bench.tilecheck("list").output.split()[-1])


def regen_removing(bench: Bench, n: int) -> Callable[[], Result]:
    bench.write("spec/s.yaml", tiny_spec({"matrix": {"seed": f"{n}..{2 * n - 1}"}}))
    bench.batch(n, "regen")
    bench.write("spec/s.yaml", tiny_spec(numbers(n)))
    return partial(bench.batch, 1, "regen", "--dry-run", "-k", "s/t/seed=0")


def list_ids(step: int, bench: Bench, n: int) -> Callable[[], Result]:
    """Odd seeds are excluded, so with a step of 1 half of the ids are of no case."""
    seeds = range(10**6, 10**6 + 2 * n)
    test: Test = {"matrix": {"seed": f"{seeds[0]}..{seeds[-1]}"}, "exclude": {"seed": list(seeds[1::2])}}
    bench.write("spec/s.yaml", tiny_spec(test))
    options = [word for seed in seeds[::step][:n] for word in ("-k", f"s/t/seed={seed}")]
    return partial(bench.tilecheck, "list", *options)


def list_failures(bench: Bench, n: int) -> Callable[[], Result]:
    bench.write("spec/s.yaml", tiny_spec(numbers(n)))
    bench.tilecheck("run", "--out", "failed", status=1)  # there is no golden file
    return partial(bench.tilecheck, "list", "--failed-in", "failed")


def list_tests(bench: Bench, n: int) -> Callable[[], Result]:
    bench.write("spec/s.yaml", tiny_spec(*({"name": f"t{i}"} for i in range(n))))
    return partial(bench.tilecheck, "list")


def lookup(bench: Bench) -> Iterator[Row]:
    axes: dict[str, Callable[[int], Test]] = {
        "numbers": numbers,
        "strings": words,
        "mappings": lambda n: {"matrix": {"m": [{"seed": i // 8, "pad": i % 8, "kernel": "c"} for i in range(n)]}},
        "expressions": lambda n: {"matrix": {"n": [1], "seed": [f"$n + {i}" for i in range(n)]}},
    }
    for name, make in axes.items():
        yield growth(bench, f"`regen -k`, with an axis of {{}} {name}", VALUES, partial(regen_one, make))
    yield growth(bench, "`regen -k` that would remove {} lines", VALUES, regen_removing)
    yield growth(bench, "`list` of {} ids, each with `-k`", IDS, partial(list_ids, 2))
    yield growth(bench, "`list` of {} ids, of which half are excluded", IDS, partial(list_ids, 1))
    yield growth(bench, "`list --failed-in`, with {} failures", VALUES, list_failures)
    yield growth(bench, "`list` of {} tests in one file", VALUES, list_tests)


def write_suites(bench: Bench, n: int) -> None:
    for i in range(n):
        bench.write(f"spec/suite{i}.yaml", tiny_spec({}))


def list_suites(bench: Bench, n: int) -> Callable[[], Result]:
    write_suites(bench, n)
    return partial(bench.tilecheck, "list")


def list_data_files(bench: Bench, n: int) -> Callable[[], Result]:
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }".ljust(117) + b"\n"
    npy = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + struct.pack("<f", 1)
    bench.write("spec/s.yaml", tiny_spec({"matrix": {"n": f"1..{n}"}, "inputs": {"src": {"file": "$n.npy"}}}))
    for i in range(n):
        (bench.folder / "spec" / f"{i + 1}.npy").write_bytes(npy)
    return partial(bench.tilecheck, "list")


def set_goldens_aside(bench: Bench) -> None:
    golden = bench.folder / "golden"
    if golden.exists():
        golden.rename(new_folder(bench))


def regen_suites(bench: Bench, n: int) -> Callable[[], Result]:
    write_suites(bench, n)

    def regen() -> Result:
        set_goldens_aside(bench)
        return bench.batch(n, "regen")

    return regen


def accept_suites(bench: Bench, n: int) -> Callable[[], Result]:
    write_suites(bench, n)
    bench.batch(n, "run", "--no-golden")

    def accept() -> Result:
        set_goldens_aside(bench)
        return bench.tilecheck("regen", "--from", "run")

    return accept


def files(bench: Bench) -> Iterator[Row]:
    yield growth(bench, "`list` of {} spec files", FILES, list_suites)
    yield growth(bench, "`list` of a test that reads {} `.npy` files", FILES, list_data_files)
    yield growth(bench, "`regen` of {} spec files", FILES, regen_suites)
    yield growth(bench, "`regen --from` of {} spec files", FILES, accept_suites)
