"""Inline assembly on the IPU path, and calls between compiled code and assembly files."""

from ipu_path import IpuPathTest
from workspace import kinds, notes


class Statements(IpuPathTest):
    def gives(self, body, values, **more):
        self.kernel(body, n=len(values), keys=f"expect: {{y: {values}}},", **more)
        self.assertEqual(notes(self.case()), "")

    def test_operands_get_registers_by_their_types(self):
        self.gives(r"""
            unsigned sum = 5, tied, bits;
            uint2 packed;
            float2 pair = {1.5f, 2};
            float4 quad = {1, 2, 3, 4};
            half4 halves;
            asm("add %0, %0, %1" : "+r"(sum) : "i"(-2));
            asm("shl %0, %1, %[by]" : "=r"(tied) : "0"(v->x[3]), [by] "n"(4));
            asm("f32v2add %0, %0, %0" : "+r"(pair));
            asm("f32v4tof16 %0, %1" : "=r"(halves) : "r"(quad));
            asm("atom %0, %1" : "=r"(bits) : "r"((half)1));
            asm("tapack %0, %1, $mzero, %2" : "=r"(packed) : "r"(v->x + 4), "r"(v->y + 6));
            v->y[0] = sum, v->y[1] = tied, v->y[2] = pair[0] * pair[1], v->y[3] = halves[3];
            v->y[4] = bits, v->y[5] = packed[0] % (1 << 21) == (unsigned)(v->x + 4);
            asm("ld64 $a0:1, %1, 0; st64pace $a0:1, %0+=, $mzero, 0"
                : "+r"(packed) : "r"(v->x) : "$a0:1", "memory");
        """, [3, 48, 12, 4, 0x3c003c00, 1, 0, 1])

    def test_labels_macros_and_local_memory(self):
        self.gives(r"""
            unsigned local[2] = {7, 0};
            asm volatile(".macro twice r\n add \\r, \\r, \\r\n.endm");
            for (int k = 0; k < 2; k++)
                asm volatile("bri .Lover%=; exitz $mzero\n.Lover%=: bri 1f; 1:" ::);
            asm volatile("ld32 $m0, %0, 0 # a comment, with %% and a rpt\n"
                         "twice $m0\n st32 $m0, %0, 1\n.purgem twice" : : "r"(local) : "$m0", "memory");
            v->y[0] = local[1];
            v->y[1] = shifted(3, 2 * 3 / 2);
            if (v->n)
                __asm__("nop");
        """, [14, 24], before=(
            "static inline __attribute__((always_inline)) unsigned shifted(unsigned x, int by) { "
            'if (by < 0) asm("no such instruction"); '
            'asm("shl %0, %0, %1" : "+r"(x) : "i"(by)); return x; }'))

    def test_a_repeat_is_aligned_unless_the_statement_aligns_it(self):
        for opening in ["rpt %1, 0", "nop; rpt %1, 0", "nop; { rpt %1, 0; fnop }"]:
            self.gives(f"""
                v->y[0] = 0;
                asm("{opening}; {{ add %0, %0, 3; fnop }}" : "+r"(v->y[0]) : "r"(5));
            """, [15])
        self.kernel('asm(".align 8; rpt 2, 0; { nop; fnop }");')
        self.assertIn("not aligned to 8 bytes", self.refusal())

    def test_an_input_shares_an_outputs_register_only_if_it_must(self):
        body = """
            float in = 3, out;
            asm("f32add %%0, %%1, %%1" : "%s"(out) : "r"(in) : "$a0:3", "$a4:5", "$a6");
            v->y[0] = out;
        """
        self.gives(body % "=r", [6])
        self.kernel(body % "=&r")
        self.assertIn("k.c:6:1: error: this asm statement's operands and clobbers need more",
                      self.refusal())

    def test_assembly_at_file_scope_can_be_called(self):
        self.gives("v->y[0] = next(4);", [5], before=(
            r'asm(".text\nnext: add $m0, $m0, 1\n br $lr"); unsigned next(unsigned);'))

    def test_a_finding_names_both_lines(self):
        self.kernel(r"""
            asm volatile("nop\n"
                         "nop\n\t"
                         "st32 $mzero, %0, 8" : : "r"(v->y) : "memory");
        """)
        self.assertEqual(self.finding("out-of-bounds-write"),
                         "worker 0 at k.c:7 stores 4 bytes to y[8], just past the end of its 8 "
                         "elements (`st32 $mzero, $m0, $mzero, 8`, line 3 of the asm statement at "
                         "k.c:5)")

    def test_a_changed_input_is_a_clobber(self):
        self.kernel('asm volatile("ld32step $azero, $mzero, %0+=, 1" : : "r"(v->x));')
        self.assertIn('declares only as an input; declare that operand with "+r"',
                      self.finding("undeclared-clobber"))

    def test_a_register_that_is_put_back_is_no_clobber(self):
        self.gives("""
            asm volatile("mov $m1, $m7; setzi $m7, 9; add $sp, $sp, -8; st32 $m7, $sp, 0\\n"
                         "ld32 %0, $sp, 0; add $sp, $sp, 8; mov $m7, $m1" : "=r"(v->y[0]) : : "$m1");
        """, [9])
        self.kernel('asm volatile("add $sp, $sp, -8" ::);')
        self.assertIn("changes $m11, which is $sp, and does not restore it", self.finding("undeclared-clobber"))

    def test_no_register_lasts_from_one_statement_to_the_next(self):
        self.kernel("""
            asm volatile("setzi $m5, 1" : : : "$m5");
            asm volatile("brz $m5, 1f; 1:" ::);
        """)
        self.assertIn("k.c:6 branches on $m5, which nothing has written",
                      self.finding("uninitialised-read"))

    def test_bad_statements_are_refused_where_they_stand(self):
        for statement, message in [
            (r'asm("nop\n"' "\n" r'"f32addd $a0, $a0, $a0" ::: "$a0");',
             r"k.c:6:\d+: error: .*did you mean 'f32add'.*line 2 of the asm statement at k.c:5"),
            (r'asm(".macro m\n"' "\n" r'"bad\n.endm\n"' "\n" r'"m");', "called at k.c:7"),
            ('asm("" ::: "$m99");', r'k.c:5:12: error: the clobber "\$m99" is no register'),
            ('asm("" :: "m"(v->n));', "k.c:5:1: error: operand 0 .* is to be in memory"),
            ('asm("" :: "i"(v->n));', "operand 0 .* must be a constant"),
            ('longlong4 w = {0}; asm("" :: "r"(w));', "must fill 1, 2 or 4 registers"),
            ('asm("add %x0, %0, 1" :: "r"(1));', "take no such modifier"),
            ('asm("nop /* open");', "never closed"),
            ('asm("bri nowhere");', "nowhere"),
            ('asm goto("" :::: end); end:;', "asm goto"),
        ]:
            with self.subTest(statement):
                self.kernel(statement)
                self.assertRegex(self.refusal(), message)


