"""Measures tilecheck and its peers side by side, and prints a Markdown table.

Exits with 0 if every target was met, 1 if one was missed or not measured, and 2 on bad usage.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import growth_rows
import huge_rows
import kernel_rows
import morning_rows
import page_rows
import peer_rows
import program_rows
import scale_rows
from measure import Bench, Failure, MissingPeer, Row

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "small": peer_rows.small,
    "pick": peer_rows.pick,
    "convert": peer_rows.convert,
    "sweep": peer_rows.sweep,
    "checker": kernel_rows.checker,
    "simulator": kernel_rows.simulator,
    "ipu-path": kernel_rows.ipu_path,
    "device": scale_rows.device,
    "program": program_rows.program,
    "python": program_rows.python,
    "million": scale_rows.million,
    "coverage": morning_rows.coverage,
    "shrink": morning_rows.shrink,
    "review": morning_rows.review,
    "page": page_rows.page,
    "exclude": growth_rows.exclude,
    "lookup": growth_rows.lookup,
    "files": growth_rows.files,
    "huge": huge_rows.huge,
}
PRINT_VERSIONS = """import platform, ml_dtypes, numpy, pytest
print("Python", platform.python_version(), end="")
for module in pytest, numpy, ml_dtypes:
    print(",", module.__name__, module.__version__, end="")"""


def describe_machine(bench: Bench) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    bench.batch(1, *"try cast --vertex Cast1D --from half --to float".split())
    manifest = (bench.folder / "run" / "manifest.txt").read_text()
    details = [model[1] if model else platform.machine(), f"{len(os.sched_getaffinity(0))} cores"]
    details += re.findall(r"^(?:simd|compiler) (.*)", manifest, re.MULTILINE)
    try:
        details.append(bench.python("-c", PRINT_VERSIONS).output)
    except MissingPeer:
        details.append("no Python peers")
    return ", ".join(details) + "."


def measure_group(name: str, bench: Bench) -> Iterator[Row]:
    try:
        yield from GROUPS[name](bench)
    except (MissingPeer, Failure) as why:
        print(f"bench: {name}: {why}", file=sys.stderr)
        yield Row(f"`{name}`, from here on", "not measured", "", "", "", False)


def print_line(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="make's output folder")
    parser.add_argument("--python", default=sys.executable, help="has pytest, numpy and ml_dtypes")
    parser.add_argument("--only", default="", help=f"some of {','.join(GROUPS)}")
    args = parser.parse_args()
    names = args.only.lower().replace(",", " ").split() or list(GROUPS)
    for name in names:
        if name not in GROUPS:
            parser.error(f"no group is called '{name}'; there are {', '.join(GROUPS)}")
    python = os.path.abspath(args.python) if os.sep in args.python else args.python

    are_all_met = True
    with tempfile.TemporaryDirectory(prefix="bench-", dir=args.build.resolve()) as folder:
        bench = Bench(args.build.resolve(), python, Path(folder))
        print(describe_machine(bench), end="\n\n")
        print_line("Work", "tilecheck", "Against", "Ratio", "Target", "Met")
        print("|---" * 6 + "|")
        for name in names:
            for row in measure_group(name, bench):
                met = {True: "yes", False: "**no**", None: ""}[row.is_met]
                print_line(row.work, row.ours, row.peer, row.ratio, row.target, met)
                are_all_met &= row.is_met is not False
    return 0 if are_all_met else 1


if __name__ == "__main__":
    sys.exit(main())
