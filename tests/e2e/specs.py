"""A way to write small specs and .npy files, and to see what comes of them."""

import struct

from workspace import WorkspaceTest, kinds

CAST = "codelet: cast, vertex: Cast1D, from: float, to: half"


def npy(descr, shape, data, fortran=False):
    header = f"{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


class SpecTest(WorkspaceTest):
    def spec(self, *tests):
        self.write("spec/s.yaml", "tests:\n" + "".join(f"  - {{name: t{i or ''}, {test}}}\n"
                                                       for i, test in enumerate(tests)))

    def ids(self, *flags):
        return [line.split("/", 2)[-1] for line in self.tilecheck("list", *flags).stdout.splitlines()]

    def verdicts(self, status):
        return [kinds(case) or case["status"]
                for case in self.results("run", "--no-golden", status=status).values()]

    def errors(self):
        return self.tilecheck("run", "--no-golden", status=2).stderr
