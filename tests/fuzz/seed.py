"""usage: seed.py TILECHECK FOLDER. Writes each target's first inputs, from the shipped data."""

import ast
import gzip
import io
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRIES = [
    "cast --vertex Cast2D --from half --to quarter --size [3,1] --expect {dst:\t[1,2,3,4]}",
    "cast --vertex Cast1D --from float --to char --size 30",
    "exchange --iterations 1", "exchange --iterations 1 --plan late.txt",
    "ctc-top-k --candidates 5 --beamwidth 2 --partitions 2",
    "dynamic-slice --shape [4,4] --dims 0 --tiles 2",
    "program --tensors [{name:\tx,role:\tin,type:\thalf,shape:\t8,tiles:\t0..1},"
    "{name:\ty,role:\tout,type:\thalf,shape:\t8},{name:\ts,role:\tscratch,type:\thalf,shape:\t8}] "
    "--steps [{copy:\t{from:\t'x[::-2]',to:\t's[:4]'}},{copy:\t{from:\ts,to:\ty}}]",
]


def specs() -> Iterator[bytes]:
    for path in sorted((ROOT / "spec").rglob("*.yaml")):
        head, *tests = re.split(r"\n(?=  - )", re.sub(r"(?m)^ *#.*\n", "", path.read_text()))
        yield from (f"{head}\n{test}\n".encode() for test in tests)


def assembly() -> Iterator[bytes]:
    """The texts of the assembler's unit tests, and the shipped sources."""
    for path in sorted((ROOT / "tests/unit/assembler").glob("*_test.c")):
        for literals in re.findall(r'\{((?:"(?:\\.|[^"\\])*"\s*)+),', path.read_text()):
            yield "".join(ast.literal_eval(f"({literals})")).encode()
    yield from (path.read_bytes() for path in sorted((ROOT / "spec").rglob("*.[sS]")))


def arrays() -> Iterator[bytes]:
    for descr, size in ("<f4", 4), (">i2", 2), ("|b1", 1), ("<f8", 8), ("<f2", 2):
        header = f"{{'descr': '{descr}', 'fortran_order': {size == 2}, 'shape': (2, 3), }}\n".encode()
        yield b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + bytes(range(6 * size))


def archives() -> Iterator[bytes]:
    for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", method) as archive:
            for number, array in enumerate(arrays()):
                archive.writestr(f"{number}.npy", array)
        yield file.getvalue()


def format_1_records(entries: bytes, bodies: bytes) -> Iterator[bytes]:
    """Pairs each entry with its body. docs/trace-format.md gives the fields."""
    head = re.compile(rb"[^\0]*\0.(?P<flags>.)(?:N){6}(?P<size>N)N.{8}".replace(b"N", rb"[\x80-\xff]*[\0-\x7f]"), re.S)
    while found := head.match(entries):
        entry_bytes = found.end() + 48 * (found["flags"][0] & 1)
        body_bytes = sum((digit & 0x7f) << 7 * place for place, digit in enumerate(found["size"]))
        yield entries[:entry_bytes] + bodies[:body_bytes]
        entries, bodies = entries[entry_bytes:], bodies[body_bytes:]


def add_run(seeds: dict[str, list[bytes]], run: Path) -> None:
    """The run must have one block, and after format 1 one case."""
    manifest, index, trace = ((run / name).read_bytes() for name in
                              ("manifest.txt", "lane-0.index.gz", "lane-0.trace.gz"))
    entries, bodies = gzip.decompress(index), gzip.decompress(trace)
    is_format_1 = manifest.startswith(b"tilecheck-trace 1\n")
    seeds["trace"] += format_1_records(entries, bodies) if is_format_1 else [entries + bodies]
    for end in b"checksum ", b"lane ":
        text = manifest[:manifest.rindex(end)]
        seeds["journal"].append(struct.pack("<2H", len(text), len(index)) + text + index + trace)


def run_faulty_assembly(tilecheck: Path, folder: Path, trace_level: str) -> Path:
    """Returns a run with a profile and a history."""
    subprocess.run([tilecheck, "init", "--assembly", folder], check=True, stdout=subprocess.DEVNULL)
    kernel = folder / "spec/gain.S"
    kernel.write_text(kernel.read_text().replace("brnz", "brpos"))
    subprocess.run([tilecheck, "run", "-k", "n=25", "--trace-level", trace_level, "--out", "run"], cwd=folder,
                   stdout=subprocess.DEVNULL)
    return folder / "run"


def main() -> None:
    tilecheck, out = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    plan = subprocess.check_output([tilecheck, "plan", "0", "1286", "3"])
    other = subprocess.check_output([tilecheck, "plan", "0", "1286", "60"])
    listing = subprocess.check_output([tilecheck, "plan", "--explain", "spec/plans/tight-0-100.txt"], cwd=ROOT)
    row = b"delayxpic 0, muxpair 2; sendpicp 1, 0, 5, mux 0x640, format 1 /* a */\nsendoff 1, -2, 5\nbr $m10"
    plans = [plan, other, listing, row, (ROOT / "spec/plans/text-0-1286.txt").read_bytes()]
    seeds = {"spec": list(specs()), "npy": list(arrays()), "npz": list(archives()),
             "plan": plans, "trace": [], "journal": [],
             "assembly": list(assembly()), "golden": [(ROOT / "golden/axpy.golden").read_bytes()],
             "cxx": [path.read_bytes() for path in sorted(ROOT.glob("tests/e2e/vertices/*.cpp"))]}
    with tempfile.TemporaryDirectory() as work:
        Path(work, "late.txt").write_bytes(other)
        for number, words in enumerate(TRIES):
            subprocess.run([tilecheck, "try", *words.split(" "), "--out", str(number)], cwd=work,
                           stdout=subprocess.DEVNULL)
            add_run(seeds, Path(work, str(number)))
        for level in "normal", "full":
            add_run(seeds, run_faulty_assembly(tilecheck, Path(work, level), level))
    for shard in sorted(ROOT.glob("tests/formats/1/faults/shard-*")):
        add_run(seeds, shard)
    for target, inputs in seeds.items():
        (out / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (out / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    main()
