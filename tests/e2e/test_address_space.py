"""Runs under `ulimit -v` and `ulimit -d`, as clusters set them."""

import re
import resource
import shutil
import subprocess
import unittest

from workspace import ROOT, TILECHECK, WorkspaceTest, is_sanitized, last_line

ADDRESS_SPACE, DATA = resource.RLIMIT_AS, resource.RLIMIT_DATA
NAMES = {ADDRESS_SPACE: "address space (ulimit -v)", DATA: "data (ulimit -d)"}
SHIPPED_KIB = 800_000  # docs/limits.md gives 700,000, and C libraries differ a little

WHOLE_DEVICE = """
    tests:
      - {name: small, codelet: dynamic-slice, type: int, shape: [4, 8], dims: [0], sizes: [1], offsets: [1]}
      - {name: wide, codelet: dynamic-slice, type: int, shape: [4, 600000], dims: [0], sizes: [1], offsets: [1]}
"""

# Each step copies a word from far beyond its tensors, and leaves another there for the next step.
STRAY_SOURCE = """
    struct slice { const unsigned *offset; unsigned *base, *sub; };
    void stray(const struct slice *v, unsigned worker, unsigned workers)
    {
        unsigned *far = (unsigned *)((unsigned long)v->offset / 4096 * 4096) + 100000;
        if (worker == 0) {
            v->sub[0] = *far;
            *far = v->base[1] | 1;
        }
    }
"""

DEEP_SOURCE = """
    struct state { float *y; };
    void shallow(const struct state *v) { v->y[0] = 1; }
    void deep(const struct state *v)
    {
        char bytes[3000000];
        for (volatile unsigned i = 0; i < sizeof bytes; i += 4096)
            bytes[i] = 1;
        v->y[0] = bytes[0];
    }
"""


