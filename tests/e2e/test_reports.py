"""The summary, `show`, JSON and JUnit."""

import shlex
import struct
import xml.etree.ElementTree as xml

from batches import BatchTest
from kernels import COPY, KernelTest
from workspace import last_line


class SummaryTest(KernelTest):
    def test_failures_are_grouped_by_what_they_share(self):
        self.write("spec/k.c", """
            struct s { char *y; unsigned n, size; };
            void kernel(const struct s *v) {
                for (unsigned i = 0; i < v->n * v->size + (v->size == 2 && v->n % 2); i++) v->y[i] = 1;
            }
        """)
        self.write("spec/k.yaml", """
            tests:
              - name: t
                codelet: custom
                source: k.c
                entry: kernel
                matrix: {n: 1..100, seed: 1..3, kind: [{to: half, bytes: 2}, {to: float, bytes: 4}]}
                fields: [{name: y, role: out, type: $to, shape: $n}, {name: n, type: uint, value: $n},
                         {name: size, type: uint, value: $bytes}]
        """)
        out = self.tilecheck("run", "--no-golden", status=1).stdout
        self.assertIn("150 failed in k/t, all bytes=2 and to=half and n odd: guard-overwritten", out)
        self.assertEqual(out.count("FAIL"), 1)
        self.assertIn("FAIL k/t/bytes=2,n=1,seed=1,to=half", out)

    def test_one_line_is_one_cause_whether_or_not_it_spoils_values(self):
        self.tilecheck("init", "w")
        self.tilecheck("init", "--assembly", "w")
        self.dir /= "w"
        self.tilecheck("run", "--out", "good")
        for name, right, wrong in ("axpy.c", "i < end", "i <= end"), ("gain.S", "brnz", "brpos"):
            self.write(f"spec/{name}", (self.dir / "spec" / name).read_text().replace(right, wrong))
        out = self.tilecheck("run", "--out", "bad", status=1).stdout
        self.assertIn("6 failed in axpy/sizes: mismatch, guard-overwritten", out)
        self.assertEqual(out.count(" failed in "), 2)
        self.assertNotIn("axpy/sizes, gain/sizes", self.tilecheck("diff", "good", "bad", status=1).stdout)

    def test_the_rerun_command_reruns_just_that_case(self):
        self.kernel(COPY + "v->y[v->n == 3 ? 3 : 0] = 0;", "nightly: true,", range(1, 40), name="'a b'")
        for command in (["run", "--nightly", "--set", "seed=4"], ["run", "--nightly", "--no-golden"],
                        ["try", "cast", "--size", 1, 9, "--from", "int", "--to", "half", "--expect",
                         "{max-cycles: 1}"]):
            out = self.tilecheck(*command, status=1).stdout
            rerun = shlex.split(out.split("rerun:")[1].splitlines()[0])
            self.assertEqual(last_line(self.tilecheck(*rerun[1:], status=1)), "0 passed, 1 failed")

    def test_a_baseline_splits_failures(self):
        self.kernel(COPY + "v->y[v->n <= 2 ? v->n : 0] = 0;", n=range(1, 6))
        self.tilecheck("run", "--no-golden", "--out", "old", status=1)
        self.kernel(COPY + "v->y[v->n >= 2 && v->n <= 4 ? v->n : 0] = 0;", n=range(1, 6))
        out = self.tilecheck("run", "--no-golden", "--baseline", "old", status=1).stdout
        self.assertIn("2 new, 1 still failing, 1 fixed\n  fixed: k/t/n=1", out)

    def test_show_gives_a_trace_values_and_raw_bytes(self):
        self.kernel(n=(2, 20))
        self.tilecheck("run", "--no-golden", "--out", "r")
        self.assertIn("writes y[0..1]", self.tilecheck("show", "r", "k/t/n=2").stdout)
        self.assertIn("y[19] = 19", self.tilecheck("show", "r", "=20", "--tensor", "y").stdout)
        raw = self.tilecheck("show", "r", "k/t/n=2", "--tensor", "y", "--raw", text=False).stdout
        self.assertEqual(raw, struct.pack("<2f", 0, 1))
        self.assertEqual(self.tilecheck("show", "r", "-k", "=20").stdout, "k/t/n=20: pass\n")
        for words, message in ((["n="], "2 cases match"), (["zzz"], "no case"),
                               (["=20", "--tensor", "z"], "no tensor 'z'")):
            self.assertIn(message, self.tilecheck("show", "r", *words, status=2).stderr)


class JunitTest(BatchTest):
    def junit(self, *args, status):
        self.tilecheck(*args, "--junit", "out/j.xml", status=status)
        root = xml.parse(self.dir / "out/j.xml").getroot()
        for element in root, *root:
            for attribute, tag in (("tests", "testcase"), ("failures", "failure"),
                                   ("skipped", "skipped"), ("errors", "error")):
                if (element, attribute) != (root, "skipped"):
                    self.assertEqual(int(element.get(attribute)), len(list(element.iter(tag))))
        # Jenkins's schema, junit-10.xsd, refuses a file with any other attribute.
        self.assertEqual(set(root.attrib), {"name", "tests", "failures", "errors"})
        return root

    def test_any_text_stays_text(self):
        self.write("spec/<&'.yaml", r"""
            defaults: {codelet: cast, vertex: Cast1D, from: int, to: half, size: 1}
            tests:
              - {name: "]]></a>\e", skip: "<b>\x01\e[2J\uFFFF\"&"}
              - {name: bad, expect: {max-cycles: 1}}
              - {name: good}
        """)
        self.casts()
        root = self.junit("run", "--no-golden", status=1)
        self.assertIn('<b>\ufffd\ufffd[2J\ufffd"&', next(root.iter("skipped")).get("message"))
        self.assertEqual([len(suite) for suite in root], [3, 24])
        self.assertNotIn("\033", self.tilecheck("show", "traces/latest").stdout)

    def test_an_unfinished_run_never_reads_as_finished(self):
        self.casts(extra="expect: {max-cycles: 1},")
        root = self.junit("run", "--out", "r", "-j1", "--max-failures", 1, status=3)
        self.assertEqual(root.get("errors"), "1")
        self.assertIn("unfinished", self.tilecheck("show", "r", status=3).stdout)
        (case,) = self.results("report", "r", status=3).values()
        self.assertTrue(case["unfinished_run"])

    def test_a_large_run_folds_its_passes(self):
        self.casts(seeds=50001, sizes=2, extra="")
        self.casts(seeds=1, sizes=2, name="bad", extra="expect: {max-cycles: 1},")
        root = self.junit("run", "--no-golden", status=1)
        self.assertEqual([case.get("name") for case in root.iter("testcase")],
                         ["bad/t/seed=1,size=1", "bad/t/seed=1,size=2", "casts/t (100002 passed)"])

    def test_a_report_that_cannot_be_written_is_refused_before_the_run(self):
        self.casts()
        self.tilecheck("run", "--json", "spec", status=2)
        self.assertFalse((self.dir / "traces").exists())
