/* Runs examples, and makes sure that every row of the instruction table has one. */
#include "tests/unit/isa/examples.h"

#include "engine/ipu/machine_state.h"
#include "engine/isa/assembler/assembler.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/instructions/float_math.h"
#include "engine/isa/instructions/table.h"
#include "engine/isa/simulator/vertex_run.h"
#include "engine/model/model.h"

#include <stdlib.h>

static const tc_interval open_memory[] = {{0x60000, 0x68000}, {0x80000, 0x90000}};

static struct {
    const tc_example *examples;
    size_t count;
} lists[256];
static size_t n_lists;

void tc_examples_register(const tc_example *examples, size_t count)
{
    if (n_lists == TC_COUNT(lists))
        abort();
    lists[n_lists].examples = examples;
    lists[n_lists++].count = count;
}

/* All that an example can set or expect. */
typedef struct {
    tc_word registers[TC_REGISTER_COUNT], csrs[TC_CSR_COUNT], accumulators[TC_ACCUMULATORS];
    tc_word weights[2 * TC_WEIGHTS];
    bool is_csr_named[TC_CSR_COUNT];
    uint8_t memory[TC_ADDRESS_END], unknown[TC_ADDRESS_END];
    uint32_t kinds;
    int64_t cycles;
} snapshot;

/* Where an example stands, for messages. */
typedef struct {
    const tc_example *example;
    const char *file;
    unsigned line;
} origin;

static origin running;
static snapshot wanted;

#define EXPECT(holds, fmt, ...)                                                    \
    tc_test_check((holds), running.file, running.line, "\"%s\" from \"%s\": " fmt, \
                  running.example->code, running.example->before, __VA_ARGS__)

static tc_word parse_word(const char *text)
{
    if (strchr(text, '.'))
        return (tc_word){tc_f32_bits(strtof(text, NULL)), 0};
    if (!strchr(text, '?'))
        return (tc_word){(uint32_t)strtoll(text, NULL, 0), 0};
    tc_word word = {0};
    for (const char *digit = text + strlen("0x"); *digit; digit++) {
        const char alone[] = {*digit, '\0'};
        word.bits = word.bits << 4 | (*digit == '?' ? 0xb : (uint32_t)strtoul(alone, NULL, 16));
        word.unknown = word.unknown << 4 | (*digit == '?' ? 0xf : 0);
    }
    return word;
}

static bool parse_verdict(const char *name, const char *value)
{
    if (strcmp(name, "cycles") == 0)
        return (wanted.cycles = strtoll(value, NULL, 0)) > 0;
    for (size_t kind = 0; kind < TC_KIND_COUNT; kind++) {
        if (strcmp(name, kind == TC_NOTE ? "note" : "finding") == 0 &&
            strcmp(value, kind == TC_NOTE ? "yes" : tc_kinds[kind].name) == 0) {
            wanted.kinds |= TC_KIND_BIT(kind);
            return true;
        }
    }
    return false;
}

static void set_words(tc_word *words, size_t count, const char *name, size_t number, tc_word word)
{
    for (size_t i = 0; i < count; i++)
        if (i == number || strchr(name, '*'))
            words[i] = word;
}

static bool apply_setting(const char *name, const char *value)
{
    const tc_word word = parse_word(value);
    const unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 0);
    for (size_t csr = 0; csr < TC_CSR_COUNT; csr++) {
        if (strcmp(name, tc_csrs[csr].name) == 0) {
            wanted.csrs[csr] = word;
            return wanted.is_csr_named[csr] = true;
        }
    }
    if (name[0] == '[' && number + 4 <= TC_ADDRESS_END) {
        memcpy(wanted.memory + number, &word.bits, 4);
        memcpy(wanted.unknown + number, &word.unknown, 4);
    } else if (strncmp(name, "acc", 3) == 0 && number < TC_ACCUMULATORS) {
        set_words(wanted.accumulators, TC_ACCUMULATORS, name, number, word);
    } else if (name[0] == 'w' && number < TC_COUNT(wanted.weights)) {
        set_words(wanted.weights, TC_COUNT(wanted.weights), name, number, word);
    } else if ((name[0] == 'm' || name[0] == 'a') && number < TC_A0) {
        wanted.registers[number + (name[0] == 'a' ? TC_A0 : TC_M0)] = word;
    } else {
        return parse_verdict(name, value);
    }
    return true;
}

static void apply_settings(const char *settings)
{
    char name[32], value[32];
    for (int used; settings[strspn(settings, " ")]; settings += used) {
        const bool is_read = sscanf(settings, " %31[^= ]=%31s%n", name, value, &used) == 2;
        if (!EXPECT(is_read && apply_setting(name, value), "cannot read \"%s\"", settings))
            return;
    }
}

