/* `tilecheck plan` assembles an exchange plan, or explains an existing one. */
#include "engine/codelet/expression.h"
#include "engine/exchange/assembler.h"
#include "engine/exchange/explain.h"
#include "engine/exchange/topology.h"
#include "engine/support/file.h"
#include "tools/cli/command.h"

#include <inttypes.h>

static const tc_option options[] = {
    {"--explain", "FILE", "list a plan file or one row, with the cycle of every event", false},
    {0},
};

typedef struct {
    uint32_t sender, count;
    size_t n_receivers;
    uint32_t receivers[TC_TILES_MAX];
} transfer;

static bool read_number(const char *name, const char *text, uint32_t min, uint32_t max,
                        uint32_t *number, tc_error *err)
{
    int64_t value;
    if (tc_expression_evaluate(text, &value) || value < min || value > max)
        return tc_fail(err, TC_NOWHERE,
                       "%s cannot be '%.80s'; give a whole number from %" PRIu32 " to %" PRIu32,
                       name, text, min, max);
    *number = (uint32_t)value;
    return true;
}

static bool read_receivers(const char *text, tc_arena *arena, transfer *t, tc_error *err)
{
    bool is_taken[TC_TILES_MAX] = {false};
    char *rest = tc_arena_string(arena, text, strlen(text));
    if (!rest)
        return tc_fail_memory(err);
    while (rest) {
        uint32_t tile;
        if (!read_number("a receiver", strsep(&rest, ","), 0, TC_TILES_MAX - 1, &tile, err))
            return false;
        if (tile == t->sender)
            return tc_fail(err, TC_NOWHERE,
                           "tile %" PRIu32 " is both sender and receiver; they must differ", tile);
        if (is_taken[tile])
            return tc_fail(err, TC_NOWHERE, "receiver %" PRIu32 " is named twice; name it once",
                           tile);
        is_taken[tile] = true;
        t->receivers[t->n_receivers++] = tile;
    }
    return true;
}

static bool assemble(const tc_args *args, tc_error *err)
{
    transfer t = {0};
    if (!read_number("the sender", args->operands[0], 0, TC_TILES_MAX - 1, &t.sender, err) ||
        !read_receivers(args->operands[1], args->arena, &t, err) ||
        !read_number("the count of words", args->operands[2], 1, TC_COUNT_MAX, &t.count, err))
        return false;
    tc_plan_row sender_row, rows[TC_TILES_MAX];
    if (t.n_receivers == 1) {
        sender_row = tc_assemble_sender(t.sender, t.receivers[0], t.count);
        rows[0] = tc_assemble_receiver(t.receivers[0], t.count);
    } else {
        sender_row = tc_assemble_multicast(t.sender, t.receivers, t.n_receivers, t.count, rows);
    }
    printf("# %s of %" PRIu32 " word%s from tile %" PRIu32 " (physical %" PRIu32
           "), in the standard layout\n",
           t.n_receivers == 1 ? "A lookup" : "A multicast", t.count, tc_plural(t.count), t.sender,
           tc_topology_physical(t.sender));
    tc_plan_file_print(stdout, TC_SENDER, t.sender, &sender_row);
    for (size_t i = 0; i < t.n_receivers; i++)
        tc_plan_file_print(stdout, TC_RECEIVER, t.receivers[i], &rows[i]);
    return true;
}

static bool explain(const char *path, tc_arena *arena, tc_error *err)
{
    tc_text text = {0};
    bool ok = tc_file_read(path, TC_PLAN_BYTES_MAX, &text, err);
    if (ok) {
        const tc_plan_file *file =
            tc_plan_file_scan(path, tc_text_string(&text), text.length, arena, err);
        ok = file && tc_explain_plan(file, stdout, err);
    }
    tc_text_free(&text);
    return ok;
}

static int plan(const tc_args *args)
{
    tc_error err;
    const char *path = tc_args_value(args, "--explain");
    if (args->n_operands != (path ? 0 : 3)) {
        tc_fail(&err, TC_NOWHERE,
                "usage: tilecheck plan SENDER RECEIVERS COUNT, or tilecheck plan --explain FILE");
        return tc_command_fail(&err);
    }
    const bool ok = path ? explain(path, args->arena, &err) : assemble(args, &err);
    return ok ? TC_EXIT_OK : tc_command_fail(&err);
}

const tc_command tc_command_plan = {
    .name = "plan",
    .operands = "SENDER RECEIVERS COUNT | --explain FILE",
    .summary = "print an exchange plan, or disassemble one",
    .details = "Tiles are logical, 0 to 1471. RECEIVERS is one tile for a lookup, or several with "
               "commas between them for a multicast. COUNT is 1 to 4148 words. A row in FILE "
               "is hex words or instructions, and has up to 53248 words.",
    .max_operands = 3,
    .options = {options},
    .run = plan,
};
