"""The findings that only a program can have. Each names the step, the vertex and the tile."""

from programs import SUM_TENSORS, ProgramTest, compute, copy, sum_steps, tensor, vertex
from workspace import kinds, notes

X, Y = tensor("x", "in", 8, "tile: 3"), tensor("y", "out", 8, "tile: 3")
HALVES = tensor("y", "inout", 4, "tile: 3", "ushort")


def on_halves(entry, region, n, keys=""):
    return f"{{entry: {entry}, {keys} fields: [{{name: to, role: inout, of: '{region}'}}, {{name: n, value: {n}}}]}}"


class FindingTest(ProgramTest):
    def assert_found(self, kind, message, step, vertex, tile):
        finding = self.finding(kind)
        self.assertRegex(finding["message"], message)
        self.assertEqual((finding["step"], finding.get("vertex"), finding["tile"]), (step, vertex, tile))
        for text in f"step {step} (", f"tile {tile}", vertex or "":
            self.assertIn(text, finding["message"])

    def test_two_vertices_write_one_element(self):
        for keys in "", "source: k.S,":
            entry = "negate" if keys else "twice"
            self.program([X, Y], [copy("x", "y"), compute(vertex(entry, "x", "y[3 * $i:]", 4, keys + "for: {i: 0..1},"))])
            self.assert_found("worker-race", rf"stores to y\[3\], and worker 0 of the vertex {entry} \(i=0\)",
                              1, f"{entry} (i=1)", 3)

    def test_one_reads_what_another_writes_in_either_order(self):
        pair = [vertex("twice", "x", "y[:4]", 4), vertex("twice", "y[:4]", "y[4:]", 4)]
        for vertices in pair, pair[::-1]:
            self.program([X, Y], [copy("x", "y"), compute(*vertices)])
            self.assert_found("worker-race", r"of the vertex twice \(item 0\)", 1, "twice (item 1)", 3)
        self.program([X, Y], [compute(pair[0]), compute(pair[1])])
        self.case(status=0)

    def test_two_halves_of_one_word(self):
        self.program([HALVES], [compute(on_halves("count", "y[$i]", 1, "for: {i: [2, 3]},"))])
        self.assert_found("worker-race", "in the same 32-bit word", 0, "count (i=3)", 3)
        self.program([HALVES], [compute(on_halves("count", "y[$i]", 1, "for: {i: [1, 2]},"))])
        self.case(status=0)

    def test_two_vertices_of_a_tile_share_static_data(self):
        self.write("spec/kept.c", """
            struct s { const float *from; float *to; unsigned n; };
            static volatile float kept;
            void put(const struct s *v, unsigned worker, unsigned workers) { *v->to = kept = *v->from; }
            void get(const struct s *v, unsigned worker, unsigned workers) { *v->to = kept; }""")
        self.write("spec/kept.S", """
            .data; .align 4; kept: .word 0
            .text; .worker; .globl put; .globl get
            put: ld32 $m0, $mvertex_base, 0; ld32 $m0, $m0, 0; setzi $m2, kept; st32 $m0, $m2, 0
            get: ld32 $m1, $mvertex_base, 1; setzi $m2, kept; ld32 $m0, $m2, 0; st32 $m0, $m1, 0
                 exitz $mzero""")
        for source in "kept.c", "kept.S":
            put, get, again = (vertex(entry, "x[5]", f"y[{i}]", 1, f"source: {source},")
                               for i, entry in enumerate(["put", "get", "get"]))
            tensors = [X, tensor("y", "out", 3, "tile: 3")]
            self.program(tensors, [compute(put), compute(get, again)], "{'y': [5, 5, 5]}")
            self.case(status=0)
            self.program(tensors, [compute(put, get, again)])
            self.assert_found("worker-race", r"loads .* of the vertex put \(item 0\) at spec/kept", 0, "get (item 1)", 3)
            self.program(tensors, [compute(get, put, again)])
            self.assert_found("worker-race", r"stores to .* of the vertex get \(item 0\)", 0, "put (item 1)", 3)

    def test_a_constructor_races_with_no_vertex(self):
        self.write("spec/made.cpp", """
            #include <poplar/Vertex.hpp>
            volatile float seed = 5;
            float made = seed;
            struct Get : poplar::Vertex { poplar::Output<float> to; void compute() { *to = made; } };""")
        for path in "portable", "ipu":
            self.program([Y], [compute(f"{{source: made.cpp, class: Get, path: {path}, for: {{i: 0..7}}, "
                                       "fields: [{name: to, of: 'y[$i]'}]}")], "{'y': [5] * 8}")
            self.case(status=0)

    def test_no_struct_excuses_a_load_of_unwritten_floats(self):
        self.write("spec/most.cpp", """
            #include <poplar/Vertex.hpp>
            #include <cstddef>
            struct { int a; long long b; } volatile unrelated;
            template <class T> struct Most : poplar::Vertex {
                poplar::Input<poplar::Vector<T>> from;
                poplar::Output<T> to;
                void compute() { T most = 0; for (T it : from) most = it == 7 ? it : most; *to = most; }
            };""")

        def without(hole, type):
            self.program([tensor("x", "in", 8, type=type), tensor("s", "scratch", 8, type=type),
                          tensor("y", "out", 1, type=type)],
                         [copy(f"x[:{hole}]", f"s[:{hole}]"), copy(f"x[{hole + 1}:]", f"s[{hole + 1}:]"),
                          compute(f"{{source: most.cpp, class: Most<{type}>, "
                                  "fields: [{name: from, of: s}, {name: to, of: y}]}")], "{'y': 7}")

        for hole, type in (1, "float"), (2, "float"), (2, "int"):
            without(hole, type)
            self.assertEqual(self.finding("uninitialised-read")["index"], hole)
        without(1, "int")
        self.assertIn("elements of s that nothing had written", notes(self.case(status=0)))

    def test_a_vertex_leaves_its_region_inside_the_tensor(self):
        for keys, entry in ("", "twice"), ("source: k.S,", "negate"), ("path: ipu,", "twice"):
            with self.subTest(keys):
                self.program([X, Y], [copy("x", "y"), compute(vertex(entry, "x[2:5]", "y", 4, keys))])
                self.assert_found("out-of-bounds-read", r"x\[5\], just past the end of this vertex's 3", 1, entry, 3)
                self.program([X, Y], [copy("x", "y"), compute(vertex(entry, "x", "y[2:5]", 4, keys))])
                self.assert_found("out-of-bounds-write", r"y\[5\]", 1, entry, 3)
                self.assertEqual(kinds(self.case()), {"out-of-bounds-write"})

    def test_a_merge_must_put_its_neighbour_back(self):
        self.program([HALVES], [compute(on_halves("merge", "y[2]", 0xffff))], "{'y': [0, 1, 7, 3]}")
        self.case(status=0)
        self.program([HALVES], [compute(on_halves("merge", "y[2]", 0))])
        self.assert_found("out-of-bounds-write", r"changes y\[3\]", 0, "merge", 3)

    def test_a_merge_does_not_write_its_neighbour(self):
        scratch = tensor("s", "scratch", 2, "tile: 3", "ushort")
        self.program([HALVES, scratch], [compute(on_halves("merge", "s[0]", 0xffff)), copy("s", "y[:2]")])
        self.assert_found("uninitialised-read", r"reads s\[1\]", 1, None, 3)

    def test_each_tiles_part_has_guards(self):
        self.program([tensor("x", "in", 8, "tile: 1"), tensor("y", "inout", 12, "tiles: 0..2")],
                     [compute(vertex("twice", "x", "y[4:8]", 5))])
        self.assert_found("guard-overwritten", "the guard after y on tile 1", 0, "twice", 1)

    def test_a_read_of_what_no_step_wrote(self):
        steps = sum_steps()
        self.program(SUM_TENSORS, [steps[0], copy("parts[:3]", "gathered[:3]"), steps[2]])
        self.assert_found("uninitialised-read", r"gathered\[3\], which no earlier step has written", 2, "sum", 0)
        self.sum(parts="[0, 1, 3]")
        self.assert_found("uninitialised-read", r"the copy to gathered\[2\] on tile 0 reads parts\[2\]", 1, None, 2)

    def test_assembly_passes_on_what_no_step_wrote(self):
        scratch = tensor("s", "scratch", 8, "tile: 3")
        self.program([scratch, Y], [compute(vertex("negate", "s", "y", 8, "source: k.S,"))])
        self.assert_found("uninitialised-read", r"s\[0\]", 0, "negate", 3)

    def test_an_unset_local_that_reaches_scratch(self):
        source = self.dir / "spec/k.c"
        source.write_text(source.read_text().replace("float total = 0;", "float total; if (v->n > 9) total = 0;"))
        self.program(SUM_TENSORS, [sum_steps()[0], copy("parts[0]", "total")])
        self.assert_found("uninitialised-read", "never set", 0, "sum (i=0)", 0)

    def test_bad_copies_stop_the_program(self):
        whole = tensor("y", "inout", 8, "tiles: 2..3")
        for tensors, step, message, tile in [
            ([X, Y], copy("x[$i:]", "y", "for: {i: 1}"), "with i=1 differ in size: x.1:. has 7 elements", 3),
            ([X, tensor("y", "out", 8, "tile: 5", "int")], copy("x", "y"), "differ in type", 5),
            ([tensor("x", "in", 8, "scale: 1", "quarter"), tensor("y", "out", 8, type="quarter")],
             copy("x", "y"), "differ in format or scale", 0),
            ([X, whole], copy("y[2:5]", "y[4:7]"), r"y\[4\] on tile 3 is both written from y\[2\] and read for y\[6\]", 3),
            ([X, whole], copy("y[4:7]", "y[2:5]"), r"y\[4\] on tile 3 is both", 3),
            ([X, whole], copy("x[$i]", "y[1]", "for: {i: 0..1}"), r"both written from x\[0\] and written from x\[1\]", 2),
        ]:
            with self.subTest(step):
                self.program(tensors, [compute(), step], "{'y': np.zeros(8)}")
                self.assert_found("bad-copy", message, 1, None, tile)
                findings = self.case()["findings"]
                self.assertEqual([it["source"] for it in findings], ["spec/p.yaml:9"])

    def test_copies_may_interleave_and_share_a_source(self):
        self.program([tensor("y", "inout", 9, "tiles: 0..1")], [copy("y[::3]", "y[$i::3]", "for: {i: 1..2}")],
                     "{'y': y // 3 * 3}")
        self.case(status=0)

    def test_a_tile_over_its_memory(self):
        self.program([X, Y, tensor("big", "scratch", 400000, "tiles: [3, 4]")],
                     [copy("x", "y"), compute(vertex("twice", "x", "big[:8]", 8))])
        self.assert_found("out-of-memory", "big does not fit tile 3", 1, "twice", 3)

    def test_a_crash_names_its_vertex(self):
        self.write("spec/k.c", "#include <stdlib.h>\nstruct s { float *from, *to; unsigned n; };\n"
                               "void sum(struct s *v, unsigned w, unsigned ws) { if (*v->from > 7) abort(); *v->to = 0; }")
        self.sum()
        self.assert_found("crash", "abort", 0, "sum (i=2)", 2)

    def test_a_wrong_result_is_followed_back_through_its_copies(self):
        tensors = [X, tensor("s", "scratch", 8, "tile: 3"), tensor("t", "scratch", 8, "tile: 4"), tensor("y", "out", 8)]
        first = compute(vertex("twice", "x[4 * $i:]", "s[4 * $i:]", 4, "for: {i: 0..1},"))
        self.program(tensors, [first, copy("s", "t"), copy("t[::-1]", "y")], "{'y': x[::-1] * 3}")
        self.assert_found("mismatch", r"y\[0\]: .* copied from t\[7\] on tile 4 in step 2 \(copy to y\), "
                          r"and before that stored at spec/k.c:16 in step 0", 0, "twice (i=1)", 3)
        self.program(tensors, [first, copy("s", "y"), first], "{'y': x * 3}")
        self.assertRegex(self.finding("mismatch")["message"], r"copied from s\[1\] on tile 3 in step 1 \(copy to y\)$")
