"""A test's fields against the struct that its kernel and its reference take."""

from declarations import DeclarationTest, UnderClang, notes, tensor, value

PREAMBLE = """
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
#include <poplar/HalfFloat.hpp>
#include <poplar/QuarterFloat.hpp>
#else
#include <tilecheck/half.h>
#endif
typedef float float2 __attribute__((vector_size(8)));
typedef const volatile unsigned count;
enum mode { ADD, MULTIPLY };
struct pair { float re, im; };
struct own_row { const float *first; unsigned n; };
"""
X, Y, N, K = tensor("x"), tensor("y"), value("n"), value("k", "float")
ROWS = tensor("x", rows=[2, 1])

# Members, fields, the field at which the error is, and what it says.
WRONG = [
    ("unsigned numRows, numCols;", [value("num_cols"), value("num_rows")], "num_cols", "member 'numRows'"),
    ("float *x; float k; unsigned n;", [X, K], "k", "fields end before the member 'n'"),
    ("float *x; unsigned m, n;", [X, N], "n", "member 'm' of .* that member has no field"),
    ("float *x; unsigned n;", [X, N, K], "k", "'k' has no member"),
    ("float *x; unsigned n;", [X, value("m"), N], "m", "'m' lies in the place of the member 'n'"),
    ("float *x, *y;", [Y, X], "y", "'y' lies in the place of the member 'x'"),
    ("unsigned rows, cols;", [value("cols"), value("rows")], "cols", "the member 'rows'"),
    ("float k;", [value("k")], "k", "value of type uint, but the member 'k' has type float"),
    ("count n;", [value("n", "float")], "n", "member 'n' has type count"),
    ("unsigned n;", [value("n", "ushort")], "n", "ushort, but the member 'n'"),
    ("uint64_t n;", [N], "n", "member 'n' has type uint64_t"),
    ("size_t n; unsigned m;", [N, value("m")], "m", "byte 4 .* byte 8 .* 64 bits on this host"),
    ("long n;", [value("n", "int", -1)], "n", "64 bits on this host"),
    ("bool on;", [value("on", "uchar", 2)], "on", "member 'on'"),
    ("half k;", [K], "k", "member 'k' has type half"),
    ("const float *x;", [tensor("x", "uint")], "x", r"tensor of uint, .* has type float \*"),
    ("const float *x;", [tensor("x", "half")], "x", r"declare the member as half \* or void \*"),
    ("const int *x;", [X], "x", r"has type int \*"),
    ("const half *x;", [X], "x", r"has type half \*"),
    ("const half *x;", [tensor("x", "quarter")], "x", r"has type half \*"),
    ("const short *x;", [tensor("x", "int")], "x", "tensor of int"),
    ("const float2 *x;", [tensor("x", "int")], "x", r"has type float2 \*"),
    ("float **x;", [X], "x", r"has type float \* \*"),
    ("float *x;", [value("x", "ulonglong")], "x", "value of type ulonglong"),
    ("float *x;", [ROWS], "x", "is rows of float.* as tc_rows"),
    ("tc_rows x;", [X], "x", "member 'x' has type tc_rows"),
    ("tc_rows a;", [N, X], "n", "member 'a' has type tc_rows"),
    ("unsigned n; struct own_row *r;", [tensor("x", "half", rows=[1])], "x", "rows of half"),
    ("unsigned t[2];", [value("a", "uint", [1, 2])], "a", r"list of values .* 't\[0\]'"),
    ("unsigned t[3];", [value("a"), value("b")], "b", r"before the member 't\[2\]'"),
    ("struct pair c;", [K, N], "n", "member 'c.im' has type float"),
    ("char c; unsigned n __attribute__((packed));", [value("c", "char"), N], "n", "be packed"),
    ("unsigned m; unsigned n __attribute__((aligned(8)));", [value("m"), N], "n", "at byte 8"),
    ("unsigned a : 4, b : 4;", [value("a"), value("b")], "b", "'b' has no member"),
]

