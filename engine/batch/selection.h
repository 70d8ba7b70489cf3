/* Selects the cases of a batch. Every one is vetted here, before any runs. */
#ifndef TC_BATCH_SELECTION_H
#define TC_BATCH_SELECTION_H

#include "engine/batch/ordinals.h"
#include "engine/spec/specs.h"
#include "engine/support/hash.h"

enum { TC_SHARDS_MAX = 100000 };

typedef struct {
    uint32_t index, count; /* from 1; both 0: not sharded */
} tc_shard;

bool tc_shard_parse(const char *text, tc_shard *shard); /* "I/N" */
/* By a hash of the id, so that a case stays in its shard when others come and go. */
bool tc_shard_holds(tc_shard shard, const char *id);

typedef struct {
    const char *const *patterns; /* -k */
    size_t n_patterns;
    const char *failed_in; /* a run folder, or NULL */
    bool has_nightly;
    tc_shard shard;
} tc_filter;

typedef struct {
    void (*report)(const tc_error *error, void *context); /* called for each error in a case */
    /* If set, it is called very often, and a yes makes the selection fail. */
    bool (*should_stop)(void *context);
    void *report_context; /* for both */
    /* If set, sees each case that matches, even if it is left to the night or another shard. */
    bool (*visit)(void *context, const tc_case *c, tc_error *err);
    void *visit_context;
} tc_selection_hooks;

/* Fails if the hooks ask for a stop. */
bool tc_selection_check_no_stop(const tc_selection_hooks *hooks, tc_error *err);

typedef struct {
    tc_ordinals cases;      /* this shard's */
    bool shard_takes_nonce; /* one of them has `nonce: random` */
    /* These are of the whole batch, so all its shards agree on them. */
    uint64_t n_cases, n_undefined, n_without_kernel, n_nightly_left;
    uint64_t n_failures_gone; /* failures of `failed_in` that the specs do not have */
    bool failed_in_is_unfinished, takes_nonce;
    tc_hash hash;             /* of the ordinals */
    const char *idle_pattern; /* one that matched no case, or NULL */
} tc_selection;

/* Selecting nothing is an error, but a shard may be empty. Free `cases` whatever it returns. */
bool tc_select(const tc_specs *specs, const tc_filter *filter, const tc_selection_hooks *hooks,
               tc_selection *selection, tc_error *err);

#endif