class Calls(IpuPathTest):
    FUNCTION = """
        .text
        .globl mix
        mix: // unsigned mix(int, float, signed char, float2, const unsigned *, int, int)
            ld32 $m4, $sp, 0
            ld32 $m2, $m2, 0
            f32add $a0, $a0, $a3
            f32toi32 $a0, $a0
            atom $m5, $a0
            add $m0, $m0, $m1; add $m0, $m0, $m2; add $m0, $m0, $m3
            add $m0, $m0, $m4; add $m0, $m0, $m5
            %s
            br $lr
    """

    def call_function(self, extra=""):
        self.write("f.S", self.FUNCTION % extra)
        self.kernel("v->y[0] = mix(1000, 20, -1, (float2){0, 300}, v->x + 1, 4000, 50000);",
                    before="unsigned mix(int, float, signed char, float2, const unsigned *, int, int);",
                    n=2, keys="expect: {y: [55320, null]},", sources=["f.S"])

    def test_c_calls_assembly(self):
        self.call_function()
        self.assertEqual(notes(self.case()), "")

    def test_the_callee_must_preserve_its_registers(self):
        self.call_function("setzi $m7, 0; setzi $a6, 0")
        self.assertIn("k.c:5 calls mix, which returns without restoring $m7 and $a6",
                      self.finding("bad-return"))

    def call_back(self, before="mov $sp, $mworker_base", after=""):
        self.write("v.S", f"""
            .text
            .globl __runCodelet_V
            __runCodelet_V:
                {before}
                ld32 $m7, $mvertex_base, 0
                setzi $m4, 0
                mov $m0, $m7
                ld32 $a0, $m7, 0
                call $lr, _Z6squarePKff
                {after}
                st32 $a0, $m7, 0
                exitz $mzero
        """)
        self.vertex("""
            float square(const float *a, float b) { float t[1] = {*a}; return t[0] * b; }
            struct V : Vertex { InOut<float> y; void compute() { *y *= *y; } };
        """, "[{name: y, range: [2, 9]}]", sources=["v.S"])

    def test_assembly_calls_cxx_and_is_compared_with_compute(self):
        self.call_back()
        self.assertEqual(notes(self.case()), "")
        self.call_back(after="f32add $a0, $a0, $a0")
        self.assertEqual(kinds(self.case(status=1)), {"mismatch"})

    def test_the_caller_needs_a_stack_and_loses_its_other_registers(self):
        self.call_back(before="")
        self.assertIn("must first copy $mworker_base to $sp", self.finding("stack-overflow"))
        self.call_back(after="brz $m4, 1f; 1:")
        self.assertIn("v.S:10 branches on $m4", self.finding("uninitialised-read"))

    def test_drafts_of_calls_in_either_direction_can_be_run(self):
        def run_draft(*sources):
            self.write("k.yaml", self.tilecheck("init", "--from", *sources).stdout.encode())
            self.case()

        self.call_back()
        run_draft("v.cpp", "v.S")
        self.write("f.S", ".text\n.globl next\nnext: add $m0, $m0, 1\n br $lr\n")
        source = "%s int next(int); struct V : Vertex { InOut<int> y; void compute() { *y = next(*y); } };"
        self.vertex(source % 'extern "C"', "[]")
        run_draft("v.cpp", "f.S")
        self.vertex(source % "", "[{name: y}]", sources=["f.S"])
        self.assertIn('the assembly has that name, so declare the function extern "C"', self.refusal())

    def test_without_the_key_the_error_names_it(self):
        self.call_back()
        self.assertIn("'path: ipu'", self.refusal("--set", "path=portable"))

    def test_a_supervisor_starts_a_worker_class_by_its_symbol(self):
        self.vertex("""
            template <int Step> struct Worker : MultiVertex {
                Output<Vector<int, VectorLayout::ONE_PTR>> y;
                void compute(unsigned id) { y[id] = Step * id; }
            };
            template struct Worker<10>;
            struct V : SupervisorVertex {
                Output<Vector<int, VectorLayout::ONE_PTR>> y;
                __attribute__((target("supervisor"))) void compute() {
                    struct { int *y; } state = {&y[0]};
                    unsigned start;
                    asm volatile("setzi %0, __runCodelet_Worker___10; runall %0, %1, 0; sync %2"
                                 : "=&r"(start) : "r"(&state), "i"(TEXCH_SYNCZONE_LOCAL));
                    y[5]++;
                }
            };
        """, "[{name: y}]", "expect: {y: [0, 10, 20, 30, 40, 51]},")
        self.case()
