"""The Nth allocation, write, fsync or rename of a regen fails, for every N."""

import itertools
import shutil
import struct
import subprocess
import unittest

from batches import BatchTest
from workspace import ROOT, is_sanitized


@unittest.skipIf(is_sanitized(), "AddressSanitizer has an allocator of its own")
class FaultsTest(BatchTest):
    def goldens(self):
        return {path.name: path.read_bytes() for path in (self.dir / "golden").iterdir()}

    def write_specs(self, sizes):
        self.casts(seeds=1, sizes=sizes)
        self.write("spec/more.yaml", f"""
            x-base: &base {{codelet: exchange, iterations: 1}}
            tests: [{{<<: *base, name: a b, matrix: {{count: 1..{sizes}}}}}]
        """)

    def test_the_error_is_clear_and_golden_files_are_whole(self):
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", self.dir / "faults.so",
                        ROOT / "tests/e2e/faults.c"], check=True)
        self.write_specs(3)
        self.tilecheck("regen")
        new = self.goldens()
        self.write_specs(2)
        self.tilecheck("regen")
        old = self.goldens()
        self.write_specs(3)
        for kind, message in (("alloc", "memory"), ("write", "No space left"),
                              ("fsync", "Input/output error"), ("rename", "Input/output error")):
            n_errors = 0
            for n in itertools.count(1):
                shutil.rmtree(self.dir / "traces", ignore_errors=True)
                for name, text in old.items():
                    self.write(f"golden/{name}", text)
                counter = self.write("counter", struct.pack("q", n))
                done = self.tilecheck("regen", "-j1", status=None, env={
                    "LD_PRELOAD": str(self.dir / "faults.so"), "FAULT_KIND": kind, "FAULT_COUNTER": "counter"})
                if struct.unpack("q", counter.read_bytes())[0] > 0:
                    break
                with self.subTest(kind=kind, n=n, errors=done.stderr):
                    # libc gets by without some allocations, such as a stream's buffer.
                    if done.returncode == 0 and kind == "alloc":
                        self.assertEqual(self.goldens(), new)
                        continue
                    n_errors += 1
                    self.assertEqual(done.returncode, 3)
                    self.assertRegex(done.stderr, f"error: .*{message}")
                    for name, text in self.goldens().items():
                        self.assertIn(text, (old[name], new[name]))
            self.assertGreater(n_errors, 2)
