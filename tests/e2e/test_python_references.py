"""References in Python: what they get, what they may return, and how they can fail."""

import os
import re
import signal
import subprocess
import textwrap
import time

from programs import NumpyTest
from workspace import TILECHECK, kinds, last_line, notes

COPY = """
#include <string.h>
struct s { const void *x; void *y; unsigned n; };
void copy(const struct s *v, unsigned worker, unsigned workers) { memcpy(v->y, v->x, v->n); }
"""


class ReferenceTest(NumpyTest):
    def copying(self, body, type="float", shape=4, size=16, keys="", name="ref.py:f", extent="shape", before=""):
        """The kernel copies `size` bytes. The function's body starts on line 4 of spec/ref.py."""
        self.write("spec/k.c", COPY)
        self.write("spec/ref.py", f"import os, sys, time, numpy as np\n{before}\ndef f(x, y, n):\n".encode()
                   + textwrap.indent(textwrap.dedent(body).strip(), "    ").encode())
        self.write("spec/s.yaml", f"""
            tests:
              - {{name: t, codelet: custom, source: k.c, entry: copy, reference: '{name}', {keys}
                 fields: [{{name: x, role: in, type: {type}, {extent}: {shape}}},
                          {{name: y, role: out, type: {type}, {extent}: {shape}}},
                          {{name: n, type: uint, value: {size}}}]}}""")


