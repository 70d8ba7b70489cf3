"""A run that is stopped in the middle of an assembly kernel does not blame the kernel."""

from assembled import AssemblyTest
from workspace import last_line


class StopTest(AssemblyTest):
    def test_the_case_is_left_for_a_resumed_run(self):
        self.write("spec/k.S", ".globl spin\nspin: bri spin\n")
        self.spec("source: k.S, entry: spin")
        done = self.tilecheck("run", "--no-golden", "--stop-after", "1s", status=3)
        self.assertEqual(last_line(done), "0 passed, 0 failed")
