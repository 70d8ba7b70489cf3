/* Sorts the files of `init --from` by language, has them surveyed, and prints the draft. */
#include "tools/init/draft.h"

#include "engine/compile/assembly.h"
#include "engine/compile/ipu_entries.h"
#include "engine/compile/ipu_signs.h"
#include "engine/compile/poplar_symbol.h"
#include "engine/compile/request.h"
#include "engine/isa/assembler/object.h"
#include "engine/support/escape.h"
#include "tools/asm/options.h"

enum { MANY_TESTS = 20 };

typedef struct {
    tc_draft draft;
    tc_loaded_files files;
    tc_words assembly, by_language[TC_LANGUAGE_COUNT];
    tc_words labels; /* of the assembly, other than those of classes */
    unsigned ipu_signs;
    bool mixes_languages; /* there are calls between assembly and C++ */
    tc_survey_request request;
    tc_survey survey, portable;
    tc_text unshown; /* what the compiler says of a portable half that need not compile */
    tc_error *err;
} drafter;

static const char heading[] =
    "# Drafted by tilecheck init --from. Names, types and layouts come from the sources.\n"
    "# Every shape, rows, range and value is a placeholder, so set them as the kernel needs.\n"
    "# Then give each test a 'reference', or 'inputs' and 'expect', unless it has one.\n"
    "# Paths are relative to the folder that holds this file.\n"
    "defaults:\n"
    "  golden: false  # remove this when the tests are real, and run tilecheck regen\n"
    "tests:\n";

static bool add_source(drafter *d, const char *path)
{
    tc_draft *draft = &d->draft;
    if (tc_words_has(draft->sources, path))
        return true;
    const tc_loaded_file *file =
        tc_files_load(&d->files, path, TC_SOURCE_BYTES_MAX, TC_NOWHERE, d->err);
    if (!file)
        return false;
    tc_words_add(&draft->sources, draft->arena, path);
    if (tc_assembly_is_source(path)) {
        tc_words_add(&d->assembly, draft->arena, path);
        draft->has_assembly = true;
    } else {
        tc_words_add(&d->by_language[tc_language_of(path)], draft->arena, path);
        d->ipu_signs |= tc_ipu_signs_in(file->bytes);
        draft->takes_ipu_path |= (d->ipu_signs & ~(unsigned)TC_SIGN_OF_VECTORS) != 0;
    }
    return !draft->arena->failed || tc_fail_memory(d->err);
}

/* A spec's `defines` can hold no macro with parameters. */
static bool check_define(const char *define, tc_error *err)
{
    const char *end = define + strspn(define, TC_IDENTIFIER_CHARACTERS);
    if (strncmp(define, "__IPU__", strlen("__IPU__")) == 0)
        return tc_fail(err, TC_NOWHERE,
                       "a source that mentions __IPU__ gets it without asking; remove -D__IPU__");
    return (end > define && (!*end || *end == '=') && !strchr(define, '\n')) ||
           tc_fail(err, TC_NOWHERE,
                   "-D '%.80s' cannot go into a spec; write NAME or NAME=VALUE, on one line",
                   define);
}

static bool read_arguments(drafter *d)
{
    const tc_args *args = d->draft.args;
    for (const tc_parsed_option *it = args->options; it < args->options + args->n_options; it++)
        if ((strcmp(it->name, "--from") == 0 && !add_source(d, it->value)) ||
            (strcmp(it->name, "-D") == 0 && !check_define(it->value, d->err)))
            return false;
    for (size_t i = 0; i < args->n_operands; i++)
        if (!add_source(d, args->operands[i]))
            return false;
    d->draft.device = tc_source_device(args, d->err);
    d->request = (tc_survey_request){.flags = tc_source_flags(args),
                                     .device = d->draft.device,
                                     .wanted = tc_args_value(args, "--class")};
    return d->draft.device != NULL;
}

static bool is_named_in_cxx(drafter *d, const char *name)
{
    const tc_words paths = d->by_language[TC_LANGUAGE_CXX];
    for (size_t i = 0; i < paths.n_items; i++) {
        const tc_loaded_file *file =
            tc_files_load(&d->files, paths.items[i], TC_SOURCE_BYTES_MAX, TC_NOWHERE, d->err);
        if (file && (strstr(file->bytes, name) || strncmp(name, "_Z", 2) == 0))
            return true;
    }
    return false;
}

static bool calls_cxx(drafter *d, const tc_object *const *objects, size_t n_objects)
{
    for (size_t i = 0; i < n_objects; i++) {
        for (size_t k = 0; k < objects[i]->n_symbols; k++) {
            const tc_asm_symbol *it = objects[i]->symbols[k];
            if (it->kind == TC_ASM_UNDEFINED &&
                !tc_ipu_entries_define(objects, n_objects, it->name) &&
                is_named_in_cxx(d, it->name))
                return true;
        }
    }
    return false;
}

