/* Defines the six slicing codelets, with their parameters and tensors. */
#include "codelets/slicing/frame.h"
#include "codelets/slicing/reference.h"
#include "engine/codelet/case.h"

enum { DRAWN_OFFSETS_MAX = 1 << 18 }; /* more than a tile can hold */

static const char *const mappings[] = {"sliceable", "linear", NULL};
static const char *const fp8_formats[] = {"F152", "F143", NULL};

#define ADD_TYPES (1U << TC_HALF | 1U << TC_FLOAT | 1U << TC_INT | 1U << TC_UINT)

/* clang-format off */
#define SHARED_PARAMS(types_) \
    [TC_SLICING_TYPE] = {.name = "type", .alias = "data-type", .kind = TC_PARAM_TYPE, \
        .types = (types_), .fallback = "float", .help = "the element type"}, \
    [TC_SLICING_SHAPE] = {.name = "shape", .kind = TC_PARAM_INTS, .flags = TC_PARAM_UNHASHED, \
        .help = "the extents of `base`; default: the data's"}, \
    [TC_SLICING_REMAP] = {.name = "remap-out-of-bound-indices", .alias = "remapOutOfBoundIndices", \
        .kind = TC_PARAM_BOOL, .fallback = "false", \
        .help = "an offset out of range stands for 0"}, \
    [TC_SLICING_PADDING] = {.name = "padding-index-used", .alias = "paddingIndexUsed", \
        .kind = TC_PARAM_BOOL, .fallback = "false", \
        .help = "an offset out of range slices as zeros, unless it is remapped"}, \
    [TC_SLICING_VALIDATE] = {.name = "validate-indices", .alias = "validateIndices", \
        .kind = TC_PARAM_BOOL, .fallback = "false", \
        .help = "an offset out of range aborts the program (`crash`), unless it is remapped"}, \
    [TC_SLICING_MAPPING] = {.name = "mapping", .kind = TC_PARAM_WORD, .words = mappings, \
        .fallback = "sliceable", \
        .help = "how `base` lies on the tiles; a linear one is exchanged into a sliceable copy"}, \
    [TC_SLICING_GRAIN] = {.name = "min-grain-size", .alias = "minGrainSize", .kind = TC_PARAM_INT, \
        .fallback = "0", .help = "the fewest columns that a sliceable mapping aims to give a tile"}

#define QUARTER_PARAMS \
    [TC_SLICING_FP8_FORMAT] = {.name = "fp8-format", .kind = TC_PARAM_WORD, .words = fp8_formats, \
        .fallback = "F143", .help = "the format of quarter data"}, \
    [TC_SLICING_FP8_SCALE] = {.name = "fp8-scale", .kind = TC_PARAM_INT, .min = -32, .max = 31, \
        .fallback = "0", .help = "the scale of quarter data"}

#define MULTI_PARAMS \
    [TC_SLICING_OFFSETS] = {.name = "offsets", .kind = TC_PARAM_INTS, \
        .help = "a position in `dim` for each slice; default: the input's, or drawn in range"}, \
    [TC_SLICING_DIMS] = {.name = "dim", .kind = TC_PARAM_INT, .fallback = "0", \
        .help = "the sliced dimension"}, \
    [TC_SLICING_CONSTANT] = {.name = "constant-offsets", .kind = TC_PARAM_BOOL, \
        .fallback = "false", .help = "the offsets are known as the graph is built, not a tensor"}, \
    [TC_SLICING_N_OFFSETS] = {.name = "offset-count", .kind = TC_PARAM_INT, \
        .max = DRAWN_OFFSETS_MAX, .help = "how many offsets to draw; default: one a slice, or 8"}
/* clang-format on */

static const tc_param dynamic_params[] = {
    SHARED_PARAMS(0),
    QUARTER_PARAMS,
    [TC_SLICING_OFFSETS] = {.name = "offsets",
                            .kind = TC_PARAM_INTS,
                            .help = "where the slice starts in each of `dims`; default: the "
                                    "input's, or drawn in range"},
    [TC_SLICING_DIMS] = {.name = "dims",
                         .kind = TC_PARAM_INTS,
                         .help = "the sliced dimensions; default: the first, or one for each size"},
    [TC_SLICING_SIZES] = {.name = "sizes",
                          .kind = TC_PARAM_INTS,
                          .help =
                              "the slice's extent in each of `dims`; default: the data's, or 1"},
};

static const tc_param multi_params[] = {SHARED_PARAMS(0), QUARTER_PARAMS, MULTI_PARAMS};

