"""usage: seed.py TILECHECK FOLDER. Writes each target's first inputs, from the shipped data."""

import gzip
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRIES = [
    "cast --vertex Cast2D --from half --to quarter --size [3,1] --expect {dst:\t[1,2,3,4]}",
    "cast --vertex Cast1D --from float --to char --size 30",
    "exchange --iterations 1", "exchange --iterations 1 --plan late.txt",
    "ctc-top-k --candidates 5 --beamwidth 2 --partitions 2",
    "dynamic-slice --shape [4,4] --dims 0 --tiles 2",
]


def specs():
    for path in sorted((ROOT / "spec").rglob("*.yaml")):
        head, *tests = re.split(r"\n(?=  - )", re.sub(r"(?m)^ *#.*\n", "", path.read_text()))
        yield from (f"{head}\n{test}\n".encode() for test in tests)


def arrays():
    for descr, size in ("<f4", 4), (">i2", 2), ("|b1", 1), ("<f8", 8), ("<f2", 2):
        header = f"{{'descr': '{descr}', 'fortran_order': {size == 2}, 'shape': (2, 3), }}\n".encode()
        yield b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + bytes(range(6 * size))


def main():
    tilecheck, out = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    plan = subprocess.check_output([tilecheck, "plan", "0", "1286", "3"])
    other = subprocess.check_output([tilecheck, "plan", "0", "1286", "60"])
    seeds = {"spec": list(specs()), "npy": list(arrays()), "plan": [plan, other], "trace": [], "journal": [],
             "golden": [(ROOT / "golden/axpy.golden").read_bytes()]}
    with tempfile.TemporaryDirectory() as work:
        Path(work, "late.txt").write_bytes(other)
        for number, words in enumerate(TRIES):
            subprocess.run([tilecheck, "try", *words.split(" "), "--out", str(number)], cwd=work,
                           stdout=subprocess.DEVNULL)
            manifest, index, trace = (Path(work, str(number), name).read_bytes() for name in
                                      ("manifest.txt", "lane-0.index.gz", "lane-0.trace.gz"))
            seeds["trace"].append(gzip.decompress(index) + gzip.decompress(trace))
            for end in b"checksum ", b"lane ":
                text = manifest[:manifest.rindex(end)]
                seeds["journal"].append(struct.pack("<2H", len(text), len(index)) + text + index + trace)
    for target, inputs in seeds.items():
        (out / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (out / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    main()
