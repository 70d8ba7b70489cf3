/* Each explorer writes its finds to a temporary file, which is read when all have ended. */
#include "tools/search/expedition.h"

#include "engine/batch/interrupt.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/trace/wire.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RECORD_FIND, RECORD_ERROR, RECORD_END };
enum { TICK_MICROSECONDS = 20000 };

typedef struct {
    const tc_expedition *expedition;
    FILE *log;
    pid_t process;
} member;

static bool write_record(const member *m, tc_text *record, tc_error *err)
{
    const bool ok = record->failed ? tc_fail_memory(err)
                                   : tc_file_write_all(fileno(m->log), "a temporary file",
                                                       record->bytes, record->length, err);
    tc_text_free(record);
    return ok;
}

/* A long search says at once what it has found, so that even SIGKILL loses no find. */
static bool log_find(void *context, const tc_find *find, tc_error *err)
{
    const member *m = context;
    tc_arena arena = {0};
    const char *origin = tc_arena_printf(
        &arena, "It was found in %s by: %s --seed %" PRIu64 " --tries %" PRIu64,
        find->shrunk.variant.test.origin->id, m->expedition->command, find->seed, find->n_tries);
    tc_text record = {0};
    tc_wire_put(&record, RECORD_FIND);
    const char *const folders[] = {NULL, m->expedition->save_folder};
    for (size_t i = 0; origin && i < TC_COUNT(folders); i++) {
        const tc_find_text text = tc_find_text_of(&find->shrunk, origin, folders[i], &arena);
        tc_wire_put_string(&record, text.name);
        tc_wire_put_string(&record, text.text);
    }
    if (origin)
        tc_print(stderr, "tilecheck: a case fails with %s. %s\n",
                 tc_kinds[find->shrunk.finding.kind].name, origin);
    record.failed |= arena.failed;
    tc_arena_free(&arena);
    return write_record(m, &record, err);
}

static _Noreturn void become_explorer(member *m, uint64_t seed, tc_exploration_totals *totals,
                                      pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    tc_error err = {0};
    const bool ok =
        getppid() != parent || tc_explore(m->expedition->plan, seed, totals, log_find, m, &err);
    tc_text record = {0};
    tc_wire_put(&record, ok ? RECORD_END : RECORD_ERROR);
    tc_wire_put_bytes(&record, &err, ok ? 0 : sizeof err);
    write_record(m, &record, &err);
    _exit(EXIT_SUCCESS);
}

/* A signal that only this process got is passed on. */
static void await(const member *members, size_t n_members)
{
    for (size_t i = 0; i < n_members; i++) {
        while (waitpid(members[i].process, NULL, WNOHANG) == 0) {
            for (size_t j = i; tc_interrupted() && j < n_members; j++)
                kill(members[j].process, SIGTERM);
            usleep(TICK_MICROSECONDS);
        }
    }
}

static void read_find(tc_expedition *x, tc_wire *in, tc_arena *arena)
{
    tc_find_text texts[2];
    for (size_t i = 0; i < TC_COUNT(texts); i++) {
        texts[i].name = tc_wire_get_string(in);
        texts[i].text = tc_wire_get_string(in);
    }
    if (in->failed)
        return;
    tc_find_text *printed = tc_arena_grow(arena, x->printed, x->n_finds, sizeof *texts);
    tc_find_text *saved = tc_arena_grow(arena, x->saved, x->n_finds, sizeof *texts);
    if (!printed || !saved)
        return;
    x->printed = printed;
    x->saved = saved;
    printed[x->n_finds] = texts[0];
    saved[x->n_finds++] = texts[1];
}

static bool read_log(tc_expedition *x, FILE *log, tc_arena *arena, tc_error *err)
{
    const off_t size_bytes = TC_MAX(lseek(fileno(log), 0, SEEK_END), 0);
    void *bytes = tc_arena_bytes(arena, (size_t)size_bytes);
    if (!bytes)
        return tc_fail_memory(err);
    const ssize_t n_read = pread(fileno(log), bytes, (size_t)size_bytes, 0);
    tc_wire in = tc_wire_over(bytes, n_read > 0 ? (size_t)n_read : 0);
    while (tc_wire_left(&in)) {
        const uint64_t kind = tc_wire_get64(&in);
        if (kind == RECORD_END)
            return !arena->failed || tc_fail_memory(err);
        if (kind == RECORD_FIND) {
            read_find(x, &in, arena);
        } else if (tc_wire_left(&in) == sizeof *err) {
            tc_wire_copy(&in, err, sizeof *err);
            return false;
        }
    }
    tc_error_set(err, TC_NOWHERE, "one of the exploring processes was killed");
    err->is_system = true;
    return false;
}

static size_t start_members(const tc_expedition *x, member *members, tc_exploration_totals *totals,
                            tc_error *err)
{
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    const pid_t parent = getpid();
    for (size_t i = 0; i < x->n_explorers; i++) {
        member *m = &members[i];
        *m = (member){.expedition = x, .log = tmpfile()};
        m->process = m->log ? fork() : -1;
        if (m->process == 0)
            become_explorer(m, x->first_seed + i, totals, parent);
        if (m->process > 0)
            continue;
        tc_fail_errno(err, "tilecheck", "start a process");
        if (m->log)
            fclose(m->log);
        return i;
    }
    return x->n_explorers;
}

static void take_totals(tc_expedition *x, const tc_exploration_totals *totals,
                        const tc_coverage_map *map)
{
    x->n_tries = totals->n_tries;
    x->n_unasked = totals->n_unasked;
    x->first_unasked = totals->first_unasked;
    for (size_t i = 0; i < map->n_points; i++) {
        x->n_lines += !map->points[i].branch;
        x->n_lines_reached += !map->points[i].branch && totals->is_reached[i];
    }
}

bool tc_expedition_run(tc_expedition *expedition, tc_arena *arena, tc_error *err)
{
    const tc_coverage_map *map = &tc_loader_coverage(tc_specs_loader(expedition->plan->specs))->map;
    const size_t shared_bytes =
        sizeof(tc_exploration_totals) + map->n_points * sizeof(_Atomic bool);
    member *members = TC_NEW(arena, member, expedition->n_explorers);
    tc_exploration_totals *totals = members ? mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE,
                                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                                            : MAP_FAILED;
    if (totals == MAP_FAILED)
        return tc_fail_memory(err);
    const size_t n_members = start_members(expedition, members, totals, err);
    bool ok = n_members == expedition->n_explorers;
    await(members, n_members);
    for (size_t i = 0; i < n_members; i++) {
        tc_error later;
        ok &= read_log(expedition, members[i].log, arena, ok ? err : &later);
        fclose(members[i].log);
    }
    take_totals(expedition, totals, map);
    munmap(totals, shared_bytes);
    return ok;
}
