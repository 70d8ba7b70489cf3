/* Describes a command and its options. One table gives parsing, --help, the man page and
 * completion. Each file NAME.c of tools/commands/ defines `const tc_command tc_command_NAME`. */
#ifndef TC_CLI_COMMAND_H
#define TC_CLI_COMMAND_H

#include "engine/codelet/codelet.h"

enum {
    TC_EXIT_OK = 0,
    TC_EXIT_FAILED = 1,     /* a case failed, or the runs differ */
    TC_EXIT_USAGE = 2,      /* bad usage, spec or stored file */
    TC_EXIT_UNFINISHED = 3, /* disk, signal, early stop, missing shard; outranks 1 */
};

typedef struct {
    const char *name;  /* "--out" or "-k" */
    const char *value; /* "RUN"; NULL for a switch */
    const char *help;
    bool repeats; /* may be given more than once */
} tc_option;

typedef struct {
    const char *name;
    const char *value; /* "" for a switch */
} tc_parsed_option;

/* A parsed command line. It lives until the command returns. */
typedef struct {
    int argc;
    char *const *argv; /* the whole line, as typed */
    size_t n_options, n_operands, n_rest;
    const tc_parsed_option *options;
    const char *const *operands;
    const char *const *rest; /* what follows "--" */
    tc_codelets codelets;
    tc_arena *arena;
} tc_args;

typedef struct {
    const char *name;
    const char *operands; /* "RUN [CASE]" */
    const char *summary;  /* one line */
    const char *details;  /* a paragraph or two for --help; may be NULL */
    size_t min_operands, max_operands;
    const tc_option *options[6];     /* tables that commands may share, each ended by a NULL name */
    bool keeps_unknown_options;      /* as operands, in order */
    bool takes_rest;                 /* otherwise what follows "--" is operands */
    int (*run)(const tc_args *args); /* returns the exit status */
} tc_command;

const char *tc_args_value(const tc_args *args, const char *name); /* NULL if it was not given */
bool tc_args_has(const tc_args *args, const char *name);
/* Every value of an option that repeats. NULL: out of memory. */
const char *const *tc_args_values(const tc_args *args, const char *name, size_t *n_values);
/* Leave *number alone if the option was not given. */
bool tc_args_integer(const tc_args *args, const char *name, uint64_t min, uint64_t max,
                     uint64_t *number, tc_error *err);
bool tc_args_real(const tc_args *args, const char *name, double min, double max, double *number,
                  tc_error *err);

/* Prints the error and returns its exit status. */
int tc_command_fail(const tc_error *err);

#endif