# Members and fields.
RIGHT = [
    ("unsigned t[2], n;", [value("t", "uint", [1, 2]), N]),
    ("const float *__restrict x; volatile float *const y; count n;", [X, Y, N]),
    ("const float *source; unsigned length;", [X, N]),
    ("enum mode m; bool on; int n;", [value("m", "int", 1), value("on", "bool", True), N]),
    ("const void *x; char *y; const uint8_t *z; uintptr_t w;", [X, Y, tensor("z"), tensor("w")]),
    ("half *x; uint16_t *y; quarter *q; int8_t *r; half k; short l;",
     [tensor("x", "half"), tensor("y", "half"), tensor("q", "quarter"), tensor("r", "quarter"),
      value("k", "half"), value("l", "half")]),
    ("uint32_t *x; uint64_t *y; float2 *z;", [tensor("x", "half"), Y, tensor("z", "half")]),
    ("float2 *x; struct pair *y; float (*z)[2];", [X, Y, tensor("z")]),
    ("unsigned t[2][2]; struct pair c[1];",
     [*map(value, "abde"), value("re", "float"), value("im", "float")]),
    ("struct { float *data; unsigned n; } a; float *x; unsigned n;",
     [tensor("a"), value("a_n"), X, N]),
    ("tc_conversion how; float k;", [value("how"), K]),
    ("tc_rows x; unsigned n; struct own_row *r;", [ROWS, tensor("y", rows=[1])]),
    ("size_t n; float *x; size_t m; long l;", [N, X, value("m", "ulonglong"), value("l", "int")]),
    ("const unsigned *t; float *none;", [value("t", "uint", [1, 2]), value("none", "ulonglong", 0)]),
    ("union { float f; unsigned u; }; unsigned a : 4, b : 4;", [value("u"), value("flags")]),
    ("unsigned n; float w[];", [N, value("w0", "float"), value("w1", "float")]),
]

# Members, fields and a note.
DOUBTFUL = [
    ("const uint32_t *x;", [X], r"has type uint32_t \* .* its bits are read as that type"),
    ("const int *x;", [tensor("x", "uint")], "its bits are read"),
    ("const size_t *x;", [tensor("x", "uint")], "its bits are read"),
    ("unsigned n;", [value("n", "int", -1)], "its bits are read"),
    ("double d;", [value("d", "ulonglong")], "its bits are read"),
    ("bool on; char _pad[3]; unsigned n;", [value("on", "bool", True), N], "'_pad' .* for padding"),
]

SCALE = """
    struct scale { float *y; float k; unsigned n; };
    struct swapped { float *y; unsigned n; float k; };
    struct shorter { float *y; };
    void scale(const struct scale *v, unsigned worker, unsigned workers) { v->y[0] = 2; }
    void swapped(const struct swapped *v, unsigned worker, unsigned workers) { v->y[0] = 2; }
    void shorter(const struct shorter *v, unsigned worker, unsigned workers) { v->y[0] = 2; }
    void untyped(const void *v, unsigned worker, unsigned workers) { **(float **)v = 2; }
    void by_value(struct scale v, unsigned worker, unsigned workers) { v.y[0] = 2; }
    void spread(float *y, float k, unsigned n) { y[0] = k; }
    void backwards(const struct scale *v, unsigned workers, unsigned worker) { v->y[0] = 2; }
    void longer(const struct scale *v, unsigned a, unsigned b, unsigned n) { v->y[0] = n; }
"""
SCALE_FIELDS = [tensor("y", role="inout"), K, N]


