"""Every way in which a spec can make a check say nothing gives a failure or a note."""

import json

from workspace import WorkspaceTest, kinds

SOURCE = """
#define KERNEL(name, body) \\
    void name(const struct s *v, unsigned worker, unsigned workers) \\
    { for (unsigned i = 0; i < v->n; i++) body; }
struct s { const TYPE *x; TYPE *y, *z; unsigned n; };
KERNEL(copy, v->y[i] = v->x[i])
KERNEL(copy_again, v->y[v->n - 1 - i] = v->x[v->n - 1 - i])
KERNEL(both, v->y[i] = v->z[i] = v->x[i])
KERNEL(add, v->y[i] += v->x[i])
KERNEL(add_again, v->y[i] = v->x[i] + v->y[i])
KERNEL(wrong, v->y[i] = v->x[i] + 1)
KERNEL(ahead, v->y[i] = v->x[v->n + i])
KERNEL(behind, v->y[i] = v->y[v->n] = v->x[i])
KERNEL(idle, )
KERNEL(crashes, __builtin_trap())
"""
NANS = ["nan"] * 8


class GapTest(WorkspaceTest):
    def spec(self, entry="copy", reference="copy_again", type="float", n=8, x=None, y=None, z=None, **keys):
        fields = [{"name": "x", "role": "in", "type": type, "shape": 8, **(x or {})},
                  {"name": "y", "role": "out", "type": type, "shape": 8, **(y or {})},
                  {"name": "z", "role": "scratch", "type": type, "shape": 8, **(z or {})},
                  {"name": "n", "type": "uint", "value": n}]
        self.write("spec/k.c", SOURCE)
        self.write("spec/k.yaml", json.dumps({"tests": [{
            "name": "t", "codelet": "custom", "source": "k.c", "entry": entry, "defines": {"TYPE": type},
            **({"reference": reference} if reference else {}), "fields": fields, **keys}]}))

    def case(self, *args, status=0):
        (case,) = self.results(*(args or ("run", "--no-golden")), status=status).values()
        return case

    def notes(self, *args, status=0):
        return [note["message"] for note in self.case(*args, status=status).get("notes", [])]

    def notes_with_golden_line(self):
        self.tilecheck("regen")
        return self.notes("run")

    def assert_noted(self, words, *args):
        self.assertIn(words, self.notes(*args)[-1])


class ToleranceTest(GapTest):
    def test_one_that_accepts_a_wrong_result_is_noted(self):
        for type, values, tolerance, impostor in [
                ("float", [-4, 4], {"ulp": 2**32 - 1}, "any finite result"),
                ("float", [-4, 4], {"abs": 1e39}, "any finite result"),
                ("short", [-4, 4], {"abs": 70000}, "any finite result"),
                ("float", [1, 1000], {"rel": 1}, "all zeros"),
                ("float", [-1e-7, 1e-7], {"abs": 1e-6}, "all zeros"),
                ("short", [0, 9], {"ulp": 9}, "all zeros"),
                ("float", [1, 1000], {"ulp": 1 << 23}, "a factor of two"),
                ("float", [1, 1000], {"rel": 0.5}, "half the right size"),
                ("short", [-999, 999], {"rel": 0.6}, "half the right size")]:
            with self.subTest(type=type, tolerance=tolerance):
                self.spec(type=type, x={"range": values}, tolerance=tolerance)
                self.assert_noted(impostor)

    def test_it_may_be_a_fields_and_apply_to_expect(self):
        self.spec(reference=None, y={"tolerance": {"abs": 10}}, inputs={"x": [1, 2, 3, 4, 5, 6, 7, "inf"]},
                  expect={"y": [8, 7, 6, 5, 4, 3, 2, "inf"]})
        self.assert_noted("the 'tolerance' of 'y' is so wide that a result of all zeros would pass")

    def test_one_that_swallows_an_update_is_noted(self):
        for entry in "add", "idle":
            self.spec(entry, "add_again", x={"range": [1, 2]}, y={"role": "inout", "range": [1000, 2000]},
                      tolerance={"rel": 0.01})
            self.assert_noted("the unchanged input would pass")

    def test_a_narrow_one_is_silent(self):
        for tolerance in {"ulp": 4}, {"rel": 0.1}, {"abs": 1e-3}:
            self.spec(tolerance=tolerance, inputs={"x": [0, 1e-9, "nan", "inf", -1, 2, 3e38, 0]})
            self.assertEqual(self.notes(), [])

    def test_zeros_that_are_right_are_silent(self):
        self.spec(tolerance={"ulp": 1}, inputs={"x": [0] * 8})
        self.assertEqual(self.notes(), [])


