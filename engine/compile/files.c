/* Reads a file whole, within a limit, unless it has been read before. */
#include "engine/compile/files.h"

#include "engine/isa/assembler/text.h"
#include "engine/support/file.h"

static tc_loaded_file *keep_file(tc_loaded_files *files, const char *path, const tc_text *text)
{
    tc_arena *arena = &files->arena;
    const tc_loaded_file file = {.path = tc_arena_string(arena, path, strlen(path)),
                                 .hash = tc_hash_bytes(tc_text_string(text), text->length),
                                 .bytes = tc_arena_string(arena, text->bytes, text->length),
                                 .size_bytes = text->length};
    tc_loaded_file **items = tc_arena_grow(arena, files->items, files->n_items, sizeof *items);
    tc_loaded_file *kept = tc_arena_copy(arena, &file, sizeof file);
    void **exact = tc_map_place(&files->by_path, tc_map_text(NULL, path), arena);
    void **plain = tc_map_place(&files->by_path_without_dots,
                                tc_map_text(NULL, tc_file_without_dots(path)), arena);
    if (arena->failed)
        return NULL;
    *exact = *plain = kept;
    files->items = items;
    return items[files->n_items++] = kept;
}

tc_loaded_file *tc_files_load(tc_loaded_files *files, const char *path, size_t limit_bytes,
                              tc_loc named_at, tc_error *err)
{
    tc_loaded_file *file = tc_map_get(&files->by_path, tc_map_text(NULL, path));
    if (file)
        return file;
    tc_text text = {0};
    tc_error why;
    if (tc_file_read(path, limit_bytes, &text, &why) && !(file = keep_file(files, path, &text)))
        tc_fail_memory(&why);
    tc_text_free(&text);
    if (file || !err)
        return file;
    *err = why;
    if (!why.is_system && named_at.line)
        tc_fail(err, named_at, "%s: %s (paths are relative to the spec)", path, why.msg);
    return NULL;
}

const char *tc_files_path(const char *dir, const char *path, tc_arena *arena)
{
    if (path[0] == '/' || !dir || !dir[0] || strcmp(dir, ".") == 0)
        return path;
    return tc_arena_printf(arena, "%s/%s", dir, path);
}

const tc_loaded_file *tc_files_find(const tc_loaded_files *files, const char *path)
{
    return tc_map_get(&files->by_path_without_dots, tc_map_text(NULL, tc_file_without_dots(path)));
}

bool tc_files_load_headers(tc_loaded_files *files, const char *preprocessed, tc_loc named_at,
                           void (*visit)(void *context, const char *text), void *context,
                           tc_error *err)
{
    tc_arena scratch = {0};
    bool ok = true;
    for (const char *line = preprocessed; ok && (line = tc_asm_next_include(line, false));) {
        const char *path = tc_asm_marker_path(line, &scratch);
        const tc_loaded_file *file =
            path ? tc_files_load(files, path, TC_SOURCE_BYTES_MAX, named_at, err) : NULL;
        ok = path ? file != NULL : tc_fail_memory(err);
        if (ok && visit)
            visit(context, file->bytes);
    }
    tc_arena_free(&scratch);
    return ok;
}

/* A compiler may spell a path otherwise than the spec did. */
static tc_covered_file find_source(void *context, const char *path)
{
    const tc_loaded_files *files = context;
    struct stat wanted, info;
    const bool exists = stat(path, &wanted) == 0;
    for (size_t i = 0; exists && i < files->n_items; i++)
        if (stat(files->items[i]->path, &info) == 0 && info.st_dev == wanted.st_dev &&
            info.st_ino == wanted.st_ino)
            return (tc_covered_file){files->items[i]->path, files->items[i]->bytes};
    return (tc_covered_file){0};
}

bool tc_files_cover(tc_loaded_files *files)
{
    const tc_coverage coverage = {&files->arena, find_source, .context = files};
    files->coverage = tc_arena_copy(&files->arena, &coverage, sizeof coverage);
    return files->coverage != NULL;
}
