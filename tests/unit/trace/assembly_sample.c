/* Follows the path, and fills in the profile and the history as the simulator would. */
#include "tests/unit/trace/assembly_sample.h"

#include <string.h>

static uint32_t find_or_add_line(assembly_sample *s, uint32_t number, const char *text)
{
    uint32_t i = 0;
    while (i < s->profile.n_lines && s->lines[i].source.line != number + 1)
        i++;
    if (i == s->profile.n_lines)
        s->lines[s->profile.n_lines++] =
            (tc_profile_line){.address = SAMPLE_CODE_ADDRESS + 4 * number,
                              .source = {.file = "k.S", .line = number + 1},
                              .text = text};
    return i;
}

void assembly_sample_make(assembly_sample *s, const char *const *instructions, const char *path)
{
    const size_t n_turns = strlen(path);
    *s = (assembly_sample){.profile = {.kernel = "k", .n_vertices = 1, .lines = s->lines},
                           .vertex = {.step = 1, .tile = 3, .n_histories = 1, s->histories},
                           .histories = {{1, n_turns, n_turns, s->issued}}};
    for (size_t turn = 0; turn < n_turns; turn++) {
        const uint32_t number = (uint32_t)(path[turn] - 'a');
        const uint32_t line = find_or_add_line(s, number, instructions[number]);
        s->lines[line].count++;
        s->lines[line].cycles += 6;
        s->writes[turn] = (tc_register_write){.bits = number};
        s->issued[turn] = (tc_issued){line, 6 * turn, 1, &s->writes[turn]};
    }
    sample_make(&s->base, 0);
    s->base.activities[1].is_simulated = true;
    tc_record *record = &s->base.record;
    record->outcome.cycles = 6 * n_turns;
    record->outcome.cycles_origin = TC_CYCLES_SIMULATED;
    record->n_profiles = record->n_vertices = 1;
    record->profiles = &s->profile;
    record->vertices = &s->vertex;
}
