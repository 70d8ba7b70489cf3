"""Holds the assembler and the fabric to recorded rows, through the command line.

Usage: exchange.py TILECHECK VECTOR_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

TILES = 1472
MUX_MASK = 0x1FFF


def table(path: Path) -> list[list[str]]:
    lines = path.read_text().splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def assemble(tilecheck: str, *operands: str) -> list[str]:
    printed = subprocess.check_output([tilecheck, "plan", *operands], text=True)
    return [line for line in printed.splitlines() if not line.startswith("#")]


def check_tile_map(tilecheck: str, path: Path) -> None:
    """A multicast's receiver rows name the sender by its physical id."""
    pairs = table(path)
    if len(pairs) != TILES:
        sys.exit(f"{path.name}: {len(pairs)} tiles, not {TILES}")
    for logical, physical in pairs:
        receivers = ",".join(str((int(logical) + step) % TILES) for step in (1, 2))
        words = assemble(tilecheck, logical, receivers, "1")[1].split(":")[1].split()
        if int(words[1], 16) & MUX_MASK != int(physical):
            sys.exit(f"tile {logical} is physical {physical}, but the row selects {words[1]}")
    print(f"{path.name}: {len(pairs)} tiles reproduced")


def check_rows(tilecheck: str, path: Path, folder: Path) -> None:
    tests: list[dict[str, object]] = []
    n_assembled = 0
    for number, (origin, sender, receivers, count, sender_row, rows) in enumerate(table(path)):
        tiles = receivers.split(",")
        lines = [f"sender {sender}: {sender_row}"]
        lines += [f"receiver {t}: {row}" for t, row in zip(tiles, rows.split(";"), strict=True)]
        if origin != "jdl":
            n_assembled += 1
            if assemble(tilecheck, sender, receivers, count) != lines:
                sys.exit(f"`plan {sender} {receivers} {count}` differs from its {origin} rows")
        plan = folder / f"{number}.txt"
        plan.write_text("\n".join(lines))
        key, value = ("receivers", tiles) if len(tiles) > 1 else ("receiver", receivers)
        tests.append({"name": f"{number}-{origin}", "codelet": "exchange", "sender": sender,
                      "count": count, "plan": plan.name, key: value})
    spec = folder / "rows.yaml"
    spec.write_text(json.dumps({"tests": tests}, indent=1))
    done = subprocess.run([tilecheck, "run", spec, "--no-golden", "--out", folder / "run"],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode or done.stdout.splitlines()[-1] != f"{len(tests)} passed, 0 failed":
        sys.exit(f"{done.stdout}{path.name}: not every plan passed")
    print(f"{path.name}: {n_assembled} plans reproduced, {len(tests)} executed")


def main() -> None:
    tilecheck, vectors = sys.argv[1:]
    check_tile_map(tilecheck, Path(vectors) / "tile-map.tsv")
    with tempfile.TemporaryDirectory() as folder:
        check_rows(tilecheck, Path(vectors) / "exchange-rows.tsv", Path(folder))


if __name__ == "__main__":
    main()
