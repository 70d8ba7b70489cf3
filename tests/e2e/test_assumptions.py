"""What a kernel tells its compiler to assume."""

from declarations import DeclarationTest, UnderClang, tensor, value

SOURCE = """
    struct s { unsigned *y; unsigned n; };
    void kernel(const struct s *v, unsigned worker, unsigned workers)
    {
        __builtin_assume(v->n % 2 == 0);
        if (v->n > 8) __builtin_unreachable();
        v->y[0] = v->n;
    }
    #ifdef __cplusplus
    template <int A, int B> constexpr bool less = A < B;
    constexpr int twice(int n) { __builtin_assume(less<1, 2> && n > 0); return 2 * n; }
    static_assert(twice(2) == 4);
    #endif
"""


class Gcc(DeclarationTest):
    def test_a_false_assumption_fails_at_its_line(self):
        for path in "k.c", "k.cpp":
            self.write(path, SOURCE)
            cases = self.run_tests({
                f"n{n}": {"source": path, "entry": "kernel", "expect": {"y": [n]},
                          "fields": [tensor("y", "uint", "out", shape=1), value("n", number=n)]}
                for n in (4, 5, 10)}, status=1)
            self.assertEqual(cases["n4"]["status"], "pass")
            for name, line, why in ("n5", 4, "(v->n % 2 == 0) is false"), ("n10", 5, "unreachable"):
                (finding,) = cases[name]["findings"]
                self.assertEqual(finding["kind"], "crash")
                self.assertIn(f"{path}:{line}", finding["message"])
                self.assertIn(why, finding["message"])


class Clang(UnderClang, Gcc):
    pass
