/* printf, and the message of a kernel that stops itself. Their reads of strings are not checked. */
#include "engine/support/text.h"
#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"
#include "engine/numeric/real.h"

static const char *string_at(const tc_core *core, uint32_t address)
{
    const tc_device *device = core->device;
    return address >= device->first_address && address < device->end_address &&
                   memchr(core->memory + address, '\0', device->end_address - address)
               ? (const char *)core->memory + address
               : "(no string)";
}

void tc_do_fail(tc_core *core, const tc_op *op, const tc_action *action)
{
    const char *star = action->n_taken ? strchr(action->text, '*') : NULL;
    tc_core_report(core, op, TC_CRASH, TC_NO_ADDRESS, "stops: %.*s%s%s",
                   (int)(star ? (size_t)(star - action->text) : strlen(action->text)), action->text,
                   star ? string_at(core, tc_taken(core, action, 0).word.bits) : "",
                   star ? star + 1 : "");
    tc_core_stop(core);
}

typedef struct {
    const tc_core *core;
    const tc_action *action;
    size_t n_used; /* of its words */
    tc_text out;
} printer;

static uint64_t next_argument(printer *p, size_t n_words)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < n_words && p->n_used < p->action->n_taken; i++)
        bits |= (uint64_t)tc_taken(p->core, p->action, p->n_used++).word.bits << 32 * i;
    return bits;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
/* `format` has the flags, the width and the precision, and this completes it for the host. */
static void print_argument(printer *p, tc_phrase format, const char *length, char conversion)
{
    const uint32_t bits = length[0] == 'h' ? length[1] == 'h' ? 8 : 16
                          : length[0] == 'j' || (length[0] == 'l' && length[1] == 'l') ? 64
                                                                                       : 32;
    if (strchr("aAeEfFgG", conversion)) {
        tc_phrase_add(&format, "%c", conversion);
        tc_text_printf(&p->out, format.text, tc_f64_value(next_argument(p, 2)));
    } else if (conversion == 's') {
        tc_phrase_add(&format, "s");
        tc_text_printf(&p->out, format.text, string_at(p->core, (uint32_t)next_argument(p, 1)));
    } else if (conversion == 'c') {
        tc_phrase_add(&format, "c");
        tc_text_printf(&p->out, format.text, (int)next_argument(p, 1));
    } else if (conversion == 'p') {
        tc_text_printf(&p->out, "0x%x", (unsigned)next_argument(p, 1));
    } else if (strchr("diouxX", conversion)) {
        const uint64_t high = next_argument(p, (bits + 31) / 32) << (64 - bits);
        tc_phrase_add(&format, "ll%c", conversion);
        tc_text_printf(&p->out, format.text,
                       strchr("di", conversion) ? (long long)high >> (64 - bits)
                                                : (long long)(high >> (64 - bits)));
    } else {
        tc_text_append(&p->out, &conversion, 1);
    }
}
#pragma GCC diagnostic pop

/* From the '%'. Returns where the format goes on. */
static const char *print_conversion(printer *p, const char *at)
{
    enum { SPECIFIER_BYTES_MAX = 32 };
    tc_phrase format = {"%"};
    for (at++; *at && strchr("-+ #.*0123456789", *at) && strlen(format.text) < SPECIFIER_BYTES_MAX;
         at++) {
        if (*at == '*')
            tc_phrase_add(&format, "%d", (int)next_argument(p, 1));
        else
            tc_phrase_add(&format, "%c", *at);
    }
    const char *conversion = at + strspn(at, "hlLjzt");
    if (!*conversion)
        return conversion;
    print_argument(p, format, at, *conversion);
    return conversion + 1;
}

/* Standard output belongs to the verdicts, and a second look has nothing new to say. */
void tc_do_print(tc_core *core, const tc_op *op, const tc_action *action)
{
    (void)op;
    printer p = {core, action, .n_used = 0};
    const char *at = action->text ? action->text : string_at(core, (uint32_t)next_argument(&p, 1));
    while (*at) {
        const size_t length = strcspn(at, "%");
        tc_text_append(&p.out, at, length);
        at = at[length] ? print_conversion(&p, at + length) : at + length;
    }
    if (!core->tile->turn->program->runs_in_lockstep)
        fputs(tc_text_string(&p.out), stderr);
    *tc_given(core, action, 0) = tc_slot_known((uint32_t)p.out.length);
    tc_text_free(&p.out);
}
