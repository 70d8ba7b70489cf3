"""A hazard that --strict turns into a failure stays one wherever the run goes on."""

import re
import shlex

from exchanges import RETURN, SYNC, ExchangeTest, delay, send
from workspace import last_line


class StrictRunsTest(ExchangeTest):
    def setUp(self):
        super().setUp()
        self.write_spec([{
            "buffers": [{"name": "unheard", "tile": 1, "address": 0x60000, "words": [7]}],
            "rows": [{"tile": 1, "outgoing-base": 0x60000, "words": [SYNC, delay(9), send(0), RETURN]}],
            "tiles": 2, "golden": False, "matrix": {"seed": "1..4"}}])

    def test_the_rerun_command_failed_in_and_the_baseline(self):
        self.tilecheck("run")
        out = self.tilecheck("run", "--strict", "--out", "a", status=1).stdout
        self.tilecheck(*shlex.split(re.search(r"rerun: +(.*)", out)[1])[1:], status=1)
        self.assertEqual(last_line(self.tilecheck("run", "--failed-in", "a", status=1)), "0 passed, 4 failed")
        self.assertIn("0 fixed; 4 of its failures passed", self.tilecheck("run", "--baseline", "a").stdout)

    def test_a_resumed_run(self):
        self.tilecheck("run", "--strict", "--out", "a", "-j1", "--max-failures", 1, status=3)
        self.assertEqual(last_line(self.tilecheck("run", "spec", "--out", "a", "--resume", status=1)),
                         "0 passed, 4 failed")
