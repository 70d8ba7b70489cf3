"""A reference that is not independent of its kernel."""

from declarations import DeclarationTest, UnderClang, notes, tensor, value

HEADER = """
    struct s { int *y; unsigned n; };
    #define KERNEL(name) void name(const struct s *v, unsigned worker, unsigned workers)
    #define APART __attribute__((noinline))
    #define LOOP(result) for (unsigned i = 0; i < v->n; i++) v->y[i] = result
    static inline int negate(int x) { return -x; }
    KERNEL(kernel);
"""
KERNELS = """
    #include "s.h"
    KERNEL(kernel) { LOOP(negate(v->y[i])); }
    APART KERNEL(apart) { LOOP(-v->y[i]); }
    KERNEL(independent) { LOOP(negate(v->y[i])); }
    KERNEL(inlines) { kernel(v, 0, 1); }
    KERNEL(calls) { apart(v, 0, 1); }
    APART static void helper(const struct s *v) { apart(v, 0, 1); }
    static void outer(const struct s *v) { helper(v); }
    KERNEL(through_helpers) { outer(v); }
    static void work(const struct s *v) { LOOP(-v->y[i]); }
    KERNEL(first) { work(v); }
    KERNEL(second) { work(v); }
    static void map(const int *x, int *y, unsigned n) { while (n--) y[n] = -x[n]; }
    KERNEL(maps) { map(v->y, v->y, v->n); }
    KERNEL(maps_too) { map(v->y, v->y, v->n); }
    static void put(int *y, unsigned i, int value) { y[i] = value; }
    KERNEL(puts_each) { for (unsigned i = 0; i < v->n; i++) put(v->y, i, -v->y[i]); }
    KERNEL(puts_too) { for (unsigned i = v->n; i--;) put(v->y, i, ~v->y[i] + 1); }
    KERNEL(points) { __typeof__(apart) *volatile function = apart; function(v, 0, 1); }
    #ifndef __cplusplus
    KERNEL(alias) __attribute__((alias("apart")));
    KERNEL(calls_alias) { alias(v, 0, 1); }
    #endif
"""
# The kernel, its reference and the note.
PAIRS = [
    ("kernel", "kernel", "the kernel 'kernel' is its own reference"),
    ("kernel", "inlines", "the reference 'inlines' calls the kernel 'kernel'"),
    ("apart", "calls", "the reference 'calls' calls the kernel 'apart'"),
    ("apart", "through_helpers", "the reference 'through_helpers' calls the kernel"),
    ("apart", "points", "the reference 'points' calls the kernel"),
    ("inlines", "kernel", "the kernel 'inlines' calls its reference 'kernel'"),
    ("first", "second", "both hand their work to 'work'"),
    ("maps", "maps_too", "both hand their work to 'map'"),
    ("puts_each", "puts_too", None),
    ("kernel", "independent", None),
]
ALIASES = [("apart", "alias", "is its own reference"), ("apart", "calls_alias", "calls the kernel")]
FIELDS = [tensor("y", "int", "inout", shape=4, range=[-9, 9]), value("n")]


class Gcc(DeclarationTest):
    def setUp(self):
        super().setUp()
        self.write("s.h", HEADER)

    def check(self, pairs, **keys):
        cases = self.run_tests({
            f"t{i}": {"entry": entry, "reference": reference, "fields": FIELDS, **keys}
            for i, (entry, reference, _) in enumerate(pairs)})
        for i, (_, _, note) in enumerate(pairs):
            with self.subTest(pair=pairs[i], keys=keys):
                if note:
                    self.assertIn(note, notes(cases[f"t{i}"]))
                else:
                    self.assertEqual(notes(cases[f"t{i}"]), "")

    def test_in_one_file(self):
        for path, pairs in ("k.c", PAIRS + ALIASES), ("k.cpp", PAIRS):
            self.write(path, KERNELS)
            self.check(pairs, source=path)

    def test_in_several_files(self):
        for ending in ".c", ".cpp":
            kernels, wrapper, twin = (name + ending for name in ("k", "wrapper", "twin/k"))
            self.write(kernels, KERNELS)
            self.write(wrapper, '#include "s.h"\nKERNEL(wrapper) { kernel(v, 0, 1); }')
            self.write(twin, KERNELS.replace("s.h", "../s.h"))
            calls = [("kernel", "wrapper", "calls the kernel")]
            self.check(calls, source=[kernels, wrapper])
            self.check(calls, source=kernels, **{"reference-source": [wrapper, f"twin/../{kernels}"]})
            self.check([("kernel", "kernel", None)], source=kernels, **{"reference-source": twin})

    def test_a_class_that_calls_its_reference(self):
        self.write("k.cpp", KERNELS + """
            #include <poplar/Vertex.hpp>
            struct Negate : poplar::Vertex {
                poplar::InOut<poplar::Vector<int>> y; unsigned n;
                void compute() { const s state{&y[0], n}; kernel(&state, 0, 1); }
            };
        """)
        test = {"source": "k.cpp", "class": "Negate", "fields": FIELDS}
        cases = self.run_tests({name: {**test, "reference": name} for name in ("kernel", "apart")})
        self.assertIn("the kernel 'Negate' calls its reference 'kernel'", notes(cases["kernel"]))
        self.assertEqual(notes(cases["apart"]), "")

    def test_in_assembly(self):
        self.write("k.S", """
            .worker
            .globl kernel, alias, jumps, falls, independent
            independent: exitz $mzero
            jumps: bri kernel
            falls: nop
            alias:
            kernel: exitz $mzero
        """)
        self.check([("kernel", "alias", "is its own reference"), ("kernel", "jumps", "calls the kernel"),
                    ("falls", "kernel", "calls its reference"), ("kernel", "independent", None)],
                   source="k.S", fields=[value("n")])


class Clang(UnderClang, Gcc):
    pass