class Gcc(DeclarationTest):
    def each_row(self, rows):
        """Yields the rows' tests, first in C and then in C++."""
        source = PREAMBLE + "".join(
            f"struct s{i} {{ {row[0]} }};\n"
            f"void k{i}(const struct s{i} *v, unsigned worker, unsigned workers)\n"
            "{ if (worker > sizeof *v) tc_kernel_fail(\"\"); }\n" for i, row in enumerate(rows))
        for path in "k.c", "k.cpp":
            self.write(path, source)
            for i, row in enumerate(rows):
                yield {"source": path, "entry": f"k{i}", "fields": row[1]}, row

    def test_fields_that_differ_from_the_struct_are_refused_where_they_stand(self):
        for test, (members, _, field, message) in self.each_row(WRONG):
            # C++ is compiled for each function, so it takes only the rows in which it differs.
            if test["source"] == "k.c" or members.startswith(("half", "const half", "float *x, *y")):
                with self.subTest(members=members, source=test["source"]):
                    messages, place = self.refusal(test)
                    self.assertRegex(messages, message)
                    self.assertIn(f"struct s{test['entry'][1:]}, which the kernel", messages)
                    self.assertTrue(place.startswith(f'"{field}"'), place)

    def test_right_structs_pass_in_silence(self):
        cases = self.run_tests({f"t{i}": test for i, (test, _) in enumerate(self.each_row(RIGHT))})
        self.assertEqual([notes(case) for case in cases.values()], [""] * 2 * len(RIGHT))

    def test_a_member_that_reads_bits_as_another_type_gets_a_note(self):
        tests = list(self.each_row(DOUBTFUL))[:len(DOUBTFUL)]
        cases = self.run_tests({f"t{i}": test for i, (test, _) in enumerate(tests)})
        for i, (_, row) in enumerate(tests):
            self.assertRegex(notes(cases[f"t{i}"]), row[2])

    def scale(self, entry="scale", **keys):
        self.write("scale.c", SCALE)
        return {"source": "scale.c", "entry": entry, "fields": SCALE_FIELDS, **keys}

    def test_the_reference_is_checked_too(self):
        self.write("k.S", ".worker\n.globl in_assembly\nin_assembly: exitz $mzero\n")
        self.write("k.cpp", """
            #include <poplar/Vertex.hpp>
            struct Scale : poplar::Vertex {
                unsigned n; float k; poplar::InOut<poplar::Vector<float>> y;
                void compute() { y[0] = 2; }
            };
        """)
        beside_class = {"source": "k.cpp", "class": "Scale", "fields": SCALE_FIELDS,
                        "reference-source": "scale.c"}
        for test in self.scale(), self.scale("in_assembly", source=["k.S", "scale.c"]), beside_class:
            messages, place = self.refusal({**test, "reference": "swapped"})
            self.assertIn("member 'n' of struct swapped, which the reference 'swapped'", messages)
            self.assertTrue(place.startswith('"k"'), place)
        self.assertEqual(notes(self.run_tests({"t": {**beside_class, "reference": "scale"}})["t"]), "")

    def test_what_cannot_be_checked_gets_a_note(self):
        cases = self.run_tests({"untyped": self.scale("untyped"),
                                "shorter": self.scale(reference="shorter")})
        self.assertIn("not checked, because 'untyped' does not declare", notes(cases["untyped"]))
        self.assertIn("ends before the field 'k'", notes(cases["shorter"]))

    def test_a_struct_is_found_in_another_file_and_through_a_base_class(self):
        self.write("outer.c", """
            struct swapped;
            void swapped(const struct swapped *, unsigned, unsigned);
            void outer(const struct swapped *v, unsigned w, unsigned n) { swapped(v, w, n); }
        """)
        self.assertIn("member 'n'", self.refusal(self.scale("outer", source=["outer.c", "scale.c"]))[0])
        self.write("k.cpp", """
            namespace demo {
            template <class T> struct base { T *y; static int calls; };
            template <class T> struct state : base<T> { T k = 1; unsigned n; };
            template <class T> static void scale(const state<T> *v, unsigned) { v->y[0] = v->k; }
            }
        """)
        self.run_tests({"t": self.scale("demo::scale<float>", source="k.cpp")})
        self.assertIn("member 'y' has type int *",
                      self.refusal(self.scale("demo::scale<int>", source="k.cpp"))[0])

    def test_parameters_must_be_a_kernels(self):
        for entry, message in [("by_value", "'v' of type struct scale"), ("spread", "'k' of type float"),
                               ("backwards", "'workers' in the place of 'worker'"),
                               ("longer", "a fourth parameter, 'n'")]:
            messages, place = self.refusal(self.scale(entry))
            self.assertIn(message, messages)
            self.assertEqual(place, f'"{entry}"')

    def test_a_kernel_that_replaces_a_built_in_may_omit_only_the_last_fields(self):
        def cast(members):
            self.write("cast.c", f"""
                #include <tilecheck/half.h>
                struct cast {{ {members} }};
                TC_KERNEL(mine, struct cast)
                {{
                    for (unsigned i = 0; i < v->numElems; i++)
                        ((half *)v->dst)[i] = tc_float_to_half(((const float *)v->src)[i]);
                }}
            """)
            return {"codelet": "cast", "vertex": "Cast1DSingleWorker", "from": "float", "to": "half",
                    "size": 6, "source": "cast.c", "entry": "mine"}
        right = "const float *src; half *dst; unsigned numElems;"
        for members in right, right.replace("float", "uint32_t"), right + "tc_conversion how;":
            self.assertEqual(notes(self.run_tests({"t": cast(members)})["t"]), "")
        for members, message in [
                ("half *dst; const float *src; unsigned numElems;", "field 'src' lies in the place"),
                (right.replace("half", "float"), "tensor of half, but the member 'dst'"),
                (right + "unsigned grain;", "member 'grain'"),
                (right + "tc_conversion how; unsigned grain, more;", "before the member 'more'")]:
            messages, place = self.refusal(cast(members))
            self.assertIn(message, messages)
            self.assertEqual(place, '"mine"')


class Clang(UnderClang, Gcc):
    pass
