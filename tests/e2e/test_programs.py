"""What a program's spec can say, and what is refused."""

import random
import shutil

from programs import SUM_TENSORS, ProgramTest, compute, copy, sum_steps, tensor, vertex
from workspace import ROOT, kinds, last_line, notes

X, Y = tensor("x", "in", 8), tensor("y", "out", 8)


class RunningTest(ProgramTest):
    def test_the_examples_pass_and_only_they_need_python(self):
        shutil.copytree(ROOT / "spec/examples", self.dir / "examples")
        shutil.copytree(ROOT / "golden", self.dir / "golden")
        done = self.tilecheck("run", "--nightly", "examples/programs.yaml")
        self.assertEqual(last_line(done), "9 passed, 0 failed")
        done = self.tilecheck("run", "examples/programs.yaml", "examples/axpy.yaml", env={"PYTHON": "/absent"})
        self.assertIn("--nightly", done.stdout)

    def test_a_sum_passes_without_a_note(self):
        self.sum()
        self.assertEqual(self.case(status=0)["notes"], [])

    def test_c_assembly_classes_and_the_ipu_path_mix_in_one_step(self):
        add = "{class: Add<$t>, source: k.cpp, fields: [{name: from, of: 'x[4:6]'}, {name: to, of: 'y[4:6]'}]}"
        self.program([X, tensor("y", "inout", 8)], [compute(
            vertex("twice", "x[:2]", "y[:2]", 2, "workers: all,"),
            vertex("negate", "x[2:4]", "y[2:4]", 2, "source: k.S,"), add,
            vertex("twice", "x[6:]", "y[6:]", 2, "path: ipu, defines: {FACTOR: 5},"))],
            "{'y': x * [2, 2, -1, -1, 2, 2, 5, 5]}", ["matrix: {t: [float]}"])
        self.case(status=0)

    def test_repeats_nest_and_may_have_no_rounds(self):
        double = compute(vertex("twice", "y", "y", 8))
        inner = f"{{repeat: {{times: $n, steps: [{double}]}}}}"
        self.write("spec/r.py", "def f(y, n):\n    return {'y': y * 2 ** (3 * n + 1)}\n")
        self.program([tensor("y", "inout", 8)], [f"{{repeat: {{times: 3, steps: [{inner}]}}}}", double],
                     keys=["matrix: {n: [0, 1, 2]}", "reference: r.py:f", "reference-arguments: {n: $n}"])
        self.assertEqual(len(self.results("run", "--no-golden")), 3)
        self.assertIn("step 5 (twice, round 1, round 2)", self.tilecheck("show", "traces/latest", "n=2").stdout)

    def test_a_loop_may_depend_on_an_outer_one_and_be_empty(self):
        self.program([tensor("x", "in", [3, 3], "tiles: [5, 1..2]"), tensor("y", "inout", [3, 3])],
                     [copy("x[$j, $i]", "y[$i, $j]", "for: {i: 0..2, j: 0..$i - 1}")],
                     "{'y': np.where(np.tri(3, k=-1, dtype=bool), x.T, y)}")
        self.case(status=0)

    def test_rows_and_empty_regions(self):
        rows = ("{entry: sum_rows, fields: [{name: from, of: ['x[0, 1:]', 'x[9:]', 'x[1]']}, "
                "{name: to, role: out, of: 'y[:3]'}]}")
        self.program([tensor("x", "in", [2, 3]), tensor("y", "out", 4, "tiles: [0]"), tensor("z", "scratch", 1, "tile: 7")],
                     [compute(rows, vertex("sum", "x[5:]", "z", 0)), copy("z", "y[-1]")], "{'y': [3, 0, 12, 0]}")
        self.case(status=0)

    def test_tiles_get_whole_words(self):
        self.program([tensor("x", "in", 7, "tiles: 3..9", "half"), tensor("y", "out", 7, type="half")],
                     [copy("x", "y")], "{'y': x}")
        self.case(status=0)
        shown = self.tilecheck("show", "traces/latest", "p/t").stdout
        self.assertRegex(shown, r"(?s)tile 3 at \S+ 4 bytes.*tile 5 at \S+ 4 bytes.*tile 6 at \S+ 2 bytes.*\n  y: ")

    def test_slices_are_numpys(self):
        rng = random.Random(1)

        def bound():
            return rng.choice(["", "", str(rng.randint(-7, 7))])

        def subscript(extent):
            if rng.random() < 0.25:
                return str(rng.randint(-extent, extent - 1))
            return f"{bound()}:{bound()}" + rng.choice(["", "", ":", ":2", ":-1", ":-3"])

        forms = ["[{0}]", "[{0}, {1}]", "[{0}, {1}, {2}]", "[..., {2}]", "[{0}, ..., {2}]", "[1][{1}]"]
        slices = [rng.choice(forms).format(*map(subscript, (4, 5, 6))) for _ in range(120)]
        sizes = self.numpy(f"x = np.zeros((4, 5, 6)); print([eval('x' + s).size for s in {slices}])")
        starts = [sum(sizes[:i]) for i in range(len(sizes) + 1)]
        self.program([tensor("x", "in", [4, 5, 6], "tiles: 0..6"), tensor("y", "out", starts[-1], "tiles: 2..4")],
                     [copy("x" + s, f"y[{starts[i]}:{starts[i + 1]}]") for i, s in enumerate(slices)],
                     "{'y': np.concatenate([%s])}" % ", ".join(f"np.ravel(x{s})" for s in slices))
        self.case(status=0)

    def test_a_reference_in_c_gets_whole_tensors_by_name(self):
        self.write("spec/ref.c", """
            #include <tilecheck/kernel.h>
            struct whole { float *total; const float *x; };
            TC_KERNEL(total, struct whole)
            {
                *v->total = 0;
                for (unsigned i = tc_size(v->x); i-- > 0;)
                    *v->total += v->x[i];
            }""")
        keys = ["reference: total", "reference-source: ref.c"]
        self.program(SUM_TENSORS, sum_steps(), keys=keys)
        self.assertEqual(self.case(status=0)["notes"], [])
        self.program(SUM_TENSORS, sum_steps(n=3), keys=keys)
        self.assertEqual(self.finding("mismatch")["expected"], "120 (0x42f00000)")
        self.program([tensor("x", "in", 200000, "tiles: 0..3"), SUM_TENSORS[3]], [copy("x[0]", "total")], keys=keys)
        self.assertIn("x does not fit tile 0", self.finding("crash")["message"])
        self.program([*SUM_TENSORS, Y], sum_steps(), keys=keys)
        self.assertIn("no member for the output 'y'", self.refusal())
        self.program([Y, SUM_TENSORS[3]], [copy("y[0]", "total")], keys=keys)
        self.assertIn("'x' is not a tensor", self.refusal())
        self.program(SUM_TENSORS, sum_steps(), keys=["reference: sum"])
        self.assertIn("'from' is not a tensor", self.refusal())

    def test_golden_lines_outlast_a_new_mapping_but_not_new_results(self):
        self.program(SUM_TENSORS, sum_steps())
        self.tilecheck("regen")
        one_tile = [tensor("x", "in", 16, "tile: 9"), tensor("total", "out", 1, "tile: 9")]
        self.program(one_tile, [compute(vertex("sum", "x", "total", 16))])
        self.tilecheck("run")
        self.program(one_tile, [compute(vertex("sum", "x", "total", 15))])
        self.assertEqual(kinds(self.results("run", status=1)["p/t"]), {"golden-mismatch"})

    def test_expect_limits_and_negative_tests(self):
        self.program(SUM_TENSORS, sum_steps(), keys=["expect: {total: [120], max-tile-bytes: 40}"])
        self.case(status=0)
        self.program(SUM_TENSORS, sum_steps(), keys=["expect: {total: [121], max-tile-bytes: 39}"])
        self.assertEqual(kinds(self.case()), {"mismatch", "limit-exceeded"})
        self.program([X, tensor("y", "out", 9, "tile: 5")], [copy("x", "y[1:]")], keys=["expect: {max-tile-bytes: 32}"])
        self.assertRegex(self.finding("limit-exceeded")["message"], "^36 bytes .* that is tile 5$")
        self.program([X, Y], [copy("x", "y[1:]")], keys=["expect: {finding: bad-copy}"])
        self.case(status=0)

    def test_only_a_program_without_compiled_vertices_has_cycles(self):
        negate = compute(vertex("negate", "x", "y", 8, "source: k.S,"))
        limits = ["expect: {max-cycles: 10, max-tile-total-bytes: 10}"]
        self.program([X, Y], [f"{{repeat: {{times: 2, steps: [{negate}]}}}}"], keys=limits)
        case = self.case()
        self.assertEqual((len(case["findings"]), case["tile-total-bytes"]["state"]), (2, 12))
        self.program([X, Y], [negate, compute(vertex("twice", "x", "y", 8))], keys=limits)
        self.assertIn("'max-cycles' cannot be checked", self.refusal())

    def test_a_program_without_a_reference_says_so(self):
        self.program([X, Y], [copy("x", "y")])
        self.assertIn("nothing checked the values", notes(self.case(status=0)))

    def test_devices_that_cannot_run_it_are_left_out(self):
        self.program([X, Y], [compute(vertex("negate", "x", "y", 8, "source: k.S,"))], keys=["device: all"])
        self.assertEqual(len(self.tilecheck("list").stdout.split()), 3)
        self.program([tensor("x", "inout", 8, type="quarter")], [copy("x[0]", "x[1]")], keys=["device: all"])
        self.assertNotIn("ipu1", self.tilecheck("list").stdout)

    def test_an_older_specs_variable_named_steps_still_works(self):
        self.write("spec/p.yaml", """
            defaults: {matrix: {steps: [1, 2]}, size: $steps}
            tests: [{name: t, codelet: cast, vertex: Cast1D, from: float, to: half}]""")
        self.assertEqual(self.tilecheck("list").stdout.split(), ["p/t/steps=1", "p/t/steps=2"])


