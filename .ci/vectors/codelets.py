"""Runs codelet vectors through the command line, and compares the traced outputs bit for bit.

Each file is run with the built-in kernels in C, and then with those in assembly.

Usage: codelets.py TILECHECK FILE.jsonl...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Vector = dict[str, Any]


def parameters(vector: Vector) -> dict[str, object]:
    fields = vector["params"]
    if vector["vertex"] == "popsparse::BlockTransposeGradW":
        block = fields["blockSizeXOrY"]
        shape = [fields["numZ"], block * fields["numXOrYBlocks"]]
        return {"codelet": "block-transpose", "block-size": block, "shape": shape}
    if vector["vertex"] == "popnn::CTCRankCandidates":
        return {
            "codelet": "ctc-rank",
            "candidates": fields["totalCandidates"],
            "beamwidth": fields["beamwidth"],
            "first": fields["firstCandidateToRank"],
            "last": fields["lastCandidateToRank"],
        }
    if vector["vertex"] == "popnn::CTCReduceCandidates":
        return {"codelet": "ctc-reduce", "candidates": fields["totalCandidates"]}
    raise ValueError(f"unknown vertex {vector['vertex']}")


def as_list(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [values]


def spec_test(vector: Vector, kernel: str) -> dict[str, object]:
    return {
        "name": vector["name"],
        "type": vector["type"],
        "kernel": kernel,
        **parameters(vector),
        "inputs": {name: {"bits": as_list(bits)} for name, bits in vector["inputs"].items()},
        "expect": {name: {"bits": as_list(bits)} for name, bits in vector["outputs"].items()},
    }


def packed(values: list[str | int]) -> bytes:
    """Floats are hex strings as wide as their type; the rest are 32-bit integers."""
    return b"".join(
        bytes.fromhex(value[2:])[::-1] if isinstance(value, str) else value.to_bytes(4, "little")
        for value in values
    )


def check(tilecheck: str, path: Path, kernel: str, folder: Path) -> None:
    header, *vectors = map(json.loads, path.read_text().splitlines())
    spec, run = folder / f"{path.stem}.yaml", folder / f"{path.stem}-{kernel}"
    tests = [spec_test(vector, kernel) for vector in vectors]
    spec.write_text(json.dumps({"tests": tests}, indent=1))
    done = subprocess.run(
        [tilecheck, "run", spec, "--no-golden", "--out", run], stdout=subprocess.PIPE, text=True
    )
    if done.returncode or done.stdout.splitlines()[-1] != f"{header['cases']} passed, 0 failed":
        sys.exit(f"{done.stdout}{path.name}: not every vector passed with kernel: {kernel}")

    # `expect` has judged the unwritten slots, but it takes computed NaNs as alike.
    for vector in vectors:
        for name, values in vector["outputs"].items():
            if None in as_list(values):
                continue
            case = f"{path.stem}/{vector['name']}"
            raw = subprocess.check_output([tilecheck, "show", run, case, "--tensor", name, "--raw"])
            if raw != packed(as_list(values)):
                wanted = packed(as_list(values)).hex()
                sys.exit(f"{case}: {name} is {raw.hex()} with kernel: {kernel}, not {wanted}")
    print(f"{path.name}: {len(vectors)} vectors reproduced with kernel: {kernel}")


def main() -> None:
    tilecheck, *paths = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            for kernel in ["c", "asm"]:
                check(tilecheck, Path(path), kernel, Path(folder))


if __name__ == "__main__":
    main()
