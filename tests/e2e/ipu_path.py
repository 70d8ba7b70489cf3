"""A test case for kernels with `path: ipu`."""

import textwrap

from workspace import WorkspaceTest

FIELDS = """[{name: x, role: in, type: %(type)s, shape: $n, align: 8, fill: iota},
             {name: y, role: out, type: %(type)s, shape: $n, align: 8},
             {name: n, type: uint, value: $n}]"""


class IpuPathTest(WorkspaceTest):
    def kernel(self, body, before="", keys="", n=8, type="uint", ending="c", more="", sources=()):
        """Writes k.c or k.cpp, whose body starts on line 5, and k.yaml. `before` is one line."""
        element = {"uint": "unsigned"}.get(type, type)
        self.write(f"k.{ending}", (
            f"{before}\nstruct s {{ const {element} *x; {element} *y; unsigned n; }};\n"
            "void kernel(const struct s *v, unsigned worker, unsigned workers)\n{\n"
            f"{textwrap.dedent(body).strip()}\n}}\n{textwrap.dedent(more)}").encode())
        self.write("k.yaml", f"""
            tests:
              - {{name: t, codelet: custom, source: {[f"k.{ending}", *sources]}, entry: kernel,
                 path: ipu, {keys} matrix: {{n: [{n}]}}, fields: {FIELDS % {"type": type}}}}
        """)

    def vertex(self, source, fields, keys="", name="V", sources=()):
        """Writes v.cpp, with `source` from line 3 on, and k.yaml."""
        self.write("v.cpp", ("#include <poplar/Vertex.hpp>\nusing namespace poplar;\n"
                             + textwrap.dedent(source).lstrip("\n")).encode())
        self.write("k.yaml", f"""
            tests:
              - {{name: t, codelet: custom, source: {["v.cpp", *sources]}, class: "{name}",
                 path: ipu, {keys} fields: {fields}}}
        """)

    def cases(self, *args, status=0, env=None):
        return list(self.results("run", "k.yaml", "--no-golden", *args, status=status,
                                 env=env).values())

    def case(self, *args, status=0, env=None):
        (case,) = self.cases(*args, status=status, env=env)
        return case

    def finding(self, kind, *args):
        """The kernel's one finding of that kind in the one case, which fails."""
        case = self.case(*args, status=1)
        found = [it for it in case["findings"]
                 if it["kind"] == kind and not it["message"].startswith("the reference")]
        self.assertEqual(len(found), 1, case["findings"])
        return found[0]["message"]

    def refusal(self, *args, env=None):
        return self.tilecheck("run", "k.yaml", "--no-golden", *args, status=2, env=env).stderr