static bool is_called_by_cxx(drafter *d)
{
    for (size_t i = 0; i < d->labels.n_items; i++)
        if (is_named_in_cxx(d, d->labels.items[i]))
            return true;
    return false;
}

static bool list_symbols(drafter *d)
{
    tc_arena *arena = d->draft.arena;
    tc_assemblies *assemblies = tc_assemblies_new(&d->files);
    if (!assemblies)
        return tc_fail_memory(d->err);
    const tc_assembly_request request = {.paths = d->assembly,
                                         .flags = d->request.flags,
                                         .device = d->draft.device,
                                         .keeps_paths = true};
    const tc_linked *linked = tc_assemblies_link(assemblies, &request, d->err);
    const tc_object **objects = TC_NEW(arena, const tc_object *, d->assembly.n_items);
    if (linked && objects && tc_assemblies_assemble(assemblies, &request, objects, d->err))
        d->mixes_languages = calls_cxx(d, objects, d->assembly.n_items);
    for (size_t i = 0; linked && i < linked->n_symbols; i++) {
        const char *name = tc_arena_printf(arena, "%s", linked->symbols[i].name);
        if (name)
            tc_words_add(strncmp(name, TC_RUN_CODELET, strlen(TC_RUN_CODELET)) == 0
                             ? &d->request.symbols
                             : &d->labels,
                         arena, name);
    }
    tc_assemblies_free(assemblies);
    return linked && (!arena->failed || tc_fail_memory(d->err));
}

/* Assembly does not say what its state holds, so it needs a class or a C function that does. */
static bool complete_assembly(drafter *d)
{
    const tc_loc at = TC_IN_FILE(d->assembly.items[0]);
    const bool has_cxx = d->by_language[TC_LANGUAGE_CXX].n_items > 0;
    if (!list_symbols(d))
        return false;
    if (!has_cxx && d->by_language[TC_LANGUAGE_C].n_items)
        return true;
    if (!d->request.symbols.n_items && is_called_by_cxx(d)) {
        d->mixes_languages = true;
        d->draft.has_assembly = false; /* no kernel starts in it */
        return true;
    }
    if (!d->request.symbols.n_items)
        return tc_fail(d->err, at,
                       "on %s, no label here starts with " TC_RUN_CODELET
                       ", so no class gives the fields; choose another --device, or add --from "
                       "FILE.c, with a C function of the kernel's name and form",
                       d->draft.device->name);
    if (has_cxx)
        return true;
    const tc_words found = tc_draft_find_classes(d->assembly, d->request.symbols, d->draft.arena);
    for (size_t i = 0; i < found.n_items; i++) {
        tc_print(stderr, "tilecheck: note: the class is taken from %s\n", found.items[i]);
        if (!add_source(d, found.items[i]))
            return false;
    }
    return found.n_items ||
           tc_fail(d->err, at,
                   "the fields of %s come from its class, which no C++ file in this folder or the "
                   "one above defines; add --from FILE.cpp, with the file that does",
                   d->request.symbols.items[0]);
}

static bool draft_functions(drafter *d)
{
    d->request.paths = d->by_language[TC_LANGUAGE_C];
    /* Portable C has no vector types. */
    d->draft.takes_ipu_path |=
        d->ipu_signs && !d->draft.has_assembly && d->draft.device->arch_version;
    d->request.is_for_device = d->draft.takes_ipu_path;
    if (!tc_survey_functions(&d->request, &d->survey, d->err))
        return false;
    if (d->draft.has_assembly) {
        tc_draft_labels(&d->draft, &d->survey, d->labels, d->request.wanted);
        return d->draft.test_names.n_items ||
               tc_fail(d->err, TC_IN_FILE(d->assembly.items[0]),
                       "no C function gives the fields of a label here; call the reference for the "
                       "label NAME either NAME or NAME_reference");
    }
    tc_draft_functions(&d->draft, &d->survey, d->request.wanted);
    return d->survey.n_kernels ||
           tc_fail(d->err, TC_IN_FILE(d->request.paths.items[0]),
                   "there is no kernel here; a kernel is not static, and has the form void "
                   "NAME(const struct ... *v, unsigned worker, unsigned workers)");
}

/* The device's classes, and the portable ones if they compile, as they are the reference. */
static bool survey_both(drafter *d)
{
    tc_survey_request request = d->request;
    request.is_for_device = true;
    if (!tc_survey_classes(&request, &d->survey, d->err))
        return false;
    request = d->request;
    request.held_messages = &d->unshown;
    if (tc_survey_classes(&request, &d->portable, d->err))
        return true;
    tc_survey_free(&d->portable);
    return !d->err->is_system;
}

