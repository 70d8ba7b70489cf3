/* Keeps a case's findings, and turns repeats and those past the cap into counts. */
#include "engine/support/finding.h"

#include <stdio.h>
#include <string.h>

#define AS_INFO(id, name, meaning) [TC_##id] = {name, meaning},
const tc_kind_info tc_kinds[TC_KIND_COUNT] = {TC_FINDING_KINDS(AS_INFO)};

void tc_findings_start(tc_findings *findings, tc_arena *arena)
{
    findings->arena = arena;
    findings->is_strict = false;
    findings->n_items = 0;
    memset(findings->n_of_kind, 0, sizeof findings->n_of_kind);
}

/* The finding with this message, or else, if the kind is full, its last one. */
static tc_finding *find_earlier(tc_findings *findings, tc_kind kind, const char *message)
{
    tc_finding *last = NULL;
    for (size_t i = 0; i < findings->n_items; i++) {
        if (findings->items[i].kind != kind)
            continue;
        last = &findings->items[i];
        if (strcmp(last->message, message) == 0)
            return last;
    }
    return findings->n_of_kind[kind] == TC_FINDINGS_PER_KIND ? last : NULL;
}

tc_finding *tc_findings_add(tc_findings *findings, tc_kind kind, const char *fmt, ...)
{
    char message[2048];
    va_list args;
    va_start(args, fmt);
    vsnprintf(message, sizeof message, fmt, args);
    va_end(args);

    tc_finding *earlier = find_earlier(findings, kind, message);
    if (earlier) {
        earlier->count++;
        return &findings->overflow;
    }
    const char *kept = tc_arena_string(findings->arena, message, strlen(message));
    tc_finding *finding = &findings->items[findings->n_items++];
    findings->n_of_kind[kind]++;
    *finding = (tc_finding){
        .kind = kind,
        .is_note = kind == TC_NOTE,
        .message = kept ? kept : tc_kinds[kind].meaning,
        .count = 1,
        .tile = -1,
        .worker = -1,
    };
    return finding;
}

void tc_findings_truncate(tc_findings *findings, size_t n_items)
{
    while (findings->n_items > n_items)
        findings->n_of_kind[findings->items[--findings->n_items].kind]--;
}

void tc_findings_remove(tc_findings *findings, tc_finding *finding)
{
    findings->n_of_kind[finding->kind]--;
    findings->n_items--;
    memmove(finding, finding + 1,
            (size_t)(findings->items + findings->n_items - finding) * sizeof *finding);
}

uint32_t tc_findings_kinds(const tc_finding *items, size_t n_items)
{
    uint32_t kinds = 0;
    for (size_t i = 0; i < n_items; i++)
        if (!items[i].is_note)
            kinds |= TC_KIND_BIT(items[i].kind);
    return kinds;
}
