"""`init --from` prints a spec that can be run as it is."""

import re
import shutil
import subprocess

from declarations import DeclarationTest, UnderClang
from test_member_values import ASSEMBLY, CLASSES, KERNEL
from workspace import ROOT, TILECHECK, last_line

FUNCTIONS = """
    #include <tilecheck/half.h>
    #include "width.h"
    struct pair { const float *from; int step; };
    struct copy {
        const half *x; tc_rows lines; half *out; void *space; struct pair pair; double real;
        unsigned long count; short taps[WIDTH];
    };
    void helper(const struct copy *v) {}
    static void hidden(const struct copy *v, unsigned worker, unsigned workers) {}
    TC_KERNEL(copy, struct copy) { for (unsigned i = 0; i < v->count; i++) v->out[i] = v->x[i]; }
    TC_KERNEL(copy_reference, struct copy) { __builtin_memcpy(v->out, v->x, 2 * v->count); }
    TC_KERNEL(idle, struct pair) {}
"""

TEMPLATES = """
    #include <poplar/Vertex.hpp>
    using namespace poplar;
    namespace outer { namespace inner {
    enum class Op { KEEP, TAKE_AWAY };
    struct Helper { int unused; void compute(); };
    template <class T> struct Fields : MultiVertex {
        Input<Vector<T, VectorLayout::ONE_PTR, 8, true>> in;
        Vector<InOut<T>, VectorLayout::SHORT_SPAN> singles;
        Input<VectorList<T>> list;
        float *pointer;
    };
    template <class T, Op O, bool B = true> class Map : public Fields<T> {
        std::size_t n;
    public:
        void compute(unsigned) {}
    };
    template class Map<half, Op::KEEP>;
    template class Map<unsigned short,
                       Op::TAKE_AWAY>;
    template <> class Map<bool, Op::KEEP> : public Vertex { public: void compute() {} };
    template <class T> struct Idle : Vertex { T k; void compute() {} };
    }}
    namespace { struct Local : Vertex { void compute(); }; }
    void Local::compute() {}
    struct Declared : Vertex { int k; void compute(); };
"""

MAP_ASSEMBLY = """
    .worker
    .globl __runCodelet_outer__inner__Map___unsigned_short_outer__inner__Op__TAKE___AWAY_true
    .globl __runCodelet_Declared, __runCodelet_Elsewhere
    __runCodelet_outer__inner__Map___unsigned_short_outer__inner__Op__TAKE___AWAY_true:
    __runCodelet_Declared:
    __runCodelet_Elsewhere:
        exitz $mzero
"""


def values_of(key, draft):
    return [value.strip('"') for value in re.findall(rf"^    {key}: (.*)", draft, re.M)]


