/* Writes the parts of a draft that functions and classes share. */
#include "engine/support/escape.h"
#include "tools/init/draft.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

enum { STRUCTS_IN_VECTOR = 2, TEST_NAME_MAX = 100 };

void tc_draft_text(tc_draft *draft, const char *text)
{
    if (strspn(text, LETTERS "./") && !text[strspn(text, LETTERS "0123456789./-")] &&
        strcasecmp(text, "null") != 0) {
        tc_text_puts(&draft->out, text);
        return;
    }
    tc_text doubled = {0};
    for (; *text; text++)
        tc_text_printf(&doubled, "%c%s", *text, *text == '$' ? "$" : "");
    tc_escape_plain_json(&draft->out, tc_text_string(&doubled));
    draft->out.failed |= doubled.failed;
    tc_text_free(&doubled);
}

/* The folder of the file that standard output goes to, with its last '/'. False if it is no file.
 */
static bool find_output_folder(char folder[PATH_MAX])
{
    struct stat info;
    if (fstat(STDOUT_FILENO, &info) != 0 || !S_ISREG(info.st_mode) ||
        !realpath("/dev/stdout", folder))
        return false;
    strrchr(folder, '/')[1] = '\0';
    return true;
}

/* A spec's paths are relative to its own folder. */
static void write_path(tc_draft *draft, const char *path)
{
    char folder[PATH_MAX], here[PATH_MAX];
    if (path[0] == '/' || !find_output_folder(folder) || !getcwd(here, sizeof here - 1)) {
        tc_draft_text(draft, path);
        return;
    }
    const size_t length = strlen(here);
    memcpy(here + length, "/", length > 1 ? 2 : 0);
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == here[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    const char *down = folder + shared;
    if (!here[shared] && strncmp(path, down, strlen(down)) == 0 && path[strlen(down)] > '/') {
        tc_draft_text(draft, path + strlen(down));
        return;
    }
    tc_text relative = {0};
    for (; (down = strchr(down, '/')); down++)
        tc_text_puts(&relative, "../");
    tc_text_printf(&relative, "%s%s", here + shared, path);
    tc_draft_text(draft, tc_text_string(&relative));
    draft->out.failed |= relative.failed;
    tc_text_free(&relative);
}

static void write_paths(tc_draft *draft, const char *key, const char *const *paths, size_t count)
{
    for (size_t i = 0; paths && i < count; i++) {
        if (i == 0)
            tc_text_printf(&draft->out, "    %s: %s", key, count > 1 ? "[" : "");
        write_path(draft, paths[i]);
        tc_text_puts(&draft->out, i + 1 < count ? ", " : count > 1 ? "]\n" : "\n");
    }
}

static bool is_defined_again(const char *const *defines, size_t count)
{
    const size_t length = strcspn(defines[0], "=");
    for (size_t i = 1; i < count; i++)
        if (strcspn(defines[i], "=") == length && memcmp(defines[i], defines[0], length) == 0)
            return true;
    return false;
}

static void write_defines(tc_draft *draft)
{
    size_t count;
    const char *const *defines = tc_args_values(draft->args, "-D", &count);
    const char *before = "    defines: {";
    for (size_t i = 0; defines && i < count; i++) {
        if (is_defined_again(defines + i, count - i))
            continue;
        const char *equals = strchr(defines[i], '='), *value = equals ? equals + 1 : "1";
        tc_text_printf(&draft->out, "%s%.*s: ", before, (int)strcspn(defines[i], "="), defines[i]);
        if (value[0] && !value[strspn(value, "0123456789")])
            tc_text_puts(&draft->out, value);
        else
            tc_draft_text(draft, value);
        tc_text_puts(&draft->out, i + 1 < count ? "" : "}\n");
        before = ", ";
    }
}

/* "Cast-float-half" for "popops::Cast<float, half>". */
static const char *name_test(tc_draft *draft, const char *kernel)
{
    tc_text words = {0};
    for (const char *at = kernel; *at && words.length < TEST_NAME_MAX;) {
        const size_t length = strspn(at, LETTERS "0123456789");
        if (length && at[length] != ':')
            tc_text_printf(&words, "%s%.*s", words.length ? "-" : "", (int)length, at);
        at += TC_MAX(length, 1);
    }
    const char *stem = tc_text_take(&words, draft->arena), *name = stem;
    for (unsigned number = 2; name && tc_words_has(draft->test_names, name); number++)
        name = tc_arena_printf(draft->arena, "%s-%u", stem, number);
    if (name)
        tc_words_add(&draft->test_names, draft->arena, name);
    return name ? name : "";
}

void tc_draft_start_test(tc_draft *draft, const char *key, const char *kernel)
{
    tc_text *out = &draft->out;
    tc_text_puts(out, draft->test_names.n_items ? "\n  - name: " : "  - name: ");
    tc_draft_text(draft, name_test(draft, kernel));
    tc_text_puts(out, "\n    codelet: custom\n");
    if (tc_args_has(draft->args, "--device"))
        tc_text_printf(out, "    device: %s\n", draft->device->name);
    write_paths(draft, "source", draft->sources.items, draft->sources.n_items);
    size_t n_folders;
    const char *const *folders = tc_args_values(draft->args, "-I", &n_folders);
    write_paths(draft, "include", folders, n_folders);
    write_defines(draft);
    tc_text_printf(out, "    %s: ", key);
    tc_draft_text(draft, kernel);
    tc_text_puts(out, draft->takes_ipu_path ? "\n    path: ipu\n" : "\n");
}

void tc_draft_start_field(tc_draft *draft, const char *name)
{
    tc_text_puts(&draft->out, "      - {name: ");
    tc_draft_text(draft, name);
}

static bool suggests_length(const char *name)
{
    static const char *const words[] = {"size", "count", "len", "num", "elems"};
    for (size_t i = 0; i < TC_COUNT(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return name[0] == 'n' && !islower((unsigned char)name[1]);
}

void tc_draft_number(tc_draft *draft, tc_type type, const char *name)
{
    if (type == TC_BOOL)
        tc_text_puts(&draft->out, "false");
    else
        tc_text_printf(&draft->out, "%d",
                       tc_types[type].type_class != TC_FLOATING && suggests_length(name)
                           ? TC_DRAFT_LENGTH
                           : 1);
}

static void write_list(tc_draft *draft, const tc_shape *element, uint64_t count, const char *name)
{
    tc_text_puts(&draft->out, "[");
    for (uint64_t i = 0; i < count; i++) {
        tc_text_puts(&draft->out, i ? ", " : "");
        tc_draft_value(draft, element, name);
    }
    tc_text_puts(&draft->out, "]");
}

static void write_mapping(tc_draft *draft, const tc_shape *shape)
{
    const char *before = "";
    tc_text_puts(&draft->out, "{");
    for (const tc_shape_member *m = shape->members; m < shape->members + shape->n_members; m++) {
        if (m->is_alternative || tc_shape_find(shape, m->name, strlen(m->name)) != m)
            continue;
        tc_text_puts(&draft->out, before);
        tc_draft_text(draft, m->name);
        tc_text_puts(&draft->out, ": ");
        tc_draft_value(draft, m->shape, m->name);
        before = ", ";
    }
    tc_text_puts(&draft->out, "}");
}

void tc_draft_value(tc_draft *draft, const tc_shape *shape, const char *name)
{
    if (shape->kind == TC_SHAPE_OPAQUE)
        tc_text_puts(&draft->out, "null");
    else if (shape->kind == TC_SHAPE_STRUCT)
        write_mapping(draft, shape);
    else if (shape->kind == TC_SHAPE_ARRAY)
        write_list(draft, shape->element, shape->n_elems, name);
    else if (shape->kind == TC_SHAPE_VECTOR)
        write_list(draft, shape->element,
                   shape->element->kind == TC_SHAPE_NUMBER ? TC_DRAFT_LENGTH : STRUCTS_IN_VECTOR,
                   name);
    else if (shape->n_enumerators)
        tc_draft_text(draft, shape->enumerators->name);
    else if (shape->width_bits)
        tc_text_puts(&draft->out, "0");
    else
        tc_draft_number(draft, shape->type, name);
}

void tc_draft_range(tc_draft *draft, tc_type type)
{
    if (tc_types[type].type_class == TC_SIGNED || tc_types[type].type_class == TC_UNSIGNED)
        tc_text_printf(&draft->out, ", range: [1, %d]", TC_DRAFT_LENGTH - 1);
}
