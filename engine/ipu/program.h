/* Tensors and the steps that run on them. A harness declares both; nothing is allocated on a
 * tile, generated or run until the judge does so.
 *
 * The adding functions copy their arguments, though not what those point to unless they say so.
 * They accept the NULL of an earlier failure and do nothing, and the judge checks the arena. */
#ifndef TC_IPU_PROGRAM_H
#define TC_IPU_PROGRAM_H

#include "engine/ipu/device.h"
#include "engine/ipu/vertex.h"
#include "engine/numeric/convert.h"
#include "engine/support/finding.h"
#include "engine/support/node.h"
#include "engine/support/phrase.h"

typedef struct tc_machine tc_machine;

typedef enum { TC_STEP_SYNC, TC_STEP_EXCHANGE, TC_STEP_COMPUTE } tc_step_kind;

/* Moves `from` to `to`, which have the same size. Unwritten bytes stay unwritten. */
typedef struct {
    tc_span from, to;
} tc_copy;

/* Does an exchange step's work through machine.h, and returns its cycles. */
typedef uint64_t (*tc_exchange)(tc_machine *machine, void *context);

typedef struct {
    tc_step_kind kind;
    const char *name;
    size_t n_vertices, n_copies;
    tc_vertex *vertices;
    tc_copy *copies;
    tc_exchange exchange; /* runs after the copies; may be NULL */
    void *context;
    const tc_tensor *moved_from, *moved_to; /* if `exchange` copies all of one to the other */
    bool is_repeat;  /* it shares its vertices and copies with an earlier step */
    bool is_refused; /* a finding says why, and the program stops here */
    tc_loc at;       /* where a spec has it; may be left out */
} tc_step;

typedef struct {
    const tc_tensor *a, *b;
} tc_apart;

typedef struct tc_python_function tc_python_function;

/* A reference in Python. A field that has a tensor's name stands for all of that tensor. */
typedef struct {
    const tc_python_function *function;
    size_t n_fields;
    const tc_field *fields;
    const tc_node *arguments; /* a mapping of further ones; may be NULL */
} tc_python_reference;

struct tc_program {
    tc_arena *arena;
    tc_findings *findings; /* for the harness's and the reference's notes and findings */
    const tc_device *device;
    uint32_t n_tiles;
    tc_fp_mode fp_mode;
    bool traps;
    bool rounds_stochastically; /* this and the seed act on simulated kernels alone */
    uint32_t prng_seed;
    uint64_t piece;           /* its number in the case, so that each has its own random numbers */
    bool runs_in_lockstep;    /* simulated workers take turns cycle by cycle, which is slower */
    bool keeps_whole_history; /* of simulated contexts, rather than its end */

    /* A spec lists its steps and maps its tensors. Findings then name the step and the vertex, the
     * trace keeps what each step changes, and intact guards are no part of the golden line. */
    bool has_users_steps;
    uint32_t fullest_tile; /* by its data, once the tensors are placed */

    size_t n_tensors, n_steps, n_apart;
    tc_tensor **tensors;
    tc_step **steps;
    tc_apart *apart;

    int64_t n_regions;      /* what `max-regions` limits; -1 if the codelet has no slice */
    const char *identity;   /* what shapes the results beyond hashed parameters and tensors */
    const char *piece_name; /* "receiver 7": names this piece in findings */
    void *context;          /* the harness's own, for its reference */
    /* A reference that is itself a kernel. It runs alone, over the same tensors; may be NULL. */
    tc_vertex *reference;
    /* NULL, or a program whose tensors stand in for their namesakes in `reference`, on one tile. */
    tc_program *gathered;
    const tc_python_reference *python; /* in its place; may be NULL */

    /* These help to word messages, and may be NULL. */
    const char *why_source_is_idle; /* if no vertex runs the user's kernel */
    const char *advice_on_room;     /* if the tensors would fit a tile but for the rules on them */
    void (*reword_findings)(tc_program *program); /* once the judge has added its own */
};

/* Adds a tensor without blocks. Its element count comes from its shape or rows. */
tc_tensor *tc_program_add_tensor(tc_program *program, const tc_tensor *tensor);
/* Adds the tensor's next block. On each tile, blocks are placed in the order of their tensors. */
void tc_program_add_block(tc_program *program, tc_tensor *tensor, tc_block block);
/* Both, for a tensor on one tile: one block, or one a row, at the weakest `align`. */
tc_tensor *tc_program_add_local(tc_program *program, const tc_tensor *tensor, uint32_t tile,
                                uint32_t align);
/* No memory element may hold bytes of both. */
void tc_program_keep_apart(tc_program *program, const tc_tensor *a, const tc_tensor *b);
tc_tensor *tc_program_find_tensor(const tc_program *program, const char *name);
/* The same, but it is an error at `at`, with a suggestion, if there is none. */
tc_tensor *tc_program_need_tensor(const tc_program *program, const char *name, tc_loc at,
                                  tc_error *err);

tc_step *tc_program_add_step(tc_program *program, tc_step_kind kind, const char *name);
/* Copies the vertex's fields too. */
void tc_program_add_vertex(tc_program *program, tc_step *step, const tc_vertex *vertex);
void tc_program_add_copy(tc_program *program, tc_step *step, tc_span from, tc_span to);
/* Gives the case a note, or a finding of another kind, that many vertices may ask for. It is
 * counted once. */
void tc_program_remark(tc_program *program, tc_kind kind, const char *fmt, ...) TC_PRINTF(3, 4);
/* One more than the highest tile that has a block or a vertex. */
uint32_t tc_program_count_used_tiles(const tc_program *program);
/* The first vertex of the steps whose kernel is not built in, or NULL. */
const tc_vertex *tc_program_find_users_vertex(const tc_program *program);
/* "step 2 (sum), vertex sum (i=3), on tile 3", or only the step if `vertex` is NULL. */
tc_phrase tc_program_name_place(const tc_program *program, size_t step, const tc_vertex *vertex);
/* Adds such a place to a finding's message, behind `lead_in`, and to its fields. */
void tc_program_place_finding(const tc_program *program, size_t step, const tc_vertex *vertex,
                              const char *lead_in, tc_finding *finding);

static inline bool tc_program_has_users_reference(const tc_program *program)
{
    return program->reference || program->python;
}

/* Whether it has run once already, and now runs by other rules to explain what came of that. */
static inline bool tc_program_is_second_look(const tc_program *program)
{
    return program->runs_in_lockstep || program->fp_mode.is_of_release_1_1;
}

#endif