@unittest.skipIf(is_sanitized(), "AddressSanitizer needs terabytes of address space")
class AddressSpaceTest(WorkspaceTest):
    def run_under(self, kib, *args, limit=ADDRESS_SPACE):
        shutil.rmtree(self.dir / "limited", ignore_errors=True)
        return subprocess.run(
            [TILECHECK, "run", *map(str, args), "--out", "limited"], cwd=self.dir, env=self.env, capture_output=True,
            text=True, timeout=600, preexec_fn=lambda: resource.setrlimit(limit, (kib * 1024, kib * 1024)))

    def passes_under(self, kib, *args, limit=ADDRESS_SPACE):
        """The only other end that is allowed is an error that names the limit."""
        done = self.run_under(kib, *args, limit=limit)
        told = f"{kib} KiB\n{done.stdout}{done.stderr}"
        self.assertNotIn("FAIL", done.stdout, told)
        if done.returncode != 0:
            self.assertEqual(done.returncode, 3, told)
            self.assertRegex(done.stderr, f"error: out of memory.* {kib} KiB of {re.escape(NAMES[limit])}")
        return done.returncode == 0

    def assert_same_as_unlimited(self, kib, *args):
        self.tilecheck("run", *args, "--out", "free", status=1)
        done = self.run_under(kib, *args)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.tilecheck("diff", "free", "limited")

    def test_the_shipped_suites_that_fill_a_device_pass(self):
        suites = [ROOT / "spec" / f"{name}.yaml" for name in ("ctc", "exchange", "sliceable")]
        for kernel in ([], ["--set", "kernel=asm"]):
            with self.subTest(kernel):
                self.assertTrue(self.passes_under(SHIPPED_KIB, *suites, "--golden", ROOT / "golden", *kernel))

    def test_a_sender_reaches_every_tile(self):
        self.assertTrue(self.passes_under(100_000, ROOT / "spec/exchange-nightly.yaml", "--nightly", "--golden",
                                          ROOT / "golden", "-k", "exchange-nightly/all-pairs/sender=700"))

    def test_the_error_names_the_case_and_the_limit_and_the_run_resumes(self):
        self.write("spec/s.yaml", WHOLE_DEVICE)
        for limit, name in NAMES.items():
            with self.subTest(name):
                done = self.run_under(80_000, "--no-golden", "-j2", limit=limit)
                self.assertEqual(done.returncode, 3)
                self.assertIn(f"error: out of memory in case s/wide; each process is limited to 80000 KiB of {name}, "
                              "so raise that limit", done.stderr)
                resumed = self.tilecheck("run", "--no-golden", "--out", "limited", "--resume")
                self.assertEqual(last_line(resumed), "2 passed, 0 failed")

    def test_a_long_id_leaves_room_for_the_limit(self):
        self.write("spec/s.yaml", f"""
            tests:
              - {{name: t, codelet: multi-slice, type: int, shape: [4, 20000], matrix: {{offsets: [{[1] * 600}]}}}}
        """)
        self.assertFalse(self.passes_under(80_000, "--no-golden"))

    def test_no_limit_fails_a_case(self):
        self.write("spec/s.yaml", WHOLE_DEVICE)
        self.tilecheck("regen")
        for limit in NAMES:
            for kernel in ("c", "asm"):
                with self.subTest(limit=NAMES[limit], kernel=kernel):
                    ends = {self.passes_under(kib, "--set", f"kernel={kernel}", limit=limit)
                            for kib in range(40_000, 360_000, 20_000)}
                    self.assertEqual(ends, {False, True})

    def test_a_stack_that_cannot_grow_is_not_the_kernels_crash(self):
        self.write("spec/k.c", DEEP_SOURCE)
        self.write("spec/s.yaml", """
            defaults: {codelet: custom, source: k.c, fields: [{name: y, role: out, type: float, shape: 1}]}
            tests: [{name: a, entry: shallow}, {name: b, entry: deep}]
        """)
        self.tilecheck("run", "--no-golden")
        self.descend_to_the_least_limit()  # just below it, there is room for all but the stack

    def test_padding_is_not_the_kernels_fault_when_there_is_no_room_to_learn_of_it(self):
        self.write("spec/k.c", "struct pair { char c; int n; }; struct s { struct pair *y; };\n"
                   "void k(const struct s *v) { v->y->c = 1; v->y->n = 2; }\n"
                   + "".join(f"struct s{i} {{ int a, b, c, d, e, f, g, h; }} v{i};\n" for i in range(3000)))
        self.write("spec/s.yaml", """
            tests: [{name: a, codelet: custom, source: k.c, entry: k,
                     fields: [{name: y, role: out, type: int, shape: 2}]}]
        """)
        self.tilecheck("run", "--no-golden")
        self.descend_to_the_least_limit()

    def descend_to_the_least_limit(self):
        kib = 300_000
        self.assertTrue(self.passes_under(kib, "--no-golden", "-j1"))
        for step in (16_000, 4000, 1000):
            while self.passes_under(kib - step, "--no-golden", "-j1"):
                kib -= step

    def test_a_kernels_stray_store_stays_on_its_tile_for_the_next_step(self):
        self.write("spec/k.c", STRAY_SOURCE)
        self.write("spec/s.yaml", """
            tests:
              - {name: t, codelet: dynamic-slice, type: uint, shape: [3, 3, 400], dims: [0, 1], sizes: [2, 1],
                 offsets: [0, 0], tiles: 100, source: k.c, entry: stray}
        """)
        self.assert_same_as_unlimited(300_000, "--no-golden")
        free, limited = (self.tilecheck("show", run, "s/t", "--tensor", "slice", "--raw", text=False).stdout
                         for run in ("free", "limited"))
        self.assertEqual(limited, free)
        self.assertGreater(len({free[at:at + 4] for at in range(0, len(free), 4)}), 50)

    def test_an_exchange_strays_as_it_does_without_a_limit(self):
        # These take all the whole tiles, so that tiles 0 and 5 are compact.
        others = "".join(f"{{name: b{tile}, tile: {tile}, address: 0x50000, words: [1]}}, " for tile in range(10, 40))
        self.write("spec/s.yaml", f"""
            tests:
              - name: t
                codelet: exchange
                matrix: {{from: [0x60000, 0x70000], to: [0, 0x40000]}}
                rows:
                  - {{tile: 5, outgoing-base: $from, words: [0x41800003, 0x40a00018, 0x78400001, 0x43a00000]}}
                  - {{tile: 0, incoming-base: $to,
                     words: [0x41800003, 0x64000082, 0x64008640, 0x61814000, 0x40a00007, 0x43a00000]}}
                buffers: [{others}{{name: src, tile: 5, address: 0x60000, words: [11, 12, 13]}},
                          {{name: dst, tile: 0, address: 0x50000, words: 3}}]
                expect: {{dst: [11, 12, 13]}}
        """)
        self.assert_same_as_unlimited(200_000, "--no-golden")