class NothingComputedTest(GapTest):
    def test_kernel_and_reference_that_write_nothing_are_noted(self):
        self.spec(n=0)
        self.assert_noted("neither it nor the reference wrote anything new")
        self.assert_noted("poison or the input that it started with; a golden line", "regen")
        self.assertIn("the kernel was not tested", self.tilecheck("run").stdout)

    def test_so_is_an_update_that_changes_nothing(self):
        self.spec("add", "add_again", y={"role": "inout", "range": [1, 2]}, inputs={"x": [0] * 8})
        self.assert_noted("the kernel was not tested")

    def test_so_is_an_expect_of_nulls(self):
        self.spec("idle", None, expect={"y": [None] * 8})
        self.assert_noted("the kernel was not tested: it wrote nothing new")

    def test_so_is_an_allowed_lack_of_output(self):
        self.spec("idle", allow={"output-unwritten": "later"})
        self.assertIn("the kernel was not tested", self.notes("regen")[-1])

    def test_one_output_that_neither_writes_is_noted_unless_expect_asks_for_that(self):
        self.spec(z={"role": "out"})
        self.assert_noted("the values of 'z' were not tested: it holds only the poison")
        self.spec(z={"role": "out"}, expect={"z": [None] * 8})
        self.assertEqual(self.notes(), [])

    def test_a_reference_that_writes_nothing_fails_a_kernel_that_does(self):
        for role in "out", "inout":
            self.spec(reference="idle", y={"role": role})
            self.assertEqual(kinds(self.case(status=1)), {"mismatch"})

    def test_a_case_without_outputs_is_noted(self):
        self.spec(y={"role": "scratch"})
        self.assert_noted("no tensor whose role is out or inout")
        self.assert_noted("no tensor whose role is out or inout", "regen")

    def test_outputs_of_size_0_are_noted(self):
        self.spec(n=0, y={"shape": 0})
        self.assert_noted("every output has size 0", "regen")

    def test_an_axis_may_go_down_to_0(self):
        for shape in "$n", 8:
            self.spec(n="$n", y={"shape": shape}, matrix={"n": [0, 8]})
            cases = self.results("run", "--no-golden").values()
            self.assertEqual([case.get("notes", []) for case in cases], [[], []])

    def test_a_failing_case_gets_no_such_note(self):
        self.spec("idle")
        self.assertEqual(self.notes(status=1), [])


class DataTest(GapTest):
    def test_a_golden_line_of_nans_is_noted(self):
        self.spec(reference=None, inputs={"x": NANS})
        for command in "regen", "run":
            self.assert_noted("is a NaN or an infinity, which a wrong kernel could give too; a golden line", command)

    def test_so_are_expected_nans_and_infinities(self):
        for values in NANS, ["inf"] * 8:
            self.spec(reference=None, inputs={"x": values}, expect={"y": values})
            self.assert_noted("the arithmetic behind 'y' was not tested")

    def test_one_number_among_them_is_enough(self):
        self.spec(inputs={"x": NANS[1:] + [1]})
        self.assertEqual(self.notes_with_golden_line(), [])

    def test_a_built_in_codelet_is_noted_unless_expect_spells_the_nans_out(self):
        cast = {"name": "t", "codelet": "cast", "vertex": "Cast1D", "from": "float", "to": "half",
                "inputs": {"src": NANS}}
        self.write("spec/k.yaml", json.dumps({"tests": [cast]}))
        self.assert_noted("the arithmetic behind 'dst' was not tested", "regen")
        self.write("spec/k.yaml", json.dumps({"tests": [{**cast, "expect": {"dst": NANS}}]}))
        self.assertEqual(self.notes_with_golden_line(), [])

    def test_a_part_of_an_exhaustive_cast_may_hold_only_nans(self):
        notes = self.notes("try", "cast", "--vertex", "Cast1D", "--from", "float", "--to", "half",
                           "--fill", "exhaustive", "--parts", 4096, "--part", 4096)
        self.assertEqual([note for note in notes if "not tested" in note], [])

    def test_a_golden_line_of_stored_poison_is_noted(self):
        self.spec(reference=None, inputs={"x": {"bits": [0xcdcdcdcd] * 8}})
        self.assert_noted("poison", "regen")

    def test_a_range_of_one_value_is_noted(self):
        self.spec(type="short", x={"range": [0, 0.9]})
        self.assert_noted("the order of the elements of 'x' was not tested")

    def test_an_output_that_expect_leaves_out_is_noted_without_a_golden_line(self):
        values = list(range(8))
        self.spec("both", None, z={"role": "out"}, inputs={"x": values}, expect={"y": values})
        self.assert_noted("nothing checked the values of 'z'")
        self.assertEqual(self.notes_with_golden_line(), [])

    def test_overread_excuses_no_store(self):
        self.spec("behind", y={"overread": 64})
        self.assertEqual(kinds(self.case(status=1)), {"out-of-bounds-write", "guard-overwritten"})

    def test_a_result_that_overread_supplied_is_noted(self):
        self.spec("ahead", None, x={"overread": 64})
        self.assert_noted("every value in it is a NaN", "regen")


