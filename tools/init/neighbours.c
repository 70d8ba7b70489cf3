/* Looks for the C++ file that belongs to assembly, by the class names in its symbols. */
#include "engine/compile/cxx_tokens.h"
#include "engine/compile/files.h"
#include "engine/compile/poplar_symbol.h"
#include "engine/support/file.h"
#include "tools/init/draft.h"

#include <dirent.h>
#include <stdlib.h>

/* "Cast" is in __runCodelet_popops__Cast___float, as the last name before the arguments. */
static bool is_class_of(const char *symbol, tc_token name)
{
    const char *start = symbol + strlen(TC_RUN_CODELET), *arguments = strstr(start, "___");
    const size_t length = arguments ? (size_t)(arguments - start) : strlen(start);
    return name.length <= length &&
           memcmp(start + length - name.length, name.text, name.length) == 0 &&
           (name.length == length || strncmp(start + length - name.length - 2, "__", 2) == 0);
}

/* Takes the symbols of the classes that the text seems to define out of the list. */
static bool claim_symbols(const char *text, tc_words *symbols)
{
    const size_t n_before = symbols->n_items;
    tc_token before = tc_token_before(text);
    for (tc_token t; (t = tc_token_next(before)).kind; before = t) {
        if (t.kind != TC_TOKEN_WORD || !tc_token_is_among(before, " class struct ] ) ") ||
            !tc_token_is_among(tc_token_next(t), " : < final "))
            continue;
        for (size_t i = symbols->n_items; i-- > 0;)
            if (is_class_of(symbols->items[i], t))
                symbols->items[i] = symbols->items[--symbols->n_items];
    }
    return symbols->n_items < n_before;
}

/* `folder` is empty, or ends in '/'. */
static void search_folder(const char *folder, tc_words *symbols, tc_words *found, tc_arena *arena)
{
    struct dirent **entries;
    const int count = scandir(folder[0] ? folder : ".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *path = tc_arena_printf(arena, "%s%s", folder, entries[i]->d_name);
        tc_text text = {0};
        if (path && symbols->n_items && tc_language_of(path) == TC_LANGUAGE_CXX &&
            !tc_file_is_stream(path) && tc_file_read(path, TC_SOURCE_BYTES_MAX, &text, NULL) &&
            claim_symbols(tc_text_string(&text), symbols))
            tc_words_add(found, arena, path);
        tc_text_free(&text);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

/* Assembly often has a folder of its own, called asm, among the C++ files. */
tc_words tc_draft_find_classes(tc_words assembly, tc_words symbols, tc_arena *arena)
{
    tc_words unclaimed = {0}, found = {0};
    tc_words_add_all(&unclaimed, arena, symbols);
    for (size_t i = 0; i < assembly.n_items; i++) {
        const char *path = assembly.items[i], *slash = strrchr(path, '/');
        const char *folder = tc_arena_string(arena, path, slash ? (size_t)(slash + 1 - path) : 0);
        const char *parent = folder ? tc_arena_printf(arena, "%s../", folder) : NULL;
        if (!parent)
            break;
        search_folder(folder, &unclaimed, &found, arena);
        search_folder(parent, &unclaimed, &found, arena);
    }
    return found;
}
