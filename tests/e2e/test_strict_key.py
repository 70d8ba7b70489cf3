"""Where a spec can say `strict`, and what it makes of the hazards of assembly."""

import json

from assembled import ADD, AssemblyTest
from exchanges import RETURN, SYNC, send
from workspace import ROOT, WorkspaceTest, kinds, notes

UNHEARD = {"name": "t", "codelet": "exchange",
           "rows": [{"tile": 0, "outgoing-base": 0x60000, "words": [SYNC, send(0), RETURN]}]}


class KeyTest(WorkspaceTest):
    def statuses(self, suite, test, *flags):
        self.write("spec/s.yaml", json.dumps({**suite, "tests": [{**UNHEARD, **test}]}))
        cases = self.results("run", "--no-golden", *flags, status=None)
        return [case["status"] for case in cases.values()]

    def test_the_test_outranks_the_defaults_and_those_the_suite(self):
        yes, no = {"strict": True}, {"strict": False}
        for suite, test, status in [({}, {}, "pass"), ({}, yes, "fail"), (yes, {}, "fail"),
                                    ({"defaults": yes}, {}, "fail"), (yes, no, "pass"),
                                    ({**yes, "defaults": no}, {}, "pass")]:
            with self.subTest(suite=suite, test=test):
                self.assertEqual(self.statuses(suite, test), [status])
        self.assertEqual(self.statuses({}, no, "--set", "strict=true"), ["fail"])
        self.assertEqual(self.statuses(yes, {"matrix": {"strict": "all"}}), ["pass", "fail"])

    def test_an_axis_whose_name_the_test_uses_stays_a_variable(self):
        for name in "strict", "opt-out":
            test = {"matrix": {name: [1, 7]}, "seed": f"${name}"}
            self.assertEqual(self.statuses({}, test), ["pass", "pass"])
            self.assertEqual(self.statuses({}, test, "--set", f"{name}=1"), ["pass"])
            self.write("spec/s.yaml", json.dumps(
                {"tests": [{"name": "t", "codelet": "exchange", "kernel": "asm", **test}]}))
            self.tilecheck("run", "--no-golden")

    def test_the_shipped_exchanges_have_no_hazard(self):
        self.tilecheck("run", ROOT / "spec" / "exchange.yaml", "--set", "strict=true")


class AssemblyHazardsTest(AssemblyTest):
    def run_code(self, code, keys, status):
        self.write("spec/k.S", code)
        self.spec("device: ipu21, source: [k.S, ref.c], reference: in_c, " + keys)
        return self.case(status=status)

    def test_slips_fail_a_strict_case(self):
        def worker(first):
            return ADD.replace("bri 2f", first + "\nbri 2f")

        def supervisor(first):
            return (ADD + "idle: exitz $mzero\n.supervisor\n.globl start\nstart:\n" + first +
                    "\nsync 1\nsetzi $m1, add_step\nldconst $m2, 0x4c000\nsub $m0, $m0, $m2\n"
                    "run $m1, $m0, 0\nsync 1\nbr $lr\n")

        for code, entry, kind, part in [
            (worker("setzi $m12, 1"), "add_step", "bad-instruction", "ignores writes"),
            (worker("setzi $a0, 0; f8v2tof16 $a1, $a0"), "add_step", "uninitialised-read", "had not set"),
            (supervisor("mov $m3, $mvertex_base"), "start", "bad-instruction", "0 in a supervisor"),
            (supervisor("setzi $m1, idle; run $m1, $m0, 0"), "start", "bad-instruction", "subtract"),
        ]:
            with self.subTest(part=part):
                self.assertIn(part, notes(self.run_code(code, f"entry: {entry}", 0)))
                case = self.run_code(code, f"entry: {entry}, strict: true", 1)
                self.assertEqual(kinds(case), {kind})
                self.assertIn(part, case["findings"][0]["message"])

    def test_other_notes_fail_nothing(self):
        code = ADD.replace("bri 2f", "get $m4, $WSR; bri 2f")
        self.assertIn("other workers", notes(self.run_code(code, "entry: add_step, strict: true", 0)))