static bool survey_classes(drafter *d)
{
    tc_draft *draft = &d->draft;
    d->request.paths = d->by_language[TC_LANGUAGE_CXX];
    if (draft->has_assembly || draft->takes_ipu_path)
        return survey_both(d);
    tc_survey_request request = d->request;
    request.held_messages = d->ipu_signs && draft->device->arch_version ? &d->unshown : NULL;
    if (tc_survey_classes(&request, &d->survey, d->err))
        return true;
    if (!request.held_messages || d->err->is_system)
        return false;
    tc_survey_free(&d->survey);
    request.held_messages = NULL;
    request.is_for_device = draft->takes_ipu_path = true;
    return tc_survey_classes(&request, &d->survey, d->err);
}

static bool fail_no_class(const drafter *d)
{
    const tc_survey *survey = &d->survey;
    const tc_loc at = TC_IN_FILE(d->request.paths.items[0]);
    if (survey->templates.n_items)
        return tc_fail(d->err, at,
                       "%s is a template that nothing instantiates; give its arguments, as in "
                       "--class '%s<float>'",
                       survey->templates.items[0], survey->templates.items[0]);
    if (survey->other_symbols.n_items)
        return tc_fail(d->err, at,
                       "%s at a label of the assembly, such as %s; add the file of that class with "
                       "--from, or name the class and its arguments with --class",
                       d->request.wanted ? "the class of --class does not start"
                                         : "no class here starts",
                       survey->other_symbols.items[0]);
    return tc_fail(d->err, at,
                   "there is no vertex here; a vertex is a class that derives from poplar::Vertex, "
                   "MultiVertex or SupervisorVertex, and has a compute()");
}

/* Lists names in a comment of the draft, and says so on standard error. */
static void list_left_out(drafter *d, tc_words names, const char *what)
{
    if (!names.n_items)
        return;
    tc_text_printf(&d->draft.out,
                   "\n# These %s. Name one with --class 'NAME<ARGUMENTS>' to get its test.\n",
                   what);
    for (size_t i = 0; i < names.n_items; i++)
        tc_text_printf(&d->draft.out, "#   %s\n", names.items[i]);
    tc_print(stderr, "tilecheck: note: some %s (%zu in all); the end of the spec lists them\n",
             what, names.n_items);
}

static bool draft_classes(drafter *d)
{
    const tc_survey *survey = &d->survey;
    if (!survey_classes(d))
        return false;
    if (!survey->n_kernels)
        return fail_no_class(d);
    d->draft.has_broken_half = d->ipu_signs & TC_SIGN_OF_HALVES && d->unshown.length;
    for (const tc_found_kernel *it = survey->kernels; it < survey->kernels + survey->n_kernels;
         it++)
        if (!tc_draft_class(&d->draft, it, tc_survey_find(&d->portable, it->name), d->err))
            return false;
    char limit[80];
    snprintf(limit, sizeof limit, "classes are beyond the limit of %d", TC_SURVEY_CLASSES_MAX);
    list_left_out(d, survey->beyond_limit, limit);
    list_left_out(d, survey->templates, "templates have no explicit instantiation");
    if (!d->request.wanted)
        list_left_out(d, survey->other_symbols,
                      "labels of the assembly match no class that was found");
    if (survey->n_kernels > MANY_TESTS)
        tc_print(stderr,
                 "tilecheck: note: the spec has %zu tests, and a first run compiles each for some "
                 "seconds; --class NAME gives fewer\n",
                 survey->n_kernels);
    return true;
}

bool tc_draft_print(const tc_args *args, tc_error *err)
{
    drafter d = {.draft = {.args = args, .arena = args->arena}, .err = err};
    tc_text_puts(&d.draft.out, heading);
    bool ok = read_arguments(&d) && (!d.draft.has_assembly || complete_assembly(&d));
    if (ok) {
        d.draft.takes_ipu_path &= !d.draft.has_assembly && d.draft.device->arch_version;
        d.draft.takes_ipu_path |= d.mixes_languages;
        ok = (d.by_language[TC_LANGUAGE_CXX].n_items ? draft_classes : draft_functions)(&d) &&
             (!(d.draft.out.failed || args->arena->failed) || tc_fail_memory(err));
    }
    if (ok)
        fputs(tc_text_string(&d.draft.out), stdout);
    tc_text_free(&d.draft.out);
    tc_text_free(&d.unshown);
    tc_survey_free(&d.survey);
    tc_survey_free(&d.portable);
    tc_arena_free(&d.files.arena);
    return ok;
}
