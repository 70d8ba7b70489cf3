"""`explore` finds faults that a hand-picked matrix misses, and no others."""

import re
import shlex
import signal

from batches import BatchTest, children
from searches import SearchTest, axis, values

BITS = "for (unsigned i = 0, bits; i < n; i++) { memcpy(&bits, x + i, 4);\nif (%s) y[i] = 200; }"


class ExploreTest(SearchTest, BatchTest):
    def explore(self, tries, *args, status=1, seed=1):
        self.tilecheck("run", "--no-golden")
        return self.tilecheck("explore", "-j", 1, "--seed", seed, "--tries", tries, *args, status=status).stdout

    def test_one_size_in_a_thousand_is_found_saved_and_repeated_from_its_seed(self):
        self.faulty("if (n * 2654435761u % 1009 == 417) y[n] = 0;")
        (size,) = [n for n in range(1, 1001) if n * 2654435761 % 2**32 % 1009 == 417]
        spec = self.explore(8000, "--save", "spec/found.yaml")
        self.assertEqual(axis(spec), size)
        self.assertIn("1 cause of failure", spec.splitlines()[-1])
        self.replay(spec, "out-of-bounds-write")
        command = shlex.split(re.search(r"found in k/t by: (.*)", spec)[1])
        self.assertEqual([case["status"] for case in self.results("run", "--no-golden", status=1).values()],
                         ["fail", "pass", "pass", "pass"])
        (self.dir / "spec/found.yaml").rename(self.dir / "found.yaml")
        again = self.tilecheck(*command[1:], status=1).stdout
        self.assertEqual(again.split("\n# ")[0], spec.split("\n# ")[0])
        self.tilecheck(*command[1:-1], int(command[-1]) - 1)

    def test_one_bit_pattern_is_found(self):
        for condition, shrunk in ("bits == 0x80000000u >> (n > 1000)", "-0"), ("bits == 0x4a123456", "2395413.5"):
            self.faulty(BITS % condition, "[1, 9]")
            self.assertEqual(values(self.explore(1500)), [shrunk])

    def test_new_code_leads_to_a_pattern_that_no_constant_gives(self):
        tests = [f"if (((x[i] >> {shift} ^ 90) & 255) * 7 == {7 * (byte ^ 90)})\n" for shift, byte in
                 zip((0, 8, 16), (0x9d, 0x31, 0xc6))]
        self.faulty(f"for (unsigned i = 0; i < n; i++)\n{''.join(tests)}y[i] = 0;", "[1, 4]", "uint",
                    "range: [0, 0xffffff]")
        self.assertEqual(values(self.explore(30000)), [str(0xc6319d)])

    def test_assembly_is_explored_too(self):
        self.tilecheck("init", "--assembly")
        source = self.dir / "spec/gain.S"
        source.write_text(source.read_text().replace("    brz $n, done", "    cmpeq $m3, $n, 777\n    sub $n, $n, $m3\n    brz $n, done"))
        self.assertEqual(axis(self.explore(300)), 777)

    def test_each_cause_is_printed_once(self):
        self.faulty("if (n % 7 == 3) y[0] = 200;\nif (n % 7 == 5) __builtin_trap();", "[1, 64]")
        done = self.tilecheck("explore", "-j", 3, "--tries", 100, "--seed", 1, status=1)
        self.assertEqual(sorted(re.findall(r"matrix: {n: \[(\d+)\]}", done.stdout)), ["3", "5"])
        self.assertIn("300 tries of 1 test", done.stdout)

    def test_what_the_spec_rules_out_is_never_tried(self):
        self.faulty("if (n < 10 || n > 90 || n == 50 || x[n / 2] < 2 || x[0] > 3) y[0] = 200;", "10..90",
                    x_keys="range: [2, 3]", keys="exclude: [{n: 50}],")
        self.assertIn("0 causes", self.explore(2000, status=0))

    def test_values_beyond_the_fill_count_only_if_the_kernel_has_code_for_them(self):
        fault = "for (unsigned i = 0; i < n; i++) y[i] = (short)x[i];"
        self.faulty(fault, "[1, 9]", "int")
        self.assertRegex(self.explore(500, status=0), r"Not reported: \d+ failures.*\n#   The first was in \w+/\w+, with mismatch: y\[")
        self.faulty(fault, "[1, 9]", "int", "range: [0, 32800]")
        self.assertGreater(int(*values(self.explore(500))), 32767)

    def test_expected_values_follow_their_axis_and_otherwise_fix_the_test(self):
        self.unruly(1, 40)
        self.assertEqual(axis(self.explore(100, "--timeout", 0.2)), 13)
        self.faulty("", "[2]", keys="inputs: {x: [4, 5]}, expect: {y: [4, 5]},")
        self.assertIn("nothing to explore", self.tilecheck("explore", "spec/k.yaml", status=2).stderr)
        self.assertIn("# Left out: 1 ", self.explore(1, status=0))

    def test_an_axis_that_is_compiled_in_keeps_its_values(self):
        self.faulty("if (N % 8) y[0] = 200;", "[8, 16]", keys="defines: {N: $n},")
        self.assertIn("200 tries", self.explore(200, status=0))

    def test_it_ends_when_its_time_is_up_or_on_a_signal(self):
        self.casts(1, 3)
        self.assertIn("0 causes", self.tilecheck("explore", "--for", "0.2").stdout)
        self.assertIn("--for takes", self.tilecheck("explore", "--for", "soon", status=2).stderr)
        process = self.start("explore", "--for", "1h", "-j", 2)
        self.wait_until(lambda: len(children(process.pid)) == 2)
        process.send_signal(signal.SIGTERM)
        self.assertIn("stopped by SIGTERM", process.communicate()[1])
        self.assertEqual(process.returncode, 3)
