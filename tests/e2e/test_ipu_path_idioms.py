"""Habits of real device code that the card's compiler accepts, on the IPU path."""

from ipu_path import IpuPathTest
from workspace import kinds


class Idioms(IpuPathTest):
    def test_the_axpy_builtin_scales_its_second_argument(self):
        self.kernel("""
            float2 *pairs = (float2 *)v->y;
            asm volatile("uput $TAS, %0" : : "r"(100.f));
            __builtin_ipu_f32v2axpy(float2{1, 2}, float2{3, 4});
            pairs[0] = ipu::axpy(float2{5, 6}, float2{7, 8});
            pairs[1] = ipu::axpy(float2{0, 0}, float2{0, 0});
        """, before="#include <ipu_intrinsics>", keys="expect: {y: [301, 402, 705, 806]},", n=4,
                    type="float", ending="cpp")
        self.case()

    def test_a_supervisor_reads_the_cycle_counter(self):
        self.vertex("""
            class V : public SupervisorVertex {
            public:
                Output<bool> advanced;
            #ifdef __IPU__
                __attribute__((target("supervisor"))) void compute() {
                    const unsigned before = __builtin_ipu_get_scount_l();
                    *advanced = __builtin_ipu_get_scount_l() > before &&
                                !__builtin_ipu_get_scount_u();
                }
            #else
                void compute() { *advanced = true; }
            #endif
            };
        """, "[{name: advanced}]")
        self.case()

    def test_a_cast_of_quarters_may_load_a_whole_word_one_round_ahead(self):
        self.write("k.c", """
            struct s { const volatile unsigned *src; void *dst; unsigned n; };
            void kernel(const struct s *v, unsigned worker, unsigned workers) { v->src[WORD]; }
        """)
        self.write("k.yaml", """
            tests:
              - {name: t, codelet: cast, vertex: Cast1D, from: quarter, to: half, size: 1, path: ipu,
                 source: k.c, entry: kernel, defines: {WORD: $word},
                 matrix: {device: [ipu2, ipu21], word: [6, 7]}}
        """)
        self.assertEqual([case["id"] for case in self.cases(status=1)
                          if "out-of-bounds-read" not in kinds(case)], ["k/t/device=ipu2,word=6"])

    def test_maths_functions_take_halves_on_both_paths(self):
        self.vertex("""
            struct V : Vertex {
                Input<half> x;
                Output<Vector<half>> y;
                void compute() {
                    const half h = *x;
                    y[0] = std::abs(h), y[1] = sqrt(half(-h)), y[2] = std::fmax(h, half(1));
                    y[3] = std::isnan(h) ? h : half(std::pow(h, 2.0f));
                }
            };
        """, "[{name: x}, {name: y}]", "inputs: {x: [-4]}, expect: {y: [4, 2, 1, 16]},")
        self.case()
        self.case("--set", "path=portable")
