/* Picks the valid name that is the fewest edits away from what was typed. */
#include "engine/support/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { NAME_LENGTH_MAX = 63, LISTED_BYTES_MAX = 100, STEM_LENGTH = 3 };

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

/* As with an abbreviation, or a name with a word more or less. */
static bool shares_stem(const char *a, const char *b)
{
    return TC_MIN(strlen(a), strlen(b)) >= STEM_LENGTH &&
           (strncasecmp(a, b, STEM_LENGTH) == 0 || strcasestr(a, b) || strcasestr(b, a));
}

/* The percentage of letters to edit, as the count alone would favour short names. */
static size_t unlikeness(const char *typed, const char *name, size_t distance)
{
    const size_t length = TC_MAX(strlen(typed), strlen(name));
    return 100 * TC_MIN(distance, length) / TC_MAX(length, 1) +
           (shares_stem(typed, name) ? 0 : 100);
}

static void keep_if_near(tc_suggest *suggest, tc_suggest_candidate candidate)
{
    for (size_t i = 0; i < suggest->n_nearest; i++)
        if (strcmp(suggest->nearest[i].name, candidate.name) == 0)
            return;
    size_t place = suggest->n_nearest;
    for (; place > 0 && suggest->nearest[place - 1].unlikeness > candidate.unlikeness; place--)
        if (place < TC_SUGGEST_NEAREST)
            suggest->nearest[place] = suggest->nearest[place - 1];
    if (place < TC_SUGGEST_NEAREST)
        suggest->nearest[place] = candidate;
    suggest->n_nearest += suggest->n_nearest < TC_SUGGEST_NEAREST;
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
    keep_if_near(suggest, (tc_suggest_candidate){name, unlikeness(suggest->typed, name, distance)});
    const size_t used = strlen(suggest->names), room = sizeof suggest->names - used;
    if (strlen(name) + sizeof ", , ..." <= room && (!used || suggest->names[used - 1] != '.'))
        snprintf(suggest->names + used, room, "%s%s", used ? ", " : "", name);
    else if (used && suggest->names[used - 1] != '.')
        snprintf(suggest->names + used, room, ", ...");
}

bool tc_suggest_is_close(const tc_suggest *suggest)
{
    if (suggest->best_distance > (strlen(suggest->typed) + 1) / 3)
        return false;
    /* 'iters' is two edits from 'steps', but likelier to stand for 'iterations'. */
    return suggest->best_distance <= 1 || shares_stem(suggest->typed, suggest->best) ||
           !shares_stem(suggest->typed, suggest->nearest[0].name);
}

const char *tc_suggest_hint(tc_suggest *suggest)
{
    if (!suggest->names[0] && !suggest->best)
        return "there is none to choose from";
    if (tc_suggest_is_close(suggest))
        snprintf(suggest->hint, sizeof suggest->hint, "did you mean '%s'?", suggest->best);
    else if (!suggest->typed[0] || strlen(suggest->names) <= LISTED_BYTES_MAX ||
             suggest->n_nearest < TC_SUGGEST_NEAREST)
        snprintf(suggest->hint, sizeof suggest->hint, "expected one of: %s", suggest->names);
    else
        snprintf(suggest->hint, sizeof suggest->hint, "the nearest names are '%s', '%s' and '%s'",
                 suggest->nearest[0].name, suggest->nearest[1].name, suggest->nearest[2].name);
    return suggest->hint;
}