class RefusalTest(ProgramTest):
    def test_mistakes_are_placed_and_explained(self):
        spread = tensor("x", "in", 8, "tiles: 0..1")
        add = "{class: Add<float>, source: k.cpp, fields: [{name: from, of: '%s'}, {name: to, of: '%s'}]}"
        field = "{compute: [{entry: count, fields: [%s, {name: n, value: 1}]}]}"
        for tensors, step, message in [
            ([spread, Y], compute(vertex("sum", "x[4:]", "y", 1)), "'to' is not on tile 1, .* tile 0 holds"),
            ([spread, Y], compute(vertex("sum", "x[$i]", "y", 1, "tile: 0, for: {i: 3..4},")),
             "with i=4, the region of 'from' is not on tile 0"),
            ([spread, Y], compute(vertex("sum", "x", "y", 1)), "more than one tile, as tile 0 holds the elements 0 to 3"),
            ([X, Y], compute(vertex("sum", "x[::2]", "y", 1)), "is not contiguous"),
            ([X, Y], compute(vertex("sum", "y", "x", 1)), "writes to 'x', whose role is in"),
            ([X, Y], compute(vertex("sum", "x", "y", 1, "tile: 1472,")), "there is no tile 1472"),
            ([X, Y], compute(vertex("sum", "x", "y", 1, "class: A,")), "either 'entry'"),
            ([X, Y], compute(vertex("sum", "x", "y", 1, "worker: 2, for: {i: 1..0},")), "did you mean 'workers'"),
            ([X, Y], compute(vertex("sum", "x", "y", "$m")), "nor a variable of a 'for'"),
            ([X, Y], compute(add % ("x[1:]", "y")), "in the vertex Add<float>, .* aligned to 8 bytes"),
            ([tensor("x", "in", 8, type="int"), Y], compute(add % ("x", "y")), "has type int here, but float"),
            ([X, Y], field % "{name: to, of: y}", "needs 'role'"),
            ([X, Y], field % "{name: to, role: out}", "needs 'of'"),
            ([X, Y], field % "{name: to, role: out, of: []}", "no rows, so it needs 'type'"),
            ([X, Y], field % "{name: to, role: out, of: y, type: half}", "another type than the field"),
            ([X, Y], field % "{name: to, role: out, of: y, scale: 1}", "takes no 'scale'"),
            ([X, Y], field % "{name: to, role: out, of: y, shape: 8}", "unknown key 'shape'"),
            ([X, Y], field % "{name: to, role: out, of: 'y[1:]', align: 8}", "cannot be aligned to 8"),
            ([X, Y], copy("y", "x"), "writes to 'x', whose role is in"),
            ([X, Y], copy("x", "why"), "'why' is not a tensor"),
            ([X, Y], copy("x[8]", "y"), "index 8 in x.8. is outside"),
            ([X, Y], copy("x[0, 0]", "y"), "more subscripts"),
            ([X, Y], copy("x[0:4", "y"), "brackets .* do not match"),
            ([X, Y], copy("x[]", "y"), "empty subscript"),
            ([X, Y], copy("x[::0]", "y"), "step of a slice"),
            ([X, Y], copy("x[a:]", "y"), "'a' in x.a:. has no value"),
            ([X, Y], "{copy: {from: [x], to: y}}", "'from' needs a tensor or a slice"),
            ([X, Y], copy("x", "y", "for: {i: 3..1}"), "runs backwards"),
            ([X, Y], copy("x", "y", "for: {i: 0..n}"), "is no range"),
            ([X, Y], copy("x", "y", "for: {i: 0-3}"), "write a range with two dots"),
            ([X, Y], copy("x", "y", "for: {i: [[1]]}"), "takes a range"),
            ([X, Y], copy("x", "y", "for: {2i: 1}"), "cannot be a variable"),
            ([X, Y], copy("x", "y", "for: [i]"), "'for' must be a mapping"),
            ([X, Y], "{repeat: {for: {i: 0}, steps: [%s]}}" % copy("x", "y", "for: {i: 1}"), "already the variable"),
            ([X, Y], "{repeat: {times: 0, steps: [{cpy: 1}]}}", "did you mean 'copy'"),
            ([X, Y], "{repeat: {steps: []}}", "either 'times' or 'for'"),
            ([X, Y], "{repeat: {times: 1, steps: []}}", "a list of one or more"),
            ([X, Y], "{name: a, repeat: {}}", "takes no 'name'"),
            ([X, Y], "{compute: [], copy: []}", "just one of"),
        ]:
            with self.subTest(step):
                self.program(tensors, [step])
                self.assertRegex(self.refusal(), rf"^spec/p.yaml:8:\d+: error: .*{message}")

    def test_mistakes_in_tensors(self):
        for mistake, message in [
            (tensor("x", "in", 8, "tiles: 4"), "write 0..3 for that many"),
            (tensor("x", "in", 8, "tiles: 3..1"), "smaller end first"),
            (tensor("x", "in", 8, "tiles: [0..2, 1]"), "tile 1 twice"),
            (tensor("x", "in", 8, "tiles: 0..1472"), "no tile 1472"),
            (tensor("x", "in", 8, "tiles: all, tile: 0"), "not both"),
            (tensor("x", "in", [1 << 30, 1 << 30]), "limit of 2.40"),
            (tensor("y", "in", 8), "two tensors are named 'y'"),
            (tensor("'x[2]'", "in", 8), "cannot have brackets"),
            ("{name: x, role: in, type: float}", "needs 'shape'"),
            ("{name: x, shape: 8}", "needs 'role'"),
        ]:
            with self.subTest(mistake):
                self.program([mistake, Y], [copy("x", "y")])
                self.assertRegex(self.refusal(), rf"^spec/p.yaml:6:\d+: error: .*{message}")

    def test_limits(self):
        def repeat(times, step):
            return f"{{repeat: {{times: {times}, steps: [{step}]}}}}"

        many = compute(vertex("sum", "x", "y", 1, "for: {i: 0..999, j: 0..%d},"))
        huge = tensor("x", "inout", 10 ** 8, "tiles: all")
        for tensors, step, message in [
            ([X, Y], repeat(10001, copy("x", "y")), "from 0 to 10000"),
            ([X, Y], repeat(10000, repeat(10000, repeat(10000, copy("x", "y")))), "limit of 10000 steps"),
            ([X, Y], "{repeat: {for: {i: 0..999999999999}, steps: [%s]}}" % copy("x", "y"), "limit of 10000 steps"),
            ([X, Y], many % 10 ** 12, "limit of 1000000 vertices"),
            ([X, Y], repeat(1001, many % 0), "limit of 1000000 vertices"),
            ([huge], copy("x[::2]", "x[1::2]"), "limit of 4000000 runs"),
            ([X, Y], copy("x", "y", "for: {i: 0..999999999999, j: 1..0}"), "limit of \\d+ turns"),
            ([X, Y], copy("x", "y", "for: {%s}" % ", ".join(f"v{i}: 0" for i in range(17))), "at most 16 variables"),
        ]:
            with self.subTest(step):
                self.program(tensors, [step])
                self.assertRegex(self.refusal(), message)
