"""Slips in assembly whose harm shows at another line, or on a card alone."""

from assembled import ADD, AssemblyTest
from workspace import notes

SUPERVISOR = ADD + ".supervisor\n.globl start\nstart:\n    setzi $m1, add_step\n"
KEYS = "source: [k.S, ref.c], reference: in_c, entry: "


class SlipsTest(AssemblyTest):
    def run_code(self, code, entry, *args, status=1):
        self.write("spec/k.S", code)
        self.spec(KEYS + entry)
        return self.case(*args, status=status)

    def test_right_code_gets_no_note(self):
        code = SUPERVISOR + "ldconst $m2, 0x4c000\nsub $m0, $m0, $m2\nrun $m1, $m0, 0\nsync 1\nbr $lr\n"
        self.assertEqual(notes(self.run_code(code, "start", status=0)), "")

    def test_a_write_to_a_base_register_is_named(self):
        case = self.run_code(ADD.replace("$m3", "$m12"), "add_step")
        self.assertIn("spec/k.S:11 writes to $m12, which is $mworker_base", notes(case))

    def test_a_supervisor_has_no_vertex_base(self):
        case = self.run_code(SUPERVISOR + "runall $m1, $mvertex_base, 0\nsync 1\nbr $lr\n", "start")
        self.assertIn("the supervisor at spec/k.S:19 reads $mvertex_base", notes(case))

    def test_run_takes_a_relative_address(self):
        case = self.run_code(SUPERVISOR + "run $m1, $m0, 0\nsync 1\nbr $lr\n", "start")
        self.assertIn("subtract TMEM_REGION0_BASE_ADDR", notes(case))

    def test_a_lone_worker_that_asks_for_its_number(self):
        case = self.run_code(ADD.replace("bri 2f", "get $m4, $WSR; bri 2f"), "add_step", status=0)
        self.assertIn("other workers were not tested", notes(case))

    def test_an_endless_supervisor_is_blamed_rather_than_its_workers(self):
        code = SUPERVISOR + "setzi $m1, 2f\n1: runall $m1, $m0, 0; sync 1; bri 1b\n"
        code += ".worker\n2: setzi $m0, 2000\n3: brnzdec $m0, 3b\nexitz $mzero\n"
        (finding,) = self.run_code(code, "start", "--timeout", "0.3")["findings"]
        self.assertRegex(finding["message"], r"^the supervisor at spec/k.S:20 is still running")

    def test_an_endless_worker_is_blamed_rather_than_its_supervisor(self):
        code = SUPERVISOR + "setzi $m1, 2f\nrunall $m1, $m0, 0\nsync 1\nbr $lr\n.worker\n2: bri 2b\n"
        (finding,) = self.run_code(code, "start", "--timeout", "0.3")["findings"]
        self.assertRegex(finding["message"], r"^worker \d at spec/k.S:24 is still running")

    def test_assembly_cannot_be_its_own_reference(self):
        self.spec("source: k.S, entry: add_step, reference: add_step")
        self.assertIn("would be compared with itself", self.refusal())

    def test_a_race_gives_the_values_that_a_card_would(self):
        # All six load the count in one round, before any of them stores it.
        self.write("spec/k.S", ".globl count\ncount: ld32 $m0, $mvertex_base, $mzero, 0\n"
                   "ld32 $m1, $m0, $mzero, 0\nadd $m1, $m1, 1\nst32 $m1, $m0, $mzero, 0\nexitz $mzero\n")
        self.spec("source: k.S, entry: count, workers: all, inputs: {n: [0]}, expect: {n: [6]}",
                  "[{name: n, role: inout, type: uint, shape: 1}]")
        findings = self.case(status=1)["findings"]
        self.assertEqual((findings[0]["kind"], findings[-1]["kind"]), ("worker-race", "mismatch"))
        self.assertRegex(findings[-1]["actual"], r"^1\b")

    def test_an_error_that_many_tests_share_is_printed_once(self):
        self.write("spec/k.S", ADD.replace("add $m3", "addd $m3"))
        self.write("spec/k.yaml", "defaults: {codelet: custom, source: k.S, entry: add_step, fields: []}\n"
                   "tests: [{name: a}, {name: b}, {name: c}]\n")
        self.assertEqual(self.refusal().count("'addd'"), 1)
