"""Each row of docs/limits.md that is refused: one past it, in 256 MB."""

import os
import resource
import subprocess

from workspace import TILECHECK, WorkspaceTest, is_sanitized

CAST = "tests: [{name: t, codelet: cast, vertex: Cast1D, from: half, to: float, %s}]"
CUSTOM = "tests: [{name: t, codelet: custom, source: k.c, entry: k, %s}]"
FIELD = CUSTOM % "fields: [{name: x, role: in, type: float, %s}]"
EXCHANGE = "tests: [{name: t, codelet: exchange, %s}]"
LAUGHS = "x-0: &0 [a, a]\n" + "".join(f"x-{i + 1}: &{i + 1} [{', '.join([f'*{i}'] * 9)}]\n" for i in range(12))


def numbers(n):
    return str(list(range(n)))


SPECS = [
    ("#" * (17 << 20), 16 << 20),
    ("[" * 1000000, "64"),
    (CAST % f"size: '{'(' * 65}1{')' * 65}'", "64"),
    (LAUGHS, "1000000"),
    ("x-a: [" + "1," * 3000000 + "]", "1000000"),
    (f"x-a: &a {'a' * (1 << 20)}\nx-b: [{'*a, ' * 64}]", "64 MiB"),
    ("tests: [{codelet: cast, name: " + "n" * 201 + "}]", "200"),
    (CAST % f"matrix: {{size: [{numbers(2000)}]}}", "4000"),
    (CAST % f"matrix: {{{', '.join(f'a{i}: [1]' for i in range(65))}}}", "64"),
    (CAST % f"size: 1, matrix: {{seed: {numbers(200001)}}}", "200000"),
    (CAST % "matrix: {size: 1..9999, seed: 1..9999}", "50000000"),
    (CAST % "matrix: {seed: 1..99999999999}", "50000000"),
    (FIELD % f"shape: {[1] * 9}", "8"),
    (CUSTOM % f"fields: [{', '.join(f'{{name: f{i}, type: int, value: 1}}' for i in range(257))}]", "256"),
    (FIELD % "rows: 65537x1", "65536"),
    (FIELD % "shape: 1, align: 65536", "32768"),
    (CAST % "inputs: {src: {file: huge}}", 1 << 30),
    (CAST % "size: 1, source: huge, entry: k", 64 << 20),
    (EXCHANGE % "plan: huge", 16 << 20),
    (EXCHANGE % "count: 4149", "4148"),
    (EXCHANGE % "iterations: 65537", "65536"),
    (EXCHANGE % f"iterations: 65536, sender: 999, receivers: {numbers(99)}", "4194304"),
    ("tests: [{name: t, codelet: ctc-top-k, candidates: 9000, partitions: 1000, beamwidth: 132}]", "131072"),
]


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))


class LimitsTest(WorkspaceTest):
    def assert_refused(self, limit, *args):
        done = subprocess.run([TILECHECK, *args], cwd=self.dir, env=self.env, capture_output=True, text=True,
                              preexec_fn=None if is_sanitized() else cap_memory)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, rf"error: .*\b{limit}\b")

    def write_huge(self, name, start=b""):
        os.truncate(self.write(name, start), (1 << 30) + 1)

    def test_specs_and_their_files(self):
        self.write_huge("spec/huge")
        self.write("spec/k.c", "void k(void) {}")
        for text, limit in SPECS:
            with self.subTest(text[:30] + text[30:][-70:]):
                self.write("spec/s.yaml", text.encode())
                self.assert_refused(limit, "run", "--no-golden")

    def test_stored_files_and_options(self):
        self.write("spec/s.yaml", CAST % "size: 1")
        self.assert_refused("1024", "run", "-j1025")
        self.assert_refused("100000", "run", "--shard", "1/100001")
        self.assert_refused("200", "run", "--label", "a" * 201)
        self.write_huge("golden/s.golden", b"# tilecheck golden 1\n")
        self.assert_refused("damaged line", "run")
        self.write_huge("old/manifest.txt", b"tilecheck-trace 1\n")
        self.assert_refused(64 << 20, "show", "old")
