"""Tests of a user's kernel over x (in), y (out) and n."""

import textwrap

from workspace import WorkspaceTest

FIELDS = """[{name: x, role: in, type: float, shape: $n, fill: iota%s},
             {name: y, role: out, type: float, shape: $n}, {name: n, type: uint, value: $n}]"""
COPY = "for (unsigned i = worker; i < v->n; i += workers) v->y[i] = v->x[i];"


class KernelTest(WorkspaceTest):
    def kernel(self, body=COPY, keys="", n=(8,), before="", x_keys="", name="t"):
        """Writes spec/k.c, whose body starts on line 5, and spec/k.yaml, with ids k/NAME/n=N."""
        self.write("spec/k.c", (
            f"{before}\nstruct s {{ const float *x; float *y; unsigned n; }};\n"
            "void kernel(const struct s *v, unsigned worker, unsigned workers)\n{\n"
            f"{textwrap.dedent(body).strip()}\n}}\n"
            "void reference(const struct s *v, unsigned worker, unsigned workers)\n"
            "{ for (unsigned i = v->n; i-- > 0;) v->y[i] = v->x[i]; }\n").encode())
        self.write("spec/k.yaml", f"""
            tests:
              - {{name: {name}, codelet: custom, source: k.c, entry: kernel, {keys}
                 matrix: {{n: {list(n)}}}, fields: {FIELDS % x_keys}}}
        """)

    def case(self, *args, status=1, env=None):
        (case,) = self.results("run", "--no-golden", *args, status=status, env=env).values()
        return case

    def refusal(self, env=None):
        return self.tilecheck("run", "--no-golden", status=2, env=env).stderr
