/* The survey of classes: chooses among those that the sources mention, and has the compiler
 * describe and name them all at once. */
#include "engine/compile/poplar_device.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/poplar_symbol.h"
#include "engine/compile/survey.h"
#include "engine/support/suggest.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    const tc_survey_request *request;
    tc_survey *survey;
    tc_arena *arena;
    tc_recipe recipe;
    tc_census *censuses; /* of each unit */
    size_t n_chosen;
    tc_error *err;
} surveyor;

/* What compilers write, and what a spec writes for it. A longer text comes before its parts. */
static const char *const respellings[][2] = {
    {"{anonymous}::", ""},
    {"(anonymous namespace)::", ""},
    {"poplar::IeeeHalf", "half"},
    {"poplar::quarter", "quarter"},
    {"_Float16", "half"},
    {"__fp16", "half"},
    {"wchar_t", "long"},
    {"char32_t", "unsigned long"},
    {"long long unsigned int", "unsigned long long"},
    {"long long int", "long long"},
    {"long unsigned int", "unsigned long"},
    {"long int", "long"},
    {"short unsigned int", "unsigned short"},
    {"short int", "short"},
    {" >", ">"},
};

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool starts_with_word(const char *at, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && !(is_in_word(at[-1]) && is_in_word(*at)) &&
           !(is_in_word(at[length - 1]) && is_in_word(at[length]));
}

/* From a function's signature, which ends in "= TEXT]". Numbers lose their suffixes. */
static void respell(const char *signature, tc_text *name)
{
    for (const char *at = strstr(signature, "= ") + strlen("= "); at[1];) {
        size_t i = 0;
        while (i < TC_COUNT(respellings) && !starts_with_word(at, respellings[i][0]))
            i++;
        const size_t n_digits = is_in_word(at[-1]) ? 0 : strspn(at, "0123456789");
        if (i < TC_COUNT(respellings)) {
            tc_text_puts(name, respellings[i][1]);
            at += strlen(respellings[i][0]);
        } else if (n_digits) {
            tc_text_append(name, at, n_digits);
            at += n_digits + strspn(at + n_digits, "UL");
        } else {
            tc_text_append(name, at++, 1);
        }
    }
}

static const char *ask_name(const char *(*spell)(unsigned), tc_arena *arena)
{
    tc_text name = {0};
    respell(spell(0), &name);
    if (spell(1))
        tc_text_truncate(&name, strcspn(tc_text_string(&name), "<"));
    for (unsigned i = 1; spell(i); i++) {
        tc_text_puts(&name, i == 1 ? "<" : ", ");
        respell(spell(i), &name);
    }
    tc_text_puts(&name, spell(1) ? ">" : "");
    return tc_text_take(&name, arena);
}

/* What is left of a symbol behind a class's name; NULL if it starts otherwise. Only the words are
 * compared. A compiler leaves default arguments out of a name, so some may be left. */
static const char *match_symbol(const char *symbol, const char *name)
{
    for (symbol += strlen(TC_RUN_CODELET);; symbol++, name++) {
        const bool has_break = *name && !isalnum((unsigned char)*name);
        if ((has_break || !*name) && isalnum((unsigned char)*symbol))
            return NULL;
        while (*name && !isalnum((unsigned char)*name))
            name++;
        while (*symbol && (has_break || !*name) && !isalnum((unsigned char)*symbol))
            symbol++;
        if (!*name)
            return symbol;
        if (*symbol != *name)
            return NULL;
    }
}

static bool may_have_symbol(const surveyor *s, const tc_class_mention *mention)
{
    const tc_words symbols = s->request->symbols;
    for (size_t i = 0; i < symbols.n_items; i++)
        if (strstr(symbols.items[i], mention->bare))
            return true;
    return symbols.n_items == 0;
}

