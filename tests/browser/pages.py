"""Makes each page that the tests use, once, in a workspace of its own."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TILECHECK = Path(os.environ.get("TILECHECK", ROOT / "build" / "tilecheck"))
TOP = Path(tempfile.mkdtemp(prefix="tilecheck-browser-")).resolve()
atexit.register(shutil.rmtree, TOP, ignore_errors=True)
ENV = dict(os.environ, XDG_CACHE_HOME=str(TILECHECK.parent / "test-cache"), GIT_CONFIG_GLOBAL="/dev/null",
           PATH=f"{TILECHECK.parent}:{os.environ['PATH']}")
COMMIT = "git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm change"

HOSTILE = "</script><img onerror=alert(1) src=x>"
MARKED_UP_SOURCE = "<img src=x>.S"
FLOAT_TO_HALF = "cast/mine/from=float,size=45,to=half"
MY_CAST = (HERE / "my_cast.c").read_text()
CASTS = """
tests:
  - {name: mine, codelet: cast, vertex: Cast1D, source: my_cast.c, entry: my_cast, golden: false,
     matrix: {from: all, to: all, size: [24, 45]}}
  - {name: listed, codelet: cast, vertex: Cast1D, from: int, to: short, golden: false,
     inputs: {src: [1, 2]}, expect: {dst: [1, 3]}}
"""
OTHERS = f"""
defaults: {{golden: false}}
tests:
  - {{name: lookup, codelet: exchange, sender: 0, receiver: 1286, count: 70}}
  - {{name: gather, codelet: multi-slice, tiles: 4, shape: [64, 48], offsets: [3, 60, 7]}}
  - {{name: {json.dumps(HOSTILE)}, codelet: cast, vertex: Cast1D, from: int, to: short,
     inputs: {{src: [1, 2]}}, expect: {{dst: [1, 3]}}}}
  - {{name: idle, codelet: cast, vertex: Cast1D, from: int, to: short, size: 1,
     skip: {json.dumps(HOSTILE)}}}
"""
COPY_KERNEL = """struct s { const float *from; float *to; unsigned n; };
void copy(const struct s *v, unsigned worker, unsigned workers)
{
    for (unsigned i = 0; i < v->n; i++)
        v->to[i] = v->from[i];
}
"""
PROGRAM = """
tests:
  - name: t
    codelet: program
    source: k.c
    golden: false
    tensors:
      - {name: x, role: in, type: float, shape: 32, tiles: 0..7}
      - {name: s, role: scratch, type: float, shape: 32, tiles: 0..7}
      - {name: y, role: out, type: float, shape: 32, tiles: 8..9}
    steps:
      - repeat: {times: 50, steps: [{copy: {from: x, to: y}}]}
      - compute:
          - entry: copy
            for: {i: 2..5}
            fields:
              - {name: from, role: in, of: 'x[4 * $i : 4 * $i + 4]'}
              - {name: to, role: out, of: 's[4 * $i : 4 * $i + 4]'}
              - {name: n, type: uint, value: 4 + $i / 5}
"""


def shell(folder, command, status=0):
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=ENV, capture_output=True, text=True)
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def workspace(make):
    """The result gives the folder in which `make` has written its pages."""
    @functools.cache
    def made():
        folder = TOP / make.__name__
        (folder / "spec").mkdir(parents=True)
        make(folder)
        return folder
    return made


@workspace
def night(folder):
    """Every cast to half has begun to overrun, since a commit at which none did."""
    (folder / "spec/cast.yaml").write_text(CASTS)
    (folder / "spec/my_cast.c").write_text(MY_CAST)
    (folder / ".gitignore").write_text("traces/\n*.html\n")
    shell(folder, f"git init -q && {COMMIT} && tilecheck run --out traces/before", 1)
    (folder / "spec/my_cast.c").write_text("#define OVERRUN\n" + MY_CAST)
    shell(folder, f"{COMMIT} && tilecheck run --out traces/after --html page.html", 1)
    shell(folder, "tilecheck diff traces/before traces/after --html diff.html", 1)


@workspace
def others(folder):
    (folder / "spec/others.yaml").write_text(OTHERS)
    shell(folder, f"tilecheck run --out '{HOSTILE}' --html page.html", 1)


@workspace
def assembly(folder):
    """The loop goes round once too often, and no commit holds the version that did not."""
    shell(folder, "tilecheck init --assembly && tilecheck run spec -k n=25 --out traces/right")
    spec, source = folder / "spec/gain.yaml", folder / "spec" / MARKED_UP_SOURCE
    source.write_text((folder / "spec/gain.S").read_text().replace("brnz", "brpos"))
    spec.write_text(spec.read_text().replace("gain.S", json.dumps(MARKED_UP_SOURCE)))
    shell(folder, "tilecheck run spec -k n=25 --out traces/wrong --html page.html", 1)
    shell(folder, "tilecheck diff traces/right traces/wrong --html diff.html", 1)
    shell(folder, "tilecheck run spec -k n=0 --coverage c.info --html covered.html")
    source.write_text("// a new line\n" + source.read_text())
    shell(folder, "tilecheck report traces/wrong --html edited.html")


@workspace
def exchange(folder):
    """The sender starts two cycles early."""
    plan = (ROOT / "spec/plans/0-1286.txt").read_text()
    (folder / "spec/plan.txt").write_text(plan.replace("0x40a00086", "0x40a00084"))
    (folder / "spec/x.yaml").write_text("tests: [{name: t, codelet: exchange, sender: 0, receiver: 1286,"
                                        " count: 3, plan: plan.txt, golden: false}]")
    shell(folder, "tilecheck run --html page.html", 1)


@workspace
def program(folder):
    """After 50 copies, the vertex on tile 5 overruns."""
    (folder / "spec/k.c").write_text(COPY_KERNEL)
    (folder / "spec/p.yaml").write_text(PROGRAM)
    shell(folder, "tilecheck run --html page.html", 1)


@workspace
def shipped(folder):
    shell(ROOT, f"tilecheck run spec --out '{folder}/run' --html '{folder}/page.html' --no-golden")


@workspace
def huge(folder):
    """The list is full of passes before the last test's failures come."""
    (folder / "spec/s.yaml").write_text("""
        defaults: {codelet: cast, vertex: Cast1D, from: int, to: short}
        tests:
          - {name: many, size: 1, golden: false, matrix: {seed: 1..300000}}
          - {name: last, matrix: {size: 1..5}}""")
    shell(folder, "tilecheck run --out run --html page.html", 1)
