"""What the tests of `shrink` and `explore` share: a faulty kernel, and reading the specs printed."""

import json
import re

from workspace import WorkspaceTest, kinds

SOURCE = """\
#include <string.h>
struct s {{ const {type} *x; {type} *y; unsigned n; }};
void reference(const struct s *v, unsigned worker, unsigned workers)
{{ for (unsigned i = v->n; i-- > 0;) v->y[i] = v->x[i]; }}
void kernel(const struct s *v, unsigned worker, unsigned workers)
{{
    const {type} *x = v->x; {type} *y = v->y; const unsigned n = v->n;
    for (unsigned i = 0; i < n; i++) y[i] = x[i];
{fault}
}}
"""
FAULT_LINE = 9


class SearchTest(WorkspaceTest):
    def faulty(self, fault, n="[1, 64, 1000]", type="float", x_keys="", keys="", size="$n"):
        """Writes a copy that goes on to do `fault`. Its ids are k/t/n=N, or k/t if `n` is empty."""
        c_type = {"uint": "unsigned", "ushort": "unsigned short"}.get(type, type)
        self.write("spec/k.c", SOURCE.format(type=c_type, fault=fault).encode())
        self.write("spec/k.yaml", f"""
            defaults: {{codelet: custom, source: k.c, entry: kernel, reference: reference}}
            tests:
              - {{name: t, {keys} {n and f"matrix: {{n: {n}}},"}
                 fields: [{{name: x, role: in, type: {type}, shape: {size}, {x_keys}}},
                          {{name: y, role: out, type: {type}, shape: {size}}},
                          {{name: n, type: uint, value: {size}}}]}}
        """)

    def replay(self, spec, kind):
        """Runs a printed spec from another folder. Its one case must fail with that kind."""
        self.write("elsewhere/printed.yaml", spec.encode())
        (case,) = self.results("run", "elsewhere/printed.yaml", status=1).values()
        self.assertIn(kind, kinds(case))
        return case


def axis(spec, name="n"):
    return json.loads(re.search(rf"matrix: {{.*\b{name}: (\[[\d, \[\]]*\])", spec)[1])[0]


def values(spec, name="x"):
    """The texts of an input's values, or of its bits."""
    return re.findall(r"[^\s,]+", re.search(rf"inputs: .*?\b{name}: [^[]*\[([^]]*)\]", spec, re.S)[1])