/* Whether `wanted`, up to its arguments, is the end of the class's full name. */
static bool is_wanted(const surveyor *s, const tc_class_mention *mention)
{
    const char *wanted = s->request->wanted;
    if (!wanted)
        return may_have_symbol(s, mention);
    const char *full = tc_census_full_name(mention, s->arena);
    wanted += strspn(wanted, ": ");
    const size_t length = strcspn(wanted, "< "), own = full ? strcspn(full, "< ") : 0;
    return full && length <= own && memcmp(full + own - length, wanted, length) == 0 &&
           (length == own || full[own - length - 1] == ':');
}

static bool is_instantiated(const surveyor *s, const char *bare)
{
    for (const tc_census *c = s->censuses; c < s->censuses + s->recipe.n_units; c++)
        for (size_t i = 0; i < c->n_mentions; i++)
            if (!c->mentions[i].is_template && strcmp(c->mentions[i].bare, bare) == 0)
                return true;
    return false;
}

static void add_once(tc_words *words, const char *word, tc_arena *arena)
{
    if (word && !tc_words_has(*words, word))
        tc_words_add(words, arena, word);
}

/* Returns a census with only the mentions that are to be described. */
static tc_census choose(surveyor *s, const tc_census *census)
{
    const char *arguments = s->request->wanted ? strchr(s->request->wanted, '<') : NULL;
    tc_census chosen = *census;
    chosen.mentions = TC_NEW(s->arena, tc_class_mention, census->n_mentions);
    chosen.n_mentions = 0;
    for (size_t i = 0; chosen.mentions && i < census->n_mentions; i++) {
        tc_class_mention mention = census->mentions[i];
        if (!is_wanted(s, &mention) || (arguments && s->n_chosen))
            continue;
        if (arguments)
            mention.text = tc_arena_printf(s->arena, "%s%s", mention.bare, arguments);
        if (mention.is_template && !arguments) {
            if (!is_instantiated(s, mention.bare))
                add_once(&s->survey->templates, tc_census_full_name(&mention, s->arena), s->arena);
        } else if (s->n_chosen++ < TC_SURVEY_CLASSES_MAX) {
            chosen.mentions[chosen.n_mentions++] = mention;
        } else {
            tc_words_add(&s->survey->beyond_limit, s->arena,
                         tc_census_full_name(&mention, s->arena));
        }
    }
    return chosen;
}

static bool lacks_compute(const surveyor *s, const char *bare)
{
    for (size_t i = 0; i < s->recipe.n_units; i++)
        if (tc_census_defines_compute(&s->censuses[i], bare))
            return false;
    return true;
}

static bool describe(const surveyor *s, tc_unit *unit, const tc_census *chosen)
{
    tc_recipe alone = s->recipe;
    alone.units = unit;
    alone.n_units = 1;
    tc_debug_data *debug = TC_NEW(s->arena, tc_debug_data, 1);
    if (!debug || !tc_poplar_glue_census(&alone, chosen, s->request->is_for_device, s->arena))
        return tc_fail_memory(s->err);
    tc_library *library = &s->survey->libraries[s->survey->n_libraries++];
    if (!tc_library_load(&alone, s->arena, s->arena, library, s->err))
        return false;
    for (size_t i = 0; i < chosen->n_mentions; i++) {
        const char *describer = tc_arena_printf(s->arena, TC_GLUE_DESCRIBE "_%zu", i);
        const char *speller = tc_arena_printf(s->arena, TC_GLUE_SPELL "_%zu", i);
        const tc_function spell =
            describer && speller ? tc_library_function(library, speller) : NULL;
        const char *name = spell ? ask_name((const char *(*)(unsigned))spell, s->arena) : NULL;
        const tc_poplar_class *described =
            name ? tc_poplar_class_from(library, describer, debug, name, s->arena) : NULL;
        if (described && described->size_bytes)
            tc_survey_add(s->survey, (tc_found_kernel){name, NULL, described,
                                                       lacks_compute(s, chosen->mentions[i].bare)});
    }
    return !s->arena->failed || tc_fail_memory(s->err);
}

