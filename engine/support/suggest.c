/* Picks the valid name that is the fewest edits away from what was typed. */
#include "engine/support/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { NAME_LENGTH_MAX = 63 };

static int fold(char c)
{
    return c == '_' ? '-' : tolower((unsigned char)c);
}

/* Edits between two names, where swapping neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t n_a = strlen(a), n_b = strlen(b);
    if (n_a > NAME_LENGTH_MAX || n_b > NAME_LENGTH_MAX)
        return SIZE_MAX;
    uint8_t edits[NAME_LENGTH_MAX + 1][NAME_LENGTH_MAX + 1];
    for (size_t i = 0; i <= n_a; i++) {
        for (size_t j = 0; j <= n_b; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = edits[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            best = TC_MIN(best, TC_MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = TC_MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)best;
        }
    }
    return edits[n_a][n_b];
}

void tc_suggest_start(tc_suggest *suggest, const char *typed)
{
    *suggest = (tc_suggest){.typed = typed, .best_distance = SIZE_MAX};
}

void tc_suggest_offer(tc_suggest *suggest, const char *name)
{
    const size_t distance = edit_distance(suggest->typed, name);
    if (distance < suggest->best_distance) {
        suggest->best = name;
        suggest->best_distance = distance;
    }
    const size_t used = strlen(suggest->names), room = sizeof suggest->names - used;
    if (strlen(name) + sizeof ", , ..." <= room && (!used || suggest->names[used - 1] != '.'))
        snprintf(suggest->names + used, room, "%s%s", used ? ", " : "", name);
    else if (used && suggest->names[used - 1] != '.')
        snprintf(suggest->names + used, room, ", ...");
}

const char *tc_suggest_hint(tc_suggest *suggest)
{
    if (!suggest->names[0] && !suggest->best)
        return "there is none to choose from";
    if (suggest->best_distance <= (strlen(suggest->typed) + 1) / 3)
        snprintf(suggest->hint, sizeof suggest->hint, "did you mean '%s'?", suggest->best);
    else
        snprintf(suggest->hint, sizeof suggest->hint, "expected one of: %s", suggest->names);
    return suggest->hint;
}
