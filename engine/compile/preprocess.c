/* Runs the preprocessor so that nothing of the host shows in its output. */
#include "engine/compile/preprocess.h"

#include "engine/compile/shortage.h"
#include "engine/isa/assembler/text.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"

/* Without -undef, `linux` would be 1. A `$` must not join the name after it, because registers are
 * named by `#define name m3` and used as `$name`. */
static const char options[] = "-E -x assembler-with-cpp -undef -nostdinc -w -Wfatal-errors "
                              "-fno-dollars-in-identifiers";

static bool prepare(tc_preprocessor *it, tc_error *err)
{
    return it->is_ready = it->is_ready || (tc_cache_open(&it->cache, &it->arena, err) &&
                                           tc_toolchain_find(TC_LANGUAGE_C, &it->cache, &it->arena,
                                                             &it->toolchain, err));
}

static bool run(const tc_preprocessor *it, tc_words flags, tc_loc named_at, tc_arena *arena,
                tc_asm_file *file, tc_error *err)
{
    tc_words command = {0};
    tc_words_add_all(&command, arena, it->toolchain.driver);
    tc_words_split(&command, arena, options);
    tc_words_add_all(&command, arena, flags);
    tc_words_add(&command, arena, "-I");
    tc_words_add(&command, arena, it->cache.include);
    /* It would take such a name for an option, or for a file of options. */
    tc_words_add(
        &command, arena,
        tc_arena_printf(arena, "%s%s", strchr("-@", file->path[0]) ? "./" : "", file->path));
    const char *workshop = tc_cache_workshop(&it->cache, arena, err);
    if (!workshop)
        return false;
    const char *output = tc_arena_printf(arena, "%s/preprocessed", workshop);
    tc_words_add(&command, arena, "-o");
    tc_words_add(&command, arena, output);

    tc_text printed = {0}, text = {0};
    tc_error why;
    int status = 0;
    bool ok = tc_words_run(command, arena, &printed, &status, err);
    if (ok && status != 0) {
        tc_print(stderr, "%s", tc_text_string(&printed));
        ok = tc_fail(err, named_at, "'%s' failed to preprocess %s; its messages are above",
                     it->toolchain.name, file->path);
        tc_shortage_blame(&it->cache, tc_text_string(&printed), status, file->path, err);
    } else if (ok && !tc_file_read(output, TC_SOURCE_BYTES_MAX, &text, &why)) {
        ok = tc_fail(err, named_at, "cannot use what '%s' made of %s: %s", it->toolchain.name,
                     file->path, why.msg);
        err->is_system = why.is_system;
    }
    tc_file_remove_tree(workshop, NULL);
    tc_text_free(&printed);
    file->size_bytes = text.length;
    file->text = tc_text_take(&text, arena);
    return ok && (file->text || tc_fail_memory(err));
}

static bool load_headers(const tc_preprocessor *it, tc_loaded_files *files, const char *text,
                         tc_loc named_at, tc_arena *arena, tc_error *err)
{
    const char *own = strrchr(it->cache.include, '/');
    for (const char *line = text; (line = tc_asm_next_include(line, true));) {
        const char *path = tc_asm_marker_path(line, arena);
        if (!path)
            return tc_fail_memory(err);
        if (!strstr(path, own) && !tc_files_load(files, path, TC_SOURCE_BYTES_MAX, named_at, err))
            return false;
    }
    return true;
}

bool tc_preprocess_assembly(tc_preprocessor *preprocessor, tc_loaded_files *files, tc_words flags,
                            tc_loc named_at, tc_arena *arena, tc_asm_file *file, tc_error *err)
{
    return prepare(preprocessor, err) && run(preprocessor, flags, named_at, arena, file, err) &&
           load_headers(preprocessor, files, file->text, named_at, arena, err);
}