/* The class whose name leaves the least of the symbol over. */
static const tc_found_kernel *find_owner(const tc_survey *survey, const char *symbol)
{
    const tc_found_kernel *owner = NULL;
    const char *least = symbol;
    for (size_t i = 0; i < survey->n_kernels; i++) {
        const char *name = survey->kernels[i].name, *rest = match_symbol(symbol, name);
        if (rest && rest > least && (!*rest || strchr(name, '<'))) {
            owner = &survey->kernels[i];
            least = rest;
        }
    }
    return owner;
}

static void keep_owners_of_symbols(const surveyor *s)
{
    const tc_words symbols = s->request->symbols;
    const tc_survey all = *s->survey;
    s->survey->kernels = NULL;
    s->survey->n_kernels = 0;
    for (size_t i = 0; i < symbols.n_items; i++) {
        const tc_found_kernel *owner = find_owner(&all, symbols.items[i]);
        if (owner)
            tc_survey_add(s->survey, *owner);
        else
            tc_words_add(&s->survey->other_symbols, s->arena, symbols.items[i]);
    }
}

static bool fail_unknown_class(const surveyor *s)
{
    tc_suggest suggest;
    const char *wanted = s->request->wanted;
    const char *typed = tc_arena_string(s->arena, wanted, strcspn(wanted, "<"));
    tc_words names = {0};
    for (const tc_census *c = s->censuses; typed && c < s->censuses + s->recipe.n_units; c++) {
        for (size_t i = 0; i < c->n_mentions; i++) {
            tc_class_mention plain = c->mentions[i];
            plain.text = plain.bare;
            add_once(&names,
                     strchr(typed, ':') ? tc_census_full_name(&plain, s->arena) : plain.bare,
                     s->arena);
        }
    }
    if (s->arena->failed)
        return tc_fail_memory(s->err);
    tc_suggest_start(&suggest, typed);
    for (size_t i = 0; i < names.n_items; i++)
        tc_suggest_offer(&suggest, names.items[i]);
    return tc_fail(s->err, TC_NOWHERE, "the sources define no vertex class '%.80s'; %s", typed,
                   names.n_items ? tc_suggest_hint(&suggest) : "they have none at all");
}

static bool take_censuses(surveyor *s)
{
    const tc_survey_request *request = s->request;
    tc_recipe *recipe = &s->recipe;
    if (!tc_survey_start(request, s->survey, recipe, s->err))
        return false;
    tc_words_add(&recipe->flags, s->arena,
                 tc_arena_printf(s->arena, "-DTC_WORKERS=%" PRIu32, request->device->n_workers));
    if ((request->is_for_device &&
         !tc_poplar_device_flags(recipe, request->device, s->arena, s->err)) ||
        !tc_recipe_preprocess(recipe, s->arena, s->err))
        return false;
    s->censuses = TC_NEW(s->arena, tc_census, recipe->n_units);
    for (size_t i = 0; s->censuses && i < recipe->n_units; i++)
        if (strstr(recipe->units[i].preprocessed, "tilecheck::reflect"))
            s->censuses[i] = tc_census_take(recipe->units[i].preprocessed, s->arena);
    return !s->arena->failed || tc_fail_memory(s->err);
}

bool tc_survey_classes(const tc_survey_request *request, tc_survey *survey, tc_error *err)
{
    surveyor s = {.request = request, .survey = survey, .arena = &survey->arena, .err = err};
    if ((request->wanted && !tc_poplar_check_name(request->wanted, TC_NOWHERE, err)) ||
        !take_censuses(&s))
        return false;
    for (size_t i = 0; i < s.recipe.n_units; i++) {
        const tc_census chosen = choose(&s, &s.censuses[i]);
        if (s.arena->failed)
            return tc_fail_memory(err);
        if (chosen.n_mentions && !describe(&s, &s.recipe.units[i], &chosen))
            return false;
    }
    if (request->wanted && !s.n_chosen && !survey->templates.n_items)
        return fail_unknown_class(&s);
    if (request->symbols.n_items)
        keep_owners_of_symbols(&s);
    return !s.arena->failed || tc_fail_memory(err);
}
