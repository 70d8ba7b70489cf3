/* Reads the debug data, asks one question of it, and lets it go unless it is to be kept. */
#include "engine/compile/study.h"

#include "engine/compile/poplar_glue.h"

/* NULL on error. */
static char *list_into_cache(const char *library_path, const char *path, tc_arena *arena,
                             tc_error *err)
{
    tc_text listing = {0};
    char *kept = NULL;
    if (tc_debug_data_list(library_path, &listing, err) &&
        !(kept = tc_arena_string(arena, listing.bytes, listing.length)))
        tc_fail_memory(err);
    if (kept && !tc_cache_publish(&listing, listing.length, path, err))
        kept = NULL;
    tc_text_free(&listing);
    return kept;
}

bool tc_study_cached_data(const char *library_path, tc_arena *arena, tc_debug_data *data,
                          tc_error *err)
{
    const char *path = tc_arena_printf(arena, "%s.types", library_path);
    if (!path)
        return tc_fail_memory(err);
    tc_arena scratch = {0};
    char *listing = tc_cache_get_text(path, &scratch);
    if (!listing)
        listing = list_into_cache(library_path, path, &scratch, err);
    const bool ok = listing && tc_debug_data_parse(listing, arena, data, err);
    tc_arena_free(&scratch);
    return ok;
}

/* The user's own function behind an entry, which may be glue. */
static tc_function find_function(const tc_study *study, const tc_host_code *code)
{
    const tc_function ask = tc_library_function(study->library, TC_GLUE_ADDRESS);
    return ask ? ((tc_function(*)(void))ask)() : (tc_function)code->entry;
}

static bool read_data(tc_study *study, bool needs_links, tc_arena *scratch, tc_error *err)
{
    const char *path = study->library->path;
    tc_arena *arena = study->is_kept ? study->lasting : scratch;
    return (study->debug.entries || tc_debug_data_read(path, arena, &study->debug, err)) &&
           (!needs_links || study->links.is_read ||
            tc_code_links_read(path, arena, &study->links, err));
}

static bool finish(tc_study *study, bool is_read, tc_arena *scratch, tc_error *err)
{
    if (!study->is_kept) {
        study->debug = (tc_debug_data){0};
        study->links = (tc_code_links){0};
    }
    tc_arena_free(scratch);
    return is_read && (!study->lasting->failed || tc_fail_memory(err));
}

tc_c_struct *tc_study_struct(tc_study *study, const tc_host_code *code, tc_error *err)
{
    tc_arena scratch = {0};
    tc_c_struct *found = NULL;
    const bool is_read = read_data(study, false, &scratch, err);
    if (is_read)
        found = tc_c_struct_new(
            &study->debug,
            tc_functions_find(study->library, &study->debug, find_function(study, code)),
            study->lasting);
    return finish(study, is_read, &scratch, err) ? found : NULL;
}

bool tc_study_callees(tc_study *study, const tc_host_code *code, tc_callees *callees, tc_error *err)
{
    tc_arena scratch = {0};
    const bool is_read = read_data(study, true, &scratch, err);
    if (is_read)
        *callees = tc_functions_callees(study->library, &study->debug, study->links,
                                        find_function(study, code), study->lasting);
    return finish(study, is_read, &scratch, err);
}
