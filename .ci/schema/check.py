"""Usage: check.py TILECHECK. The schema accepts the shipped specs, and agrees with the loader."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
import yaml

CAST = "name: t, codelet: cast, vertex: Cast1D"
KERNEL = "struct s { float *x; }; void k(const struct s *v, unsigned worker, unsigned workers) {}"
FIELD = "name: t, codelet: custom, source: k.c, entry: k, fields: [{name: x, shape: 4"


def one_test(keys: str) -> str:
    return f"tests: [{{{keys}}}]"

PROGRAM = ("name: t, codelet: program, steps: [{copy: {from: 'x[0]', to: 'x[1]'}}], "
           "tensors: [{name: x, role: inout, type: int, shape: 2, tiles: 0..1}]")

# Each line is a spec that is right, then a part of it, and what makes it wrong in that part's place.
MISTAKES = [
    ("suite: s\n" + one_test(CAST), "suite", "suit"),
    ("x-shared: &a {name: t, pad: 1}\n" + one_test("<<: *a, codelet: cast"), "x-shared", "shared"),
    (one_test(CAST), one_test(CAST), "tests: []"),
    (one_test(CAST), one_test(CAST), "suite: s"),
    (one_test(CAST), "name: t, ", ""),
    (one_test(CAST), "cast", "csat"),
    (one_test(CAST), "vertex", "vertx"),
    (one_test(CAST), "Cast1D", "Cast3D"),
    (one_test("name: t, codelet: CAST, device: ipumodel21"), "ipumodel21", "ipu3"),
    (one_test(f"{CAST}, data-type: FLOAT16"), "FLOAT16", "hlaf"),
    (one_test(f"{CAST}, pad: 7"), "7", "8"),
    (one_test(f"{CAST}, pad: 0..7"), "pad", "count"),
    (one_test(f"{CAST}, seed: 1"), "seed: 1", "seed: [1, 2]"),
    (one_test(f"{CAST}, from: quarter, fp8-scale: -32"), "-32", "-33"),
    (one_test(f"{CAST}, from: $t, size: ($n + 5) / 6, matrix: {{t: [int], n: [7]}}"), "$t", "t"),
    (one_test(f"{CAST}, matrix: {{from: [half, int]}}"), "half", "hlaf"),
    (one_test(f"{CAST}, matrix: {{device: [ipu2, ipu21]}}"), "ipu21", "ipu22"),
    (one_test(f"{CAST}, matrix: {{pair: [{{from: int, to: half}}], pad: [0..2, 7]}}"), "7", "9"),
    (one_test(f"{CAST}, matrix: {{pad: 0..7}}"), "{pad: 0..7}", "[pad]"),
    (one_test(f"{CAST}, tolerance: {{ulp: 1}}"), "ulp", "ulps"),
    (one_test(f"{CAST}, expect: {{finding: mismatch}}"), "mismatch", "mistake"),
    (one_test(f"{FIELD}, role: in, type: float}}]"), "role: in", "role: input"),
    (one_test(f"{FIELD}, role: in, type: float}}]"), "shape", "shap"),
    (one_test("name: t, codelet: block-transpose, shape: [16, 8], block-size: 4, type: half"),
     "half", "bool"),
    (one_test(PROGRAM), "tiles", "tils"),
    (one_test(PROGRAM), "from", "form"),
    ("defaults: {from: half, count: 3}\n" + one_test(CAST), "count", "cuont"),
    ("defaults: {from: half}\n" + one_test(CAST), "half", "hlaf"),
    ("defaults: {codelet: cast}\n" + one_test("name: t, pad: 1"), "pad", "padd"),
]


def main(tilecheck: str) -> None:
    schema = json.loads(Path("spec/schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)

    def objections(text: str) -> list[str]:
        return [f"{list(error.absolute_path)}: {error.message}"
                for suite in yaml.safe_load_all(text) for error in validator.iter_errors(suite)]

    shipped = sorted(Path("spec").rglob("*.yaml"))
    problems = [f"{path}: {it}" for path in shipped for it in objections(path.read_text())]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.c").write_text(KERNEL)
        spec = Path(folder, "spec.yaml")
        for right, part, mistake in MISTAKES:
            for text, is_right in [(right, True), (right.replace(part, mistake), False)]:
                spec.write_text(text)
                loader = subprocess.run([tilecheck, "list", spec], capture_output=True, text=True)
                found = objections(text)
                if loader.returncode != (0 if is_right else 2) or bool(found) == is_right:
                    problems.append(f"{text!r} is {'right' if is_right else 'wrong'}; the schema "
                                    f"says {found}, and the loader {loader.stderr!r}")
    if problems:
        sys.exit("\n".join(problems))
    print(f"the schema accepts {len(shipped)} shipped specs, and rejects {len(MISTAKES)} mistakes")


if __name__ == "__main__":
    main(*sys.argv[1:])
