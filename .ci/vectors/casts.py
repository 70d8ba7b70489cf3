"""Usage: casts.py TILECHECK VECTORS. Checks casts.tsv and cast-sweeps.tsv against tilecheck,
with its kernels in C and in assembly."""

import csv
import json
import os
import struct
import subprocess
import sys
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

Row = dict[str, str]
Test = dict[str, object]

SETTINGS = {"src_format": "from-format", "src_scale": "from-scale", "dst_format": "to-format",
            "dst_scale": "to-scale", "from": "from", "to": "to"}
NANOO = {"nanoo": [True], "saturate": [False], "any": [True, False]}
# The struct code, the exponent mask, and what stands for a NaN or an infinity in a sweep's CRC.
NON_FINITE = {"half": ("H", 0x7C00, 0x7E00), "float": ("I", 0x7F800000, 0x7FC00000)}
FLOATING = {"float", "half", "quarter"}
CHARS = {"char", "schar", "uchar"}


class Method(NamedTuple):
    kernel: str
    simd: str = ""  # the widest path, unless it names another
    sweep_device: str = "ipu2"


def has_assembly(row: Row) -> bool:
    pair = {row["from"], row["to"]}
    return pair <= FLOATING or bool(pair & CHARS and pair & {"float", "half"})


def read_rows(path: Path) -> list[Row]:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    rows = list(csv.DictReader(lines, delimiter="\t"))
    if not rows:
        sys.exit(f"{path} has no rows")
    return rows


def make_test(name: str, row: Row) -> Test:
    settings = {key: row[column] for column, key in SETTINGS.items() if row[column] != "-"}
    return {"name": name, "codelet": "cast", **settings}


def run(tilecheck: str, tests: list[Test], folder: Path, method: Method) -> list[str]:
    """Runs the tests, all of which must pass, into folder/run. Returns their cases' ids."""
    folder.mkdir()
    (folder / "vectors.yaml").write_text(json.dumps({"tests": tests}, indent=1))
    done = subprocess.run(
        [tilecheck, "run", "vectors.yaml", "--no-golden", "--out", "run", "--json", "cases.jsonl",
         "--set", f"kernel={method.kernel}"],
        cwd=folder, env={**os.environ, "TILECHECK_SIMD": method.simd}, capture_output=True,
        text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    cases = map(json.loads, (folder / "cases.jsonl").read_text().splitlines())
    return [case["id"] for case in cases if case["status"] == "pass"]


def check_elements(tilecheck: str, rows: list[Row], folder: Path, method: Method) -> None:
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in [*SETTINGS, "fp_mode"])].append(row)
    tests = [{
        **make_test(f"group-{number}", group[0]),
        "matrix": {"vertex": "all", "device": ["ipu2", "ipu21"],
                   "nanoo": NANOO[group[0]["fp_mode"]]},
        "inputs": {"src": {"bits": [row["src_bits"] for row in group]}},
        "expect": {"dst": {"bits": [row["dst_bits"] for row in group]}},
    } for number, group in enumerate(groups.values())]
    n_passed = len(run(tilecheck, tests, folder, method))
    n_wanted = sum(6 * len(NANOO[group[0]["fp_mode"]]) for group in groups.values())
    if n_passed != n_wanted:
        sys.exit(f"{n_passed} cases passed, not {n_wanted}")


def sweep_crc(result: bytes, to: str) -> int:
    if to not in NON_FINITE:
        return zlib.crc32(result)
    code, exponent, stand_in = NON_FINITE[to]
    elements = [stand_in if bits & exponent == exponent else bits
                for (bits,) in struct.iter_unpack(f"<{code}", result)]
    return zlib.crc32(struct.pack(f"<{len(elements)}{code}", *elements))


def check_sweeps(tilecheck: str, rows: list[Row], folder: Path, method: Method) -> None:
    sweeps = [(row, nanoo) for row in rows for nanoo in NANOO[row["fp_mode"]]]
    run(tilecheck, [
        {**make_test(f"sweep-{number}", row), "vertex": "Cast1DSingleWorker", "fill": "exhaustive",
         "device": method.sweep_device, "nanoo": nanoo}
        for number, (row, nanoo) in enumerate(sweeps)], folder, method)
    for number, (row, _) in enumerate(sweeps):
        result = subprocess.run(
            [tilecheck, "show", "run", f"vectors/sweep-{number}", "--tensor", "dst", "--raw"],
            cwd=folder, stdout=subprocess.PIPE, check=True).stdout
        crc = sweep_crc(result, row["to"])
        if crc != int(row["crc32"], 16):
            sys.exit(f"CRC {crc:#010x} for {row}")


def check(tilecheck: str, elements: list[Row], sweeps: list[Row], methods: list[Method]) -> None:
    for method in methods:
        with tempfile.TemporaryDirectory() as folder:
            check_elements(tilecheck, elements, Path(folder, "elements"), method)
            check_sweeps(tilecheck, sweeps, Path(folder, "sweeps"), method)
    print(f"reproduced {len(elements)} cast vectors and {len(sweeps)} sweeps "
          f"with kernel: {methods[0].kernel}")


def main() -> None:
    tilecheck, vectors = os.path.abspath(sys.argv[1]), Path(sys.argv[2])
    elements, sweeps = read_rows(vectors / "casts.tsv"), read_rows(vectors / "cast-sweeps.tsv")
    check(tilecheck, elements, sweeps, [Method("c"), Method("c", simd="scalar")])
    check(tilecheck, list(filter(has_assembly, elements)), list(filter(has_assembly, sweeps)),
          [Method("asm"), Method("asm", sweep_device="ipu21")])


if __name__ == "__main__":
    main()