static const tc_param add_params[] = {
    SHARED_PARAMS(ADD_TYPES),
    MULTI_PARAMS,
    [TC_SLICING_SCALE_TYPE] = {.name = "scale-type",
                               .kind = TC_PARAM_TYPE,
                               .types = ADD_TYPES,
                               .help = "the data's type (the default), or float for half data"},
    [TC_SLICING_SCALE] = {.name = "scale",
                          .kind = TC_PARAM_REAL,
                          .fallback = "1",
                          .help = "multiplies the slices"},
};

/* A descriptor, and what tells it from the other five. */
typedef struct {
    tc_codelet codelet;
    uint32_t does;
} slicing_codelet;

static tc_case_state read_job(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    return tc_slicing_read_job(c, ((const slicing_codelet *)c->codelet)->does, job, err);
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    tc_slicing_job job;
    return read_job(c, &job, err);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    tc_slicing_job *job = program->context = TC_NEW(program->arena, tc_slicing_job, 1);
    if (!job)
        return tc_fail_memory(err);
    tc_slicing_frame frame;
    if (read_job(c, job, err) != TC_CASE_OK ||
        !tc_slicing_read_offsets(c, job, program->arena, err) ||
        !tc_slicing_open(c, job, program, &frame, err))
        return false;
    const bool is_built = job->does & TC_MULTI ? tc_slicing_build_multi(&frame, err)
                                               : tc_slicing_build_dynamic(&frame, err);
    tc_slicing_close(&frame);
    return is_built;
}

#define BOX "`shape`, with `sizes` in the sliced dimensions"
#define STACK "[one an offset], then `shape` with 1 in `dim`"
#define OFFSETS "input, uint: another way to give the parameter"

static const tc_tensor_help slice_tensors[] = {
    {"base", "input, `shape`"}, {"offsets", OFFSETS}, {"slice", "output, " BOX}};
static const tc_tensor_help update_tensors[] = {{"base", "input and output, `shape`"},
                                                {"offsets", OFFSETS},
                                                {"slice", "input, " BOX "; or call it `update`"}};
static const tc_tensor_help slice_update_tensors[] = {{"base", "input and output, `shape`"},
                                                      {"offsets", OFFSETS},
                                                      {"slice", "output, " BOX},
                                                      {"update", "input, shaped like `slice`"}};
static const tc_tensor_help multi_slice_tensors[] = {
    {"base", "input, `shape`"}, {"offsets", OFFSETS}, {"slices", "output, " STACK}};
static const tc_tensor_help multi_update_tensors[] = {
    {"base", "input and output, `shape`"}, {"offsets", OFFSETS}, {"slices", "input, " STACK}};

#define CODELET(name_, does_, params_, tensors_, help_)                         \
    {                                                                           \
        {.name = (name_),                                                       \
         .help = (help_),                                                       \
         .params = (params_),                                                   \
         .n_params = TC_COUNT(params_),                                         \
         .tensors = (tensors_),                                                 \
         .n_tensors = TC_COUNT(tensors_),                                       \
         .check = check,                                                        \
         .has_assembly = (does_)&TC_MULTI ? NULL : tc_case_always_has_assembly, \
         .build = build,                                                        \
         .reference = tc_slicing_reference},                                    \
            (does_)                                                             \
    }

static const slicing_codelet codelets[] = {
    CODELET("dynamic-slice", TC_SLICES, dynamic_params, slice_tensors,
            "popops::dynamicSlice: reads a box of a tensor at run-time offsets"),
    CODELET("dynamic-update", TC_UPDATES, dynamic_params, update_tensors,
            "popops::dynamicUpdate: overwrites a box of a tensor at run-time offsets"),
    CODELET("dynamic-slice-update", TC_SLICES | TC_UPDATES, dynamic_params, slice_update_tensors,
            "dynamicSlice, then dynamicUpdate of the same box, in one program"),
    CODELET("multi-slice", TC_MULTI | TC_SLICES, multi_params, multi_slice_tensors,
            "popops::multiSlice: reads a slice for each offset"),
    CODELET("multi-update", TC_MULTI | TC_UPDATES, multi_params, multi_update_tensors,
            "popops::multiUpdate: overwrites a slice for each offset; the last duplicate wins"),
    CODELET("multi-update-add", TC_MULTI | TC_UPDATES | TC_ADDS, add_params, multi_update_tensors,
            "popops::multiUpdateAdd: adds a scaled slice for each offset"),
};

const tc_codelet *const tc_family_slicing[] = {&codelets[0].codelet,
                                               &codelets[1].codelet,
                                               &codelets[2].codelet,
                                               &codelets[3].codelet,
                                               &codelets[4].codelet,
                                               &codelets[5].codelet,
                                               NULL};