static void set_up(tc_core *core)
{
    memcpy(wanted.registers, core->registers, sizeof wanted.registers);
    memcpy(wanted.csrs, core->csrs, sizeof wanted.csrs);
    memcpy(wanted.accumulators, core->accumulators, sizeof wanted.accumulators);
    for (const tc_interval *it = open_memory; it < open_memory + TC_COUNT(open_memory); it++) {
        memset(wanted.memory + it->start, 0, it->end - it->start);
        memset(wanted.unknown + it->start, 0, it->end - it->start);
    }
    tc_common_state *common = &core->tile->common;
    for (size_t i = 0; i < TC_COUNT(wanted.weights); i++)
        wanted.weights[i] = tc_weight_word(common, i / 2, i % 2);
    apply_settings(running.example->before);
    memcpy(common->weights, wanted.weights, sizeof wanted.weights);
    for (size_t i = 0; i < TC_COUNT(wanted.weights); i++)
        common->loaded |= (uint64_t)(wanted.weights[i].unknown != UINT32_MAX) << i / 2;
    memcpy(core->registers, wanted.registers, sizeof wanted.registers);
    memcpy(core->csrs, wanted.csrs, sizeof wanted.csrs);
    core->unset_quarter_settings = 0;
    memcpy(core->accumulators, wanted.accumulators, sizeof wanted.accumulators);
    for (const tc_interval *it = open_memory; it < open_memory + TC_COUNT(open_memory); it++) {
        memcpy(core->memory + it->start, wanted.memory + it->start, it->end - it->start);
        memcpy(tc_unknown_memory + it->start, wanted.unknown + it->start, it->end - it->start);
    }
    memset(wanted.is_csr_named, 0, sizeof wanted.is_csr_named);
    wanted.is_csr_named[TC_CSR_FP_STS] = true;
    wanted.kinds = 0;
    wanted.cycles = -1;
    apply_settings(running.example->after);
}

static void compare_word(const char *name, size_t number, tc_word actual, tc_word expected)
{
    EXPECT(actual.unknown == expected.unknown && !((actual.bits ^ expected.bits) & ~actual.unknown),
           "%s (0x%zx) is 0x%08x with unknown bits 0x%08x, not 0x%08x with 0x%08x", name, number,
           actual.bits, actual.unknown, expected.bits, expected.unknown);
}

static tc_word word_at(const uint8_t *bytes, const uint8_t *unknown, uint32_t address)
{
    return (tc_word){(uint32_t)tc_quick_marks(bytes + address, 4),
                     (uint32_t)tc_quick_marks(unknown + address, 4)};
}

static void compare_memory(const uint8_t *memory, tc_interval range)
{
    const size_t size = range.end - range.start;
    if (memcmp(memory + range.start, wanted.memory + range.start, size) != 0 ||
        memcmp(tc_unknown_memory + range.start, wanted.unknown + range.start, size) != 0)
        for (uint32_t at = range.start; at < range.end; at += 4)
            compare_word("memory", at, word_at(memory, tc_unknown_memory, at),
                         word_at(wanted.memory, wanted.unknown, at));
    memset(tc_unknown_memory + range.start, 0, size);
}

static void compare(const tc_core *core)
{
    for (size_t i = 0; i < TC_REGISTER_COUNT; i++)
        compare_word(tc_register_names[i], i, core->registers[i], wanted.registers[i]);
    for (size_t i = 0; i < TC_CSR_COUNT; i++)
        if (wanted.is_csr_named[i])
            compare_word(tc_csrs[i].name, tc_csrs[i].index, core->csrs[i], wanted.csrs[i]);
    for (size_t i = 0; i < TC_ACCUMULATORS; i++)
        compare_word("accumulator", i, core->accumulators[i], wanted.accumulators[i]);
    for (size_t i = 0; i < TC_COUNT(wanted.weights); i++)
        compare_word("word of the weights", i, tc_weight_word(&core->tile->common, i / 2, i % 2),
                     wanted.weights[i]);
    for (size_t i = 0; i < TC_COUNT(open_memory); i++)
        compare_memory(core->memory, open_memory[i]);
}

static void run_example(const tc_turn *turn, tc_turn_result *result)
{
    tc_recorder recorder;
    tc_tile_run *tile = tc_vertex_run_start(turn, &recorder);
    REQUIRE(tile);
    const tc_area areas[] = {{"plain memory", open_memory[0], true},
                             {"interleaved memory", open_memory[1], true}};
    tc_checker_add_areas(turn->checker, areas, TC_COUNT(areas));
    const bool is_supervisor = tile->linked->entry->is_supervisor;
    tc_core *core = &tile->cores[is_supervisor ? TC_SUPERVISOR : 0];
    set_up(core);
    tc_issue_all(tile, &recorder);
    compare(core);
    /* Without the exit or the return that was added. */
    const int64_t cycles = ((int64_t)core->context.cycle - 6) / (is_supervisor ? 1 : 6);
    EXPECT(wanted.cycles < 0 || cycles == wanted.cycles, "it takes %d cycles", (int)cycles);
    tc_vertex_run_finish(tile, &recorder, result);
}

static bool bind_nothing(const tc_vertex *vertex, uint32_t address, tc_arena *arena,
                         tc_state_image *state)
{
    (void)vertex, (void)address, (void)arena;
    *state = (tc_state_image){0};
    return true;
}

