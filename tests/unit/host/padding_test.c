/* Which unwritten bytes the structs of a compiled library explain. */
#include "engine/host/padding.h"
#include "engine/support/file.h"
#include "engine/support/process.h"
#include "tests/unit/test.h"

#include <dlfcn.h>

/* A type is described only if it is used, as by `it`. An x is an unwritten byte. */
static const struct {
    const char *language, *source;
    const char *explained[3], *unexplained[4];
} libraries[] = {
    {"c",
     "typedef const struct { char tag; int count; } entry; entry it = {0};",
     {".xxx....", "..x......xxx...."},
     {"xxxx....", ".xxx...x", ".xxx", ".xxx........"}},
    {"c",
     "struct { struct { short a; char b; } pairs[2][1]; float f; } it;",
     {"...x...x...."},
     {"...x..x.....", "...x...x..x."}},
    {"c", "struct { unsigned a : 3, b : 9; char c; } it;", {"...x"}, {".x..", "..x."}},
    {"c", "struct { char tag; union { char c; short s; }; } it;", {".x.x"}, {"..x."}},
    {"c", "struct { char tag; void *p; } it;", {0}, {".xxxxxxx........"}},
    {"c", "struct { char tag; int count; int rest[]; } it;", {".xxx...."}, {"....x..."}},
    {"c++",
     "struct none {}; struct base { char tag; };"
     "namespace n { class derived : base, none { static int shared; int count; }; }"
     "extern \"C\" { n::derived it; }",
     {".xxx...."},
     {"x", "xxxxxxxx"}},
};

static bool is_explained(const tc_image *image, const char *holes)
{
    uint8_t is_hole[32];
    for (size_t i = 0; holes[i]; i++)
        is_hole[i] = holes[i] == 'x';
    return tc_padding_explains(image, is_hole, (tc_interval){0, (uint32_t)strlen(holes)},
                               strlen(holes));
}

static void *compile(size_t index)
{
    char name[32];
    snprintf(name, sizeof name, "padded-%zu.so", index);
    const char *path = tc_test_path("padded.txt"), *made = tc_test_path(name);
    char source[512];
    snprintf(source, sizeof source, "%s extern const int anchor; const int anchor = 1;",
             libraries[index].source);
    REQUIRE(tc_file_replace(path, source, strlen(source), NULL));
    const char *const argv[] = {
        "cc", "-g", "-gdwarf-4", "-shared", "-fPIC", "-o", made, "-x", libraries[index].language,
        path, NULL};
    tc_text messages = {0};
    int status = 1;
    CHECK_THAT(tc_process_run(argv, &messages, &status, NULL) && status == 0, "%s",
               tc_text_string(&messages));
    tc_text_free(&messages);
    return dlopen(made, RTLD_NOW);
}

TEST(only_padding_explains_a_hole)
{
    for (size_t i = 0; i < TC_COUNT(libraries); i++) {
        void *library = compile(i);
        REQUIRE(library);
        const tc_image image = tc_image_find(dlsym(library, "anchor"));
        const char *const *yes = libraries[i].explained, *const *no = libraries[i].unexplained;
        for (size_t j = 0; j < TC_COUNT(libraries[i].explained) && yes[j]; j++)
            CHECK_THAT(is_explained(&image, yes[j]), "%s: %s", libraries[i].source, yes[j]);
        for (size_t j = 0; j < TC_COUNT(libraries[i].unexplained) && no[j]; j++)
            CHECK_THAT(!is_explained(&image, no[j]), "%s: %s", libraries[i].source, no[j]);
        dlclose(library);
    }
}

TEST(the_engines_own_structs_explain_nothing)
{
    CHECK(!is_explained(tc_image_of_built_ins(), ".xxx...."));
}