class Gcc(DeclarationTest):
    def draft(self, *args):
        """Also saves it as s.yaml."""
        before = set(self.dir.rglob("*"))
        printed = self.tilecheck("init", "--from", *args).stdout
        self.assertEqual(set(self.dir.rglob("*")), before)
        self.write("s.yaml", printed.encode())
        return printed

    def refused(self, *args):
        done = self.tilecheck("init", *args, status=2)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_functions(self):
        self.write("a $b: #c.c", FUNCTIONS)
        self.write("inc/width.h", "#define WIDTH (N)\n")
        flags = "a $b: #c.c", "-I", "inc", "-DN=9", "-D", "N=2", "-DTEXT=a: [$b]"
        draft = self.draft(*flags)
        self.assertEqual(values_of("entry", draft), ["copy", "idle"])
        for line in ["reference: copy_reference  # guessed", "{name: x, role: in, type: half, shape: 8}  # the",
                     "{name: out, role: out, type: half", "{name: space, role: inout", "rows: 8x8",
                     "{name: pair_from, role: in, type: float", "{name: taps, value: [1, 1]}"]:
            self.assertIn(line, draft)
        self.assertEqual(last_line(self.tilecheck("run", "s.yaml")), "2 passed, 0 failed")
        self.assertEqual(values_of("entry", self.draft(*flags, "--class", "helper")), ["helper"])
        self.assertIn("did you mean 'idle'?", self.refused("--from", *flags, "--class", "idel"))

    def test_structs_arrays_enums_and_bit_fields(self):
        self.write("k.c", KERNEL)
        self.write("k.cpp", CLASSES.replace("__IPU__", "NEVER"))
        self.assertIn("{name: tap, value: {at: 1, gain: 1, last: 1}}", self.draft("k.c"))
        self.assertEqual(self.tilecheck("list", "s.yaml").stdout, "s/kernel\n")
        self.assertIn("offsets: [1, 1], mode: ADD, low: 0", self.draft("k.cpp"))
        self.assertEqual(self.tilecheck("list", "s.yaml").stdout.split(), ["s/All", "s/Device", "s/Small"])

    def test_the_devices_class_gives_the_fields_of_assembly(self):
        self.write("k.cpp", CLASSES)
        self.write("k.S", ASSEMBLY)
        draft = self.draft("k.cpp", "--from", "k.S", "--device", "ipu21")
        self.assertEqual([values_of(key, draft) for key in ["class", "device", "path"]],
                         [["Device"], ["ipu21"], []])
        self.assertIn("{name: lanes, value: [1, 1]}", draft)
        self.tilecheck("list", "s.yaml")

    def test_classes_and_instantiations(self):
        self.write("k.cpp", TEMPLATES)
        draft = self.draft("k.cpp")
        self.assertEqual([name.replace(", true", "") for name in values_of("class", draft)], [
            "outer::inner::Map<half, outer::inner::Op::KEEP>",
            "outer::inner::Map<unsigned short, outer::inner::Op::TAKE_AWAY>",
            "outer::inner::Map<bool, outer::inner::Op::KEEP>", "Local", "Declared"])
        for line in ["type: half, shape: 8, layout: one-ptr, align: 8, interleaved: true}",
                     "rows: 8x1, layout: [short-span, one-ptr]", "layout: delta-n-elements",
                     "# 'pointer' is left out", "{name: n, type: uint, value: 8}", "#   outer::inner::Idle\n"]:
            self.assertIn(line, draft)
        self.assertEqual(last_line(self.tilecheck("run", "s.yaml")), "4 passed, 0 failed, 1 skipped")

    def test_choosing_a_class(self):
        self.write("k.cpp", TEMPLATES)
        self.assertEqual(len(values_of("class", self.draft("k.cpp", "--class", "inner::Map"))), 3)
        self.assertEqual(values_of("class", self.draft("k.cpp", "--class", "Idle<unsigned>")),
                         ["outer::inner::Idle<unsigned int>"])
        for wanted, message in [("Idle", "--class 'outer::inner::Idle<float>'"), ("Mop<int>", "did you mean 'Map'?"),
                                ("Map<int>;", "is not a C++ name"), ("Idle<flaot>", "flaot")]:
            self.assertIn(message, self.refused("--from", "k.cpp", "--class", wanted))

    def test_assembly_finds_its_class(self):
        self.write("lib/asm/k.S", MAP_ASSEMBLY)
        self.assertIn("add --from FILE.cpp", self.refused("--from", "lib/asm/k.S"))
        self.write("lib/k.cpp", TEMPLATES)
        draft = self.draft("lib/asm/k.S")
        self.assertIn("#   __runCodelet_Elsewhere\n", draft)
        self.assertEqual(last_line(self.tilecheck("run", "s.yaml")), "1 passed, 0 failed, 1 skipped")
        self.assertIn("does not start at a label", self.refused("--from", "lib/asm/k.S", "--class", "Local"))

    def test_code_for_the_device_takes_its_path(self):
        body = "struct V : poplar::Vertex { poplar::Output<unsigned> out; void compute() { %s } };\n"
        sources = {
            "mentions.cpp": "#ifdef __IPU__\n#define N 1\n#else\n#define N (2 - 1)\n#endif\n" + body % "*out = N;",
            "needs.cpp": body % 'unsigned n; asm("setzi %0, 1" : "=r"(n)); *out = n;',
            "version.cpp": "constexpr int N = __IPU_ARCH_VERSION__;\n" + body % "*out = N;",
            "mentions.c": "#ifdef __IPU__\n#endif\nstruct s { int *out; int pair[2]; };\n"
                          "void k(const struct s *v, unsigned worker, unsigned workers)\n"
                          "{ for (int i = 0; i < 8; i++) v->out[i] = v->pair[1]; }\n"}
        for name, text in sources.items():
            with self.subTest(name):
                self.write(name, ("" if name.endswith(".c") else "#include <poplar/Vertex.hpp>\n") + text)
                self.assertEqual(values_of("path", self.draft(name)), ["ipu"])
                self.assertEqual("skipped" in self.tilecheck("run", "s.yaml").stdout, name == "version.cpp")

    def test_a_reference_in_c_gives_the_fields_of_assembly(self):
        for name in "gain.S", "gain_reference.c", "axpy.c":
            shutil.copy(ROOT / "spec/examples" / name, self.dir)
        self.assertIn("entry: gain\n    reference: gain_reference", self.draft("gain.S", "gain_reference.c"))
        self.tilecheck("list", "s.yaml")
        self.assertIn("either NAME or NAME_reference", self.refused("--from", "gain.S", "axpy.c"))

    def test_many_instantiations_stop_at_the_limit(self):
        self.write("k.cpp", "#include <poplar/Vertex.hpp>\n"
                   "template <int N> struct V : poplar::Vertex { void compute() {} };\n" +
                   "".join(f"template struct V<{i}>;\n" for i in range(502)))
        done = self.tilecheck("init", "--from", "k.cpp")
        self.assertEqual(len(values_of("class", done.stdout)), 500)
        self.assertTrue(done.stdout.endswith("#   V<500>\n#   V<501>\n"))
        self.assertIn("beyond the limit of 500", done.stderr)

    def test_paths_fit_the_file_that_gets_the_output(self):
        self.write("src/k.c", KERNEL)
        for spec, source in [("src/s.yaml", "k.c"), ("spec/deep/s.yaml", "../../src/k.c")]:
            path = self.write(spec, "")
            with path.open("w") as out:
                subprocess.run([TILECHECK, "init", "--from", "src/k.c"], cwd=self.dir, env=self.env,
                               stdout=out, check=True)
            self.assertEqual(values_of("source", path.read_text()), [source])

    def test_refusals(self):
        self.write("empty.c", "int x;\n")
        self.write("empty.cpp", "int x;\n")
        self.write("broken.cpp", "#include <poplar/Vertex.hpp>\nstruct V : poplar::Vertex { void compute() { typo; } };\n")
        self.write("plain.S", "plain: exitz $mzero\n")
        for args, message in [
            (["--from", "none.c"], "none.c"), (["--from", "empty.c"], "there is no kernel here"),
            (["--from", "empty.cpp"], "there is no vertex here"), (["--from", "broken.cpp"], "typo"),
            (["--from", "plain.S"], "add --from FILE.c"), (["--class", "V"], "--class needs --from"),
            (["--from", "empty.c", "--assembly"], "remove one of them"), (["a", "b"], "unexpected argument 'b'"),
            (["--from", "empty.c", "-DF(x)=x"], "cannot go into a spec"),
            (["--from", "empty.c", "-D__IPU__"], "remove -D__IPU__"),
            (["--from", "empty.c", "--device", "ipu3"], "unknown device"),
        ]:
            with self.subTest(args):
                self.assertIn(message, self.refused(*args))


class Clang(UnderClang, Gcc):
    test_many_instantiations_stop_at_the_limit = None  # slow, and the same under any compiler