class ValueTest(ReferenceTest):
    def test_every_type_arrives_as_its_dtype_and_returns_exactly(self):
        dtypes = dict(bool="?", char="i1", schar="i1", uchar="u1", short="i2", ushort="u2", int="i4", uint="u4",
                      longlong="i8", ulonglong="u8", quarter="f4", half="f2", float="f4")
        sizes = {name: 1 if name in ("bool", "quarter") else int(dtype[1]) for name, dtype in dtypes.items()}
        axis = ", ".join(f"{{t: {name}, size: {60 * size}}}" for name, size in sizes.items())
        self.copying(f"assert x.shape == y.shape == (3, 20) and x.dtype == y.dtype == {dtypes}[t] and not y.any()\n"
                     "return {'y': x}", "$t", [3, 20], "$size",
                     f"matrix: {{m: [{axis}]}}, fill: edges, reference-arguments: {{t: $t}},")
        source = self.dir / "spec/ref.py"
        source.write_text(source.read_text().replace("(x, y, n)", "(x, y, t)"))
        cases = self.results("run", "--no-golden")
        self.assertEqual((len(cases), [notes(case) for case in cases.values() if case["notes"]]), (13, []))

    def test_a_wrong_value_is_a_mismatch(self):
        self.copying("return {'y': x + [0, 0, 1, 0]}")
        self.assertEqual(self.finding("mismatch")["index"], 2)

    def assert_rounds(self, type, size, returned, bits, keys=""):
        self.copying(f"return {{'y': {returned}}}", type, len(bits), size * len(bits),
                     f"inputs: {{x: {{bits: {bits}}}}}, {keys}")
        self.case(status=0)

    def test_a_wider_result_is_rounded_once(self):
        self.assert_rounds("half", 2, "[1 + 2.0 ** -11 + 2.0 ** -40, 1 + 2.0 ** -11, -2.0 ** -25 * 1.01]", [0x3c01, 0x3c00, 0x8001])
        self.assert_rounds("float", 4, "np.array([2 ** 60 + 2 ** 36 + 1, -3])", [0x5d800001, 0xc0400000])
        self.assert_rounds("float", 4, "1 + np.array([2.0 ** -24, 0], np.longdouble) + [2.0 ** -60, 0]", [0x3f800001, 0x3f800000])
        self.assert_rounds("float", 4, "[1e300, -np.inf, np.nan]", [0x7f800000, 0xff800000, 0x7fc00000])
        self.assert_rounds("quarter", 1, "[1.0625 + 1e-12, 1.0625, -0.0]", [0x41, 0x40, 0])
        self.assert_rounds("quarter", 1, "np.array([0x41, 0x80], np.uint8)", [0x41, 0x80])
        self.assert_rounds("char", 1, "[-128.0, 127.0]", [0x80, 0x7f])
        self.assert_rounds("longlong", 8, "np.array([2 ** 63 - 1], np.uint64)", [2 ** 63 - 1])
        self.assert_rounds("ulonglong", 8, "[2 ** 64 - 1, 1]", [2 ** 64 - 1, 1])
        self.assert_rounds("half", 2, "np.array([np.inf, 1], '>f2')", [0x7c00, 0x3c00])

    def test_a_mismatch_says_if_an_infinity_was_rounded(self):
        self.copying("return {'y': x.astype(float)}", "half", 2, 4, "inputs: {x: {bits: [0x7c00, 0]}},")
        self.assertIn("infinities in y were rounded to NaN", notes(self.case()))

    def test_an_overflow_follows_nanoo(self):
        self.assert_rounds("half", 2, "[7e4, np.inf]", [0x7e00, 0x7e00])
        self.assert_rounds("half", 2, "[-7e4, np.inf]", [0xfbff, 0x7e00], "nanoo: false,")

    def test_a_masked_element_must_stay_unwritten(self):
        body = "return {'y': np.ma.array(x, mask=[0, 0, 0, 1])}"
        self.copying(body, size=12)
        self.case(status=0)
        self.copying(body)
        self.assertEqual(self.finding("mismatch")["expected"], "not written")

    def test_rows_state_structs_and_arguments(self):
        self.write("spec/k.c", """
            #include <tilecheck/half.h>
            struct s { tc_rows rows; half gain; const int *taps; _Bool on; struct { float a; short b[2]; } p; };
            TC_KERNEL(k, struct s) { ((int *)v->rows.row[2].data)[0] = 9; }""")
        self.write("spec/ref.py", """
            def f(rows, gain, taps, on, p, *, more):
                assert [row.tolist() for row in rows] == [[1, 2], [], [3]]
                assert (gain, taps.tolist(), on, p) == (0.5, [-1, 2], True, {"a": 1.5, "b": [-3, 4]})
                assert repr(more) == "[6, 2.0, 'a b', {'c': False}, None]"
                rows[2][0] = 9
                return {"rows": rows[:COUNT]}
            COUNT = 3""")
        self.write("spec/s.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: k, reference: f, reference-source: ref.py,
                 reference-arguments: {more: [2 * 3, 2.0, a b, {c: false}, null]}, inputs: {rows: [[1, 2], [], [3]]},
                 fields: [{name: rows, role: inout, type: int}, {name: gain, type: half, value: 0.5},
                          {name: taps, type: int, value: [-1, 2]}, {name: on, value: true},
                          {name: p, value: {a: 1.5, b: [-3, 4]}}]}""")
        self.case(status=0)
        source = self.dir / "spec/ref.py"
        source.write_text(source.read_text().replace("COUNT = 3", "COUNT = 2"))
        self.assertIn("'rows' has 3 rows", self.finding("crash")["message"])

    def test_a_reference_that_writes_nothing_new_is_noted(self):
        self.copying("return {'y': np.ma.masked_all(4)}", size=0)
        self.assertIn("neither it nor the reference wrote anything new", notes(self.case(status=0)))


class FailureTest(ReferenceTest):
    def test_a_wrong_answer_is_never_a_pass(self):
        for returned, message, type in [
            ("None", "it returned None; it must return a dict, such as {'y': ...}", "float"),
            ("x", "a value of the type ndarray", "float"),
            ("{}", "did not return the output 'y'", "float"),
            ("{'y': x, 'z': x}", "'z', which is no tensor whose role is out or inout; those are 'y'", "float"),
            ("{'y': x, 'x': x}", "'x', which is no tensor", "float"),
            ("{'y': None}", "None for 'y'", "float"),
            ("{'y': x[:3]}", "the shape (3,), but the test gives it (4,)", "float"),
            ("{'y': x.reshape(2, 2)}", "the shape (2, 2)", "float"),
            ("{'y': 0}", "the shape ()", "float"),
            ("{'y': x + 0j}", "the dtype complex", "float"),
            ("{'y': [[1], [], 2, 3]}", "'y'", "float"),
            ("{'y': [0, 2 ** 31, 0, 0]}", "2147483648 for y[1], which the type int cannot hold", "int"),
            ("{'y': [0, 0, -1, 0]}", "-1 for y[2]", "uint"),
            ("{'y': [0.5] * 4}", "0.5 for y[0]", "int"),
        ]:
            with self.subTest(returned):
                self.copying(f"return {returned}", type, keys="expect: {finding: crash},")
                (finding,) = self.case()["findings"]
                self.assertIn("the reference spec/ref.py:f, not the kernel, is at fault", finding["message"])
                self.assertIn(message, finding["message"])

    def test_an_exception_gives_its_traceback(self):
        self.copying("return g()\n", before="def g(): return 1 // 0")
        finding = self.finding("crash")
        self.assertEqual(finding["source"], "spec/ref.py:2")
        self.assertRegex(finding["message"], r'(?s)ZeroDivisionError: .*\n    Traceback .*line 4, in f\n +return g\(\).*line 2, in g')

    def test_a_long_traceback_keeps_its_end(self):
        self.copying("return g()", before="g = lambda: h()\nh = lambda: g()")
        self.assertRegex(self.finding("crash")["message"], r"(?s)RecursionError.*  \.\.\.\n.*line [23], in <lambda>\n.*lambda: [gh]\(\)[ ^~\n]*$")

    def test_an_argument_that_the_test_lacks(self):
        self.copying("pass", name="ref.py:g", before="def g(x, m): pass")
        self.assertIn("needs the argument 'm'", self.finding("crash")["message"])

    def test_misbehaviour_costs_only_its_own_case(self):
        self.copying("""
            print("noise", end=""); os.write(1, b"noise")
            if n == 1: sys.exit(0)
            if n == 2: os._exit(0)
            if n == 3: os.kill(os.getpid(), 11)
            if n == 4: time.sleep(999)
            if n == 5: input()
            if n == 6: os.close(3)
            result = x.copy()
            x[:] = y[:] = 0
            return {'y': np.ma.array(result, mask=np.arange(8) >= n)}""",
            "uchar", 8, "$n", "matrix: {n: 1..8},")
        done = self.tilecheck("run", "--no-golden", "-j", 1, "--timeout", 3, "--json", "results.jsonl", status=1)
        self.assertEqual(last_line(done), "2 passed, 6 failed")
        self.assertNotIn("noise", done.stdout)
        self.assertIn("noise", done.stderr)
        for text in ("SystemExit: 0", "Python exited with status 0", "died of signal 11", "EOFError",
                     "still running when the case's time was up"):
            self.assertIn(text, (self.dir / "results.jsonl").read_text())

    def test_one_interpreter_serves_a_runners_cases(self):
        self.copying("open('pids', 'a').write(f'{os.getpid()} ')\nreturn {'y': x}", keys="seed: 1..20,")
        self.tilecheck("run", "--no-golden", "-j", 1)
        pids = (self.dir / "pids").read_text().split()
        self.assertEqual((len(pids), len(set(pids))), (20, 1))
        self.assertFalse(list(self.dir.rglob("__pycache__")))

    def test_a_file_that_fails_as_it_loads_fails_its_cases(self):
        for line, kind in ("raise ValueError", "crash"), ("os._exit(3)", "crash"), ("time.sleep(999)", "timeout"):
            self.copying("return {'y': x}", before=line)
            self.assertEqual(kinds(self.case("--timeout", 1)), {kind})

    def test_a_hung_reference_ends_with_the_run_and_gives_no_verdict(self):
        self.copying("open('pid', 'w').write(f'{os.getpid()} ')\ntime.sleep(999)")
        for number, status in (signal.SIGTERM, 3), (signal.SIGKILL, -9):
            pid = self.write("pid", "")
            run = subprocess.Popen([TILECHECK, "run", "--no-golden"], cwd=self.dir, env=self.env,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            while not pid.read_text() and run.poll() is None:
                time.sleep(0.02)
            run.send_signal(number)
            printed, _ = run.communicate(timeout=120)  # the interpreter holds the pipes until it dies
            self.assertEqual(run.returncode, status)
            self.assertNotIn("1 failed", printed)

    def test_what_no_case_could_use_is_said_once_before_any_runs(self):
        python = os.environ.get("PYTHON") or "python3"
        bare = self.write("bare", f'#!/bin/sh\nexec "{python}" -S -I "$@"\n')
        bare.chmod(0o755)
        for changes, env, message in [
            ({}, "/absent", "'/absent' cannot be run"),
            ({}, "false", "exited with status 1"),
            ({}, str(bare), "cannot import numpy"),
            ({"before": "import no_such_module"}, python, "No module named 'no_such_module'"),
            ({"before": "def ("}, python, "SyntaxError: .*line 2"),
            ({"name": "ref.py:g"}, python, "no function 'g'; it has 'f'"),
            ({"name": "ref.py"}, python, "name the file's function too"),
            ({"name": "absent.py:f"}, python, "absent.py: cannot"),
            ({"keys": "reference-source: k.c,"}, python, "remove 'reference-source'"),
            ({"keys": "reference-arguments: {n: 1},"}, python, "rename the argument"),
            ({"keys": "reference-arguments: [1],"}, python, "must be a mapping"),
            ({"keys": "reference-arguments: {m: 1},", "name": "copy"}, python, "is for a reference in Python"),
        ]:
            with self.subTest(message):
                self.copying("return {'y': x}", **{**changes, "keys": changes.get("keys", "") + " seed: 1..3,"})
                errors = self.refusal(env={"PYTHON": env})
                self.assertEqual(len(re.findall(rf"^spec/s.yaml:2:\d+: error: .*{message}", errors, re.M)), 1, errors)
                self.assertFalse(list(self.dir.glob("traces/*/lane*")))

    def test_list_needs_no_python(self):
        self.copying("return {'y': x}")
        self.assertEqual(self.tilecheck("list", env={"PYTHON": "/absent"}).stdout, "s/t\n")


class FileTest(ReferenceTest):
    def test_the_trace_records_the_reference_and_what_it_imports(self):
        self.write("spec/helper.py", "SAME = 0\n")
        self.copying("return {'y': x + helper.SAME}", before="import helper", keys="fill: iota,")
        self.tilecheck("run", "--no-golden", "--out", "a")
        manifest = (self.dir / "a/manifest.txt").read_text()
        self.assertRegex(manifest, r"\npython 3\..*, numpy ")
        recorded = re.search(r"^file (\w+) spec/ref.py$", manifest, re.M)[1]
        self.assertIn(f"reference-hash: {recorded}\n", self.tilecheck("show", "a", "s/t").stdout)
        self.write("spec/helper.py", "SAME = 0.0\n")
        self.tilecheck("run", "--no-golden", "--out", "b")
        self.assertIn("spec/helper.py: edited", self.tilecheck("diff", "a", "b").stdout)

    def test_a_module_that_a_function_imports_is_recorded(self):
        self.write("spec/helper.py", "def same():\n    from deeper import SAME\n    return SAME\n")
        self.copying("import helper\nreturn {'y': x + helper.same()}")
        for run, same in ("a", "0"), ("b", "0 * 1"):
            self.write("spec/deeper.py", f"SAME = {same}\n")
            self.tilecheck("run", "--no-golden", "--out", run)
        self.assertIn("spec/deeper.py: edited", self.tilecheck("diff", "a", "b").stdout)

    def test_each_folder_has_its_own_modules(self):
        self.copying("import helper\nassert helper.FOLDER in __file__\nreturn {'y': x}")
        self.write("numpy.py", "raise SystemExit")
        for folder in "one", "two", "three":
            for name in "ref.py", "k.c":
                self.write(f"{folder}/{name}", (self.dir / "spec" / name).read_bytes())
            self.write(f"{folder}/{folder}.yaml", (self.dir / "spec/s.yaml").read_bytes())
            self.write(f"{folder}/helper.py", f"FOLDER = '/{folder}/'")
        self.assertEqual(len(self.results("run", "--no-golden", "-j", 1, "one", "two", "three")), 3)

    def test_files_and_names_as_people_write_them(self):
        for name in "ref.py: f", "ref.py::f", "./ref.py:f":
            self.copying("return {'y': x}", name=name)
            source = self.dir / "spec/ref.py"
            source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
            self.case(status=0)