static bool is_for_supervisor(const tc_example *example)
{
    return strncmp(example->code, ".supervisor", strlen(".supervisor")) == 0;
}

/* NULL, after a failed check, if it does not assemble. */
static const tc_linked *link_example(tc_arena *arena)
{
    const bool is_supervisor = is_for_supervisor(running.example);
    const char *text =
        tc_arena_printf(arena, "%s\n.globl example\n.align 8\nexample:\n%s\n%s\n",
                        is_supervisor ? ".supervisor" : ".worker", running.example->code,
                        is_supervisor ? "br $lr" : "exitz $mzero");
    REQUIRE(text);
    tc_error err = {0};
    const char *device = strstr(running.example->code, "// ipu2\n") ? "ipu2" : "ipu21";
    const tc_object *object =
        tc_assemble(text, strlen(text), "example.s", tc_device_find(device), arena, &err);
    const tc_linked *linked =
        object ? tc_link(&object, 1, "example", TC_NOWHERE, arena, &err) : NULL;
    EXPECT(linked, "%s", err.msg);
    return linked;
}

static void compare_findings(const tc_findings *findings)
{
    uint32_t kinds = 0;
    for (const tc_finding *it = findings->items; it < findings->items + findings->n_items; it++) {
        kinds |= TC_KIND_BIT(it->kind);
        EXPECT(wanted.kinds & TC_KIND_BIT(it->kind), "%s: %s", tc_kinds[it->kind].name,
               it->message);
    }
    for (size_t kind = 0; kind < TC_KIND_COUNT; kind++)
        if (wanted.kinds & TC_KIND_BIT(kind))
            EXPECT(kinds & TC_KIND_BIT(kind), "there is no %s", tc_kinds[kind].name);
}

static void check_example(tc_model *model, tc_arena *arena)
{
    const tc_linked *linked = link_example(arena);
    if (!linked)
        return;
    const tc_executor executor = {tc_simulator.reset, run_example};
    const tc_simulated_code code = {tc_simulator_decode(linked, arena), bind_nothing, NULL};
    const tc_kernel kernel = {.name = "example", .executor = &executor, .code = &code};
    static tc_findings findings;
    tc_findings_start(&findings, arena);
    tc_program program = {
        .arena = arena, .findings = &findings, .device = linked->device, .n_tiles = 1};
    tc_program_add_vertex(
        &program, tc_program_add_step(&program, TC_STEP_COMPUTE, "example"),
        &(tc_vertex){.kernel = &kernel,
                     .n_workers = linked->entry->is_supervisor ? TC_WORKERS_MAX : 1});
    REQUIRE(!arena->failed && tc_machine_load(model->machine, &program));
    tc_outcome outcome;
    tc_model_run(model, &outcome);
    compare_findings(&findings);
}

void tc_examples_check(const tc_example *examples, size_t count, const char *file, unsigned line)
{
    tc_model model;
    tc_arena arena = {0};
    REQUIRE(tc_model_open(&model));
    for (size_t i = 0; i < count; i++) {
        running = (origin){&examples[i], file, line};
        check_example(&model, &arena);
        tc_arena_reset(&arena);
    }
    tc_arena_free(&arena);
    tc_model_close(&model);
}

/* A row that changes the flow counts wherever it stands, since other instructions show what it did.
 */
static size_t list_tested_forms(const tc_linked *linked, const tc_form **forms, size_t n_forms,
                                size_t most)
{
    uint32_t end = linked->n_instructions;
    while (end &&
           strcmp(linked->instructions[--end].form ? linked->instructions[end].form->name : "",
                  is_for_supervisor(running.example) ? "br" : "exitz") != 0)
        continue;
    for (uint32_t place = 0; place < end && running.example->after[0]; place++) {
        const tc_form *form = linked->instructions[place].form;
        size_t seen = 0;
        while (seen < n_forms && forms[seen] != form)
            seen++;
        if (form && seen == n_forms && n_forms < most &&
            (place + 1 == end || form->flags & (TC_CONTROL | TC_SYSTEM)))
            forms[n_forms++] = form;
    }
    return n_forms;
}

TEST(every_row_of_the_instruction_table_has_an_example)
{
    static const tc_form *tested[1024];
    size_t n_tested = 0;
    tc_arena arena = {0};
    for (size_t i = 0; i < n_lists; i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            running = (origin){&lists[i].examples[j], __FILE__, __LINE__};
            const tc_linked *linked = link_example(&arena);
            n_tested =
                linked ? list_tested_forms(linked, tested, n_tested, TC_COUNT(tested)) : n_tested;
            tc_arena_reset(&arena);
        }
    }
    tc_arena_free(&arena);
    for (const tc_form_family *const *family = tc_form_families; *family; family++) {
        for (const tc_form *form = (*family)->forms; form < (*family)->forms + (*family)->n_forms;
             form++) {
            size_t seen = 0;
            while (seen < n_tested && tested[seen] != form)
                seen++;
            CHECK_THAT(seen < n_tested, "row %d of \"%s\", %s, has no example",
                       (int)(form - (*family)->forms), (*family)->title, form->name);
        }
    }
}
