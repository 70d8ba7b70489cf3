"""Two versions of a plan, and what `diff` makes of them."""

from exchanges import ExchangeTest
from workspace import last_line

NONCE = 7
SENDER_DELAY, CLOSE, FINAL_DELAY = 0x40A0003E, 0x6401C640, 0x40A00038


def data(index):
    return (0x13579BDF ^ index * 0x9E3779B9 ^ NONCE) % 2**32


class PlanDiffTest(ExchangeTest):
    """60 words from tile 736 leave from cycle 64, and pass the mux of tile 100 from 113.
    The mux closes on 181, 8 cycles after it could."""

    def setUp(self):
        super().setUp()
        self.plan = self.tilecheck("plan", 736, 100, 60).stdout
        self.write_spec([{"sender": 736, "receiver": 100, "count": 60, "iterations": 1,
                          "nonce": NONCE, "plan": "p.txt"}, {}])
        self.version("a", self.plan)

    def version(self, out, plan, status=0):
        self.write("spec/p.txt", plan.encode())
        self.tilecheck("run", "--no-golden", "--out", out, status=status)

    def edit(self, word, by, status=0):
        self.assertEqual(self.plan.count(f"{word:#010x}"), 1)
        self.version("b", self.plan.replace(f"{word:#010x}", f"{word + by:#010x}"), status)

    def diff(self, *flags, status=1):
        cases = self.results("diff", "a", "b", *flags, status=status)
        self.assertEqual(cases["s/t1"]["status"], "same")
        return cases["s/t0"]

    def test_the_same_rows_saved_another_way_are_no_difference(self):
        self.version("b", "# tidied\r\n" + self.plan.upper().replace("\n", "\r\n"))
        done = self.tilecheck("diff", "a", "b")
        self.assertIn("spec/p.txt: edited", done.stdout)
        self.assertEqual(last_line(done), "2 same, 0 changed, 0 added, 0 removed")

    def test_an_earlier_close_changes_one_event_and_nothing_else(self):
        self.edit(CLOSE, -1 << 14)
        (change,) = self.diff()["changes"]
        self.assertEqual([change[key] for key in ("kind", "step", "tile", "count")],
                         ["exchange", 1, 100, 1])
        self.assertRegex(change["message"], "cycle 181 tile 100 sets its mux to neutral -> "
                                            "in cycle 180 tile 100 sets its mux to neutral")
        self.assertEqual(self.diff("--ignore", "exchange", status=0)["status"], "same")

    def test_an_early_sender_changes_its_send_the_results_and_the_verdict(self):
        self.edit(SENDER_DELAY, -1, status=1)
        verdict, results, exchange = self.diff()["changes"]
        self.assertRegex(verdict["message"], "pass -> fail .*exchange-fault")
        self.assertEqual([results[key] for key in ("kind", "tile", "tensor", "index", "count")],
                         ["results", 100, "result", 0, 60])
        self.assertIn(f"{data(16):#010x}", results["a"])
        self.assertIn(f"{data(17):#010x}", results["b"])
        self.assertEqual([exchange[key] for key in ("kind", "tile", "count")], ["exchange", 736, 2])
        self.assertRegex(exchange["message"], "cycle 64 tile 736 sends .* -> in cycle 63 tile 736")

    def test_a_longer_final_delay_changes_only_the_cycles(self):
        self.edit(FINAL_DELAY, 100)
        (change,) = self.diff()["changes"]
        self.assertEqual(change["kind"], "cycles")
        self.assertIn("238 -> 338", change["message"])
        self.assertEqual(self.diff("--cycle-threshold", 50, status=0)["changes"], [])
