/* Indexes a module's lines, and reads its variables and its debug locations. */
#include "engine/ir/scanner.h"

#include <stdlib.h>

const char tc_ir_named_types = 0, tc_ir_metadata = 0;
static const char defined_globals = 0, aliases = 0;

static void remember(tc_ir_module *module, const char *scope, const char *name, const void *value)
{
    *tc_ir_place(module->job, &module->names, tc_map_text(scope, name)) =
        tc_ir_need(module->job, value);
}

static void add_global(tc_ir_scanner *s, tc_ir_global global)
{
    tc_ir_module *module = s->module;
    global.text = s->at;
    global.is_internal = tc_ir_is_among(s, " internal private ");
    global.is_weak =
        tc_ir_is_among(s, " linkonce linkonce_odr weak weak_odr common available_externally ");
    tc_ir_global *kept = TC_IR_NEW(module->job, tc_ir_global, 1);
    *kept = global;
    *TC_IR_APPEND(module->job, module->globals, module->n_globals) = kept;
    remember(module, &defined_globals, global.name, kept);
}

static void index_function(tc_ir_scanner *s)
{
    tc_ir_scanner name = {s->module, tc_ir_find_on_line(s, " @")};
    const char *end = strstr(s->at, "\n}\n");
    if (!name.at || !end)
        tc_ir_refuse(s);
    add_global(s,
               (tc_ir_global){tc_ir_read_word(&name, NULL), .end = end + 1, .is_function = true});
    s->at = end + 1;
}

/* Moves past the word that says what a global is. False for an alias. */
static bool read_storage(tc_ir_scanner *s, bool *is_constant)
{
    while (!tc_ir_is_among(s, " global constant alias ifunc "))
        if (tc_ir_read_word(s, NULL) && *s->at == '(')
            s->at = strchrnul(s->at, ' ');
    *is_constant = tc_ir_accept(s, "constant");
    return *is_constant || tc_ir_accept(s, "global");
}

static void index_variable(tc_ir_scanner *s)
{
    const char *name = tc_ir_read_word(s, NULL);
    tc_ir_expect(s, "=");
    if (tc_ir_is_among(s, " external extern_weak "))
        return;
    tc_ir_scanner rest = *s;
    if (read_storage(&rest, &(bool){false}))
        add_global(s, (tc_ir_global){name, .end = strchrnul(s->at, '\n')});
    else if (tc_ir_accept(&rest, "alias") && (rest.at = tc_ir_find_on_line(&rest, " @")))
        remember(s->module, &aliases, name, tc_ir_read_word(&rest, NULL));
}

static void index_text(tc_ir_scanner *s, const char *scope)
{
    const char *name = tc_ir_read_word(s, NULL);
    tc_ir_expect(s, "=");
    remember(s->module, scope, name, s->at);
}

static void index_assembly(tc_ir_scanner *s)
{
    size_t n_lines = 0, size_bytes = 1;
    const char **lines = NULL;
    do {
        tc_ir_expect(s, "asm");
        const char *line = tc_ir_read_word(s, NULL);
        *TC_IR_APPEND(s->module->job, lines, n_lines) = line;
        size_bytes += strlen(line) + 1;
    } while (tc_ir_accept(s, "\nmodule"));
    char *end = TC_IR_NEW(s->module->job, char, size_bytes);
    s->module->assembly = end;
    for (size_t i = 0; i < n_lines; i++)
        end = stpcpy(stpcpy(end, lines[i]), "\n");
}

tc_ir_module *tc_ir_module_index(tc_ir_job *job, const char *path, const char *text)
{
    tc_ir_module *module = TC_IR_NEW(job, tc_ir_module, 1);
    *module = (tc_ir_module){job, path, .assembly = ""};
    for (tc_ir_scanner s = {module, text}; *s.at; s.at += *s.at != '\0') {
        if (tc_ir_accept(&s, "!"))
            index_text(&s, &tc_ir_metadata);
        else if (tc_ir_accept(&s, "%"))
            index_text(&s, &tc_ir_named_types);
        else if (tc_ir_accept(&s, "@"))
            index_variable(&s);
        else if (tc_ir_accept(&s, "define"))
            index_function(&s);
        else if (tc_ir_accept(&s, "module"))
            index_assembly(&s);
        s.at = strchrnul(s.at, '\n');
    }
    return module;
}

const tc_ir_global *tc_ir_module_find(const tc_ir_module *module, const char *name)
{
    const char *meant = tc_map_get(&module->names, tc_map_text(&aliases, name));
    return tc_map_get(&module->names, tc_map_text(&defined_globals, meant ? meant : name));
}

tc_ir_variable tc_ir_read_variable(tc_ir_module *module, const tc_ir_global *global)
{
    tc_ir_scanner s = {module, global->text};
    tc_ir_variable variable = {0};
    read_storage(&s, &variable.is_constant);
    variable.value = tc_ir_read_typed(&s);
    const char *align = tc_ir_find_on_line(&s, ", align ");
    variable.align = align ? (uint32_t)strtoul(align, NULL, 10) : variable.value.type->align;
    return variable;
}

/* `number` is the text after the '!' that refers to a node. The scanner's `at` may be NULL. */
static tc_ir_scanner find_node(tc_ir_module *module, const char *number)
{
    const tc_map_key key = {&tc_ir_metadata, number, number ? strspn(number, "0123456789") : 0};
    return (tc_ir_scanner){module, number ? tc_map_get(&module->names, key) : NULL};
}

static const char *find_field(tc_ir_scanner node, const char *key)
{
    return node.at ? tc_ir_find_on_line(&node, key) : NULL;
}

const char *tc_ir_node_field(tc_ir_module *module, const char *node, const char *key)
{
    return find_field(find_node(module, node), key);
}

static const char *name_file(tc_ir_scanner scope)
{
    tc_ir_module *module = scope.module;
    tc_ir_scanner name = find_node(module, find_field(scope, "file: !"));
    if (!(name.at = find_field(name, "filename: ")))
        return NULL;
    /* Each name is read once, and kept under its place in the text. */
    void **known = tc_ir_place(module->job, &module->names, tc_map_text(name.at, ""));
    if (!*known)
        *known = tc_ir_need(module->job, tc_ir_read_word(&name, NULL));
    return *known;
}

tc_loc tc_ir_locate(tc_ir_module *module, const char **location)
{
    const tc_ir_scanner node = find_node(module, *location);
    const char *line = find_field(node, "line: "), *column = find_field(node, "column: ");
    const bool is_function = find_field(node, "!DISubprogram(") != NULL;
    const char *file =
        name_file(is_function ? node : find_node(module, find_field(node, "scope: !")));
    *location = find_field(node, "inlinedAt: !");
    if (!file || !line)
        return TC_NOWHERE;
    return (tc_loc){file, (unsigned)strtoul(line, NULL, 10),
                    column ? (unsigned)strtoul(column, NULL, 10) : 1};
}