class ExcuseTest(GapTest):
    def test_an_allowance_that_nothing_needs_is_noted(self):
        self.spec(allow={"worker-race": "once", "golden-missing": "depends on the run"})
        self.assert_noted("'allow' of 'worker-race' was not used")

    def test_allowed_mismatches_leave_the_values_to_the_golden_line(self):
        self.spec("wrong", x={"range": [0, 9]}, allow={"mismatch": "known"})
        self.assertIn("nothing checked the values: 'allow' excuses every mismatch", self.notes()[-1])
        (note,) = self.notes_with_golden_line()
        self.assertIn("(allowed: known)", note)

    def test_an_allowed_golden_mismatch_leaves_them_unchecked(self):
        keys = {"reference": None, "x": {"range": [0, 9]}, "allow": {"golden-mismatch": "varies"}}
        self.spec(**keys)
        self.assertEqual(self.notes_with_golden_line(), [])
        self.spec("wrong", **keys)
        self.assertIn("nothing checked the values", self.notes("run")[-1])

    def test_a_crashed_reference_fails_the_case_and_is_not_called_missing(self):
        self.spec(reference="crashes")
        case = self.case(status=1)
        self.assertEqual((kinds(case), case.get("notes", [])), ({"crash"}, []))

    def test_if_its_crash_is_allowed_the_values_are_unchecked(self):
        self.spec(reference="crashes", allow={"crash": "known"})
        self.assertIn("nothing checked the values: the reference failed", self.notes()[-1])

    def test_its_crash_is_not_the_one_that_a_negative_test_expects(self):
        self.spec(reference="crashes", expect={"finding": "crash"})
        self.assertIn("not the kernel, is at fault", self.case(status=1)["findings"][0]["message"])
        self.spec("crashes", expect={"finding": "crash"})
        self.assertEqual(self.case()["status"], "pass")


class MovedGuardsTest(GapTest):
    def test_longer_guards_make_the_line_stale_and_regen_renews_it(self):
        self.spec(x={"overread": 8})
        self.tilecheck("regen")
        self.spec(x={"overread": 96})
        (finding,) = self.case("run", status=1)["findings"]
        self.assertEqual(finding["kind"], "golden-stale")
        self.assertIn("every guard is intact", finding["message"])
        self.assertIn("1 changed (guards)", self.tilecheck("regen").stdout)
        self.tilecheck("run")

    def test_a_damaged_guard_or_other_results_are_a_mismatch(self):
        keys = {"reference": None, "allow": {"out-of-bounds-write": "known", "guard-overwritten": "known"}}
        self.spec(x={"range": [0, 9]}, **keys)
        self.tilecheck("regen")
        for entry, overread in ("behind", 0), ("wrong", 96):
            self.spec(entry, x={"range": [0, 9], "overread": overread}, **keys)
            self.assertEqual(kinds(self.case("run", status=1)), {"golden-mismatch"})
