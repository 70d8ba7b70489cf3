#include "engine/compile/poplar_prune.h"
#include "tests/unit/test.h"

#include "engine/support/random.h"

/* With single spaces between what is left, and none at the ends. */
static const char *pruned(const char *text, tc_arena *arena)
{
    const char *from = tc_poplar_prune(text, "V", arena);
    char *out = tc_arena_string(arena, from, strlen(from)), *to = out;
    for (; *from; from++)
        if (*from != ' ' || (to > out && from[1] && from[1] != ' '))
            *to++ = *from;
    *to = '\0';
    return out;
}

TEST(only_what_decides_the_layout_is_left)
{
    static const char *const rows[][2] = {
        {"struct W { int a; }; struct V { int b; };", "struct V { int b; };"},
        {"using A = int; using B = A; using C = bad; struct V { B b; };",
         "using A = int; using B = A; struct V { B b; };"},
        {"struct V { void f() { asm(\"}\"); } int a; bool g() const; V() : a{1} { bad; } };",
         "struct V { int a; V() ; };"},
        {"constexpr int n() { return 2; } int m() { bad; } struct V { int a[n()]; decltype(m()) b; "
         "};",
         "constexpr int n() { return 2; } int m() ; struct V { int a[n()]; decltype(m()) b; };"},
        {"template <class T> void V<T>::f() { bad; } template class V<int>; static_assert(bad);",
         ""},
        {"namespace a::b { using namespace c; int x = bad; } extern \"C\" { void f(); }",
         "namespace a::b { using namespace c; } extern \"C\" { }"},
        {"enum E { X, Y }; enum class F { Y }; enum G : char { Z }; struct V { int a[Y]; G g; };",
         "enum E { X, Y }; enum G : char { Z }; struct V { int a[Y]; G g; };"},
        {"typedef struct { int a; } S; struct V { struct { S s; } t; union { int u; }; struct N { "
         "bad b; }; };",
         "typedef struct { int a; } S; struct V { struct { S s; } t; union { int u; }; };"},
        {"template <int N> class [[a(\"b\")]] V final : If<N < 4, Is<N>{}> { public: int f() {} "
         "int a; };",
         "template <int N> class [[a(\"b\")]] V final : If<N < 4, Is<N>{}> { public: int a; };"},
        {"struct V { bool operator<(V v) { bad; } V &operator=(V v) { bad; } int a; friend void "
         "f() {} };",
         "struct V { int a; };"},
        {"struct V { static const int a = bad, n = 2; static int z; template <class T> T f(); int "
         "b[n]; };",
         "struct V { static const int a = bad, n = 2; int b[n]; };"},
        {"int size(bad); struct V { int size; };", "struct V { int size; };"},
        {"struct V { struct S s; enum E e; };", "struct V { struct S s; enum E e; };"},
        {"void f() {\n#pragma unroll\n# 7 \"a.h\"\n}\nstruct V {};",
         "\n\n# 7 \"a.h\"\n\nstruct V {};"},
        {"# 1 \"s.h\" 3\nvoid kept() {}\n# 2 \"v.cpp\"\nvoid f() {}",
         "# 1 \"s.h\" 3\nvoid kept() {}\n# 2 \"v.cpp\"\n"},
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_TEXT(pruned(rows[i][0], &arena), rows[i][1]);
    tc_arena_free(&arena);
}

TEST(members_get_the_devices_widths_and_constants_keep_the_hosts)
{
    static const char *const rows[][2] = {
        {"struct V { long a; long unsigned int b; long long c; long double d; std::size_t e; };",
         "struct V { tc_long a; tc_unsigned_long b; long long c; long double d; std::tc_size_t e; "
         "};"},
        {"template <size_t N> struct V { static const size_t M = N; In<size_t, M> a; };",
         "template <size_t N> struct V { static const size_t M = N; In<tc_size_t, M> a; };"},
        {"typedef uint64_t U; struct V { U u; const float *p[2] = {}; };",
         "typedef tc_uint64_t U; struct V { U u; tc_pointer p[2] ; };"},
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_TEXT(pruned(rows[i][0], &arena), rows[i][1]);
    CHECK_TEXT(tc_poplar_prune_name("V<unsigned long, size_t>", &arena),
               "V<tc_unsigned_long, tc_size_t>");
    tc_arena_free(&arena);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

TEST(text_that_is_no_cxx_keeps_its_lines)
{
    static const char *const words[] = {
        "V ",       "a",         " ",          "\n",      "{",         "}",
        "(",        ")",         "[",          "]",       "<",         ">",
        ";",        ":",         ",",          "=",       "*",         "long ",
        "enum ",    "struct ",   "using ",     "static ", "public",    "extern ",
        "operator", "template ", "namespace ", "alignas", "constexpr "};
    tc_random random = {1};
    tc_arena arena = {0};
    for (int round = 0; round < 20000; round++) {
        const char *text = round % 2 ? "struct V {" : "";
        for (int i = 0; i < 12; i++)
            text = tc_arena_printf(&arena, "%s%s", text,
                                   words[tc_random_next(&random) % TC_COUNT(words)]);
        CHECK(count_lines(tc_poplar_prune(text, "V", &arena)) == count_lines(text));
        tc_arena_reset(&arena);
    }
    tc_arena_free(&arena);
}
