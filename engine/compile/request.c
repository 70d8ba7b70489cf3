/* Reads the paths and flags of a request, which C and assembly share. */
#include "engine/compile/request.h"

#include "engine/compile/assembly.h"

size_t tc_paths_count(const tc_value *paths)
{
    return !paths->is_set ? 0 : paths->node->kind == TC_NODE_LIST ? paths->node->n_items : 1;
}

const tc_node *tc_paths_node(const tc_value *paths, size_t index)
{
    return paths->node->kind == TC_NODE_LIST ? paths->node->items[index] : paths->node;
}

size_t tc_paths_count_assembly(const tc_value *paths)
{
    size_t count = 0;
    for (size_t i = 0; i < tc_paths_count(paths); i++) {
        const char *path = tc_paths_node(paths, i)->text;
        count += path && tc_assembly_is_source(path);
    }
    return count;
}

bool tc_paths_have_compiled(const tc_value *paths)
{
    return tc_paths_count_assembly(paths) < tc_paths_count(paths);
}

const char *tc_request_path(const tc_kernel_request *request, const tc_node *node, tc_arena *arena,
                            tc_error *err)
{
    if (!node->text || !node->text[0]) {
        tc_fail(err, node->at, "expected a path, or a list of paths");
        return NULL;
    }
    const char *path = tc_files_path(request->dir, node->text, arena);
    if (!path)
        tc_fail_memory(err);
    return path;
}

static bool add_defines(const tc_value *defines, tc_arena *arena, tc_words *flags, tc_error *err)
{
    if (defines->is_set && defines->node->kind != TC_NODE_MAP)
        return tc_fail(err, defines->at, "'defines' must be a mapping, such as {N: 4}");
    for (size_t i = 0; defines->is_set && i < defines->node->n_items; i++) {
        const tc_node *name = defines->node->keys[i], *value = defines->node->items[i];
        if (!name->text[0] || name->text[strspn(name->text, TC_IDENTIFIER_CHARACTERS)] ||
            !value->text || strchr(value->text, '\n'))
            return tc_fail(err, name->at,
                           "a define is a macro's name and one line of text, such as {N: 4}");
        if (strcmp(name->text, "__IPU__") == 0)
            return tc_fail(err, name->at,
                           "assembly gets __IPU__ without asking, and C and C++ get it with "
                           "'path: ipu', so remove this define");
        const bool is_bare = tc_node_is_null(value) && strcmp(value->text, "NULL") != 0; /* C's */
        tc_words_add(flags, arena,
                     tc_arena_printf(arena, "-D%s%s%s", name->text, is_bare ? "" : "=",
                                     is_bare ? "" : value->text));
    }
    return true;
}

bool tc_request_add_flags(const tc_kernel_request *request, tc_arena *arena, tc_words *flags,
                          tc_error *err)
{
    for (size_t i = 0; i < tc_paths_count(request->include); i++) {
        const char *path = tc_request_path(request, tc_paths_node(request->include, i), arena, err);
        if (!path)
            return false;
        tc_words_add(flags, arena,
                     tc_arena_printf(arena, "-I%s%s", path[0] == '/' ? "" : "./", path));
    }
    return add_defines(request->defines, arena, flags, err) &&
           (!arena->failed || tc_fail_memory(err));
}

bool tc_request_fail_entry(const tc_kernel_request *request, tc_error *err)
{
    const char *name = request->name->text;
    return tc_fail(err, request->name->at,
                   "%s defines no function '%.80s'; it must not be static, and has the form void "
                   "%.80s(const struct ... *v, unsigned worker, unsigned workers)",
                   request->source->text, name, name);
}

uint64_t tc_request_hash(const tc_kernel_request *request, const char *name, uint64_t seed)
{
    const char *const texts[] = {request->dir, request->source->text, request->defines->text,
                                 request->include->text, name};
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        seed = tc_hash_short(texts[i] ? texts[i] : "", texts[i] ? strlen(texts[i]) + 1 : 0, seed);
    return seed;
}
