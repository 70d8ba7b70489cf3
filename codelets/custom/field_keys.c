/* The three tables share their rows, and each leaves empty those that it does not have. */
#include "codelets/custom/field_keys.h"

#include "engine/codelet/data.h"
#include "engine/isa/state/layout.h"

enum { ALIGN_MAX = 32768 };

static const char *const formats[] = {"F143", "F152", NULL};
static const char *const fills[] = {"random", "iota", "edges", NULL};

#define COMMON_KEYS                                                                      \
    [TC_KEY_NAME] = {.name = "name",                                                     \
                     .kind = TC_PARAM_TEXT,                                              \
                     .flags = TC_PARAM_REQUIRED,                                         \
                     .help = "names it in findings, `inputs` and `expect`"},             \
    [TC_KEY_TYPE] = {.name = "type", .kind = TC_PARAM_TYPE, .help = "the element type"}, \
    [TC_KEY_FORMAT] = {.name = "format",                                                 \
                       .kind = TC_PARAM_WORD,                                            \
                       .words = formats,                                                 \
                       .fallback = "F143",                                               \
                       .help = "a quarter's format"},                                    \
    [TC_KEY_SCALE] = {.name = "scale",                                                   \
                      .kind = TC_PARAM_INT,                                              \
                      .min = -32,                                                        \
                      .max = 31,                                                         \
                      .fallback = "0",                                                   \
                      .help = "a quarter's scale"},                                      \
    [TC_KEY_INTERLEAVED] = {.name = "interleaved",                                       \
                            .kind = TC_PARAM_BOOL,                                       \
                            .fallback = "false",                                         \
                            .help = "place it in interleaved memory"}

#define KEYS_OF_FIELDS                                                                            \
    [TC_KEY_VALUE] =                                                                              \
        {.name = "value",                                                                         \
         .kind = TC_PARAM_NODE,                                                                   \
         .help = "makes it vertex state: a value, a list of them, or a mapping for a struct"},    \
    [TC_KEY_LAYOUT] = {.name = "layout",                                                          \
                       .kind = TC_PARAM_NODE,                                                     \
                       .words = tc_layout_names,                                                  \
                       .help = "how assembly finds it. The default is one-ptr; for `rows` it is " \
                               "the pair [span, span], as [OUTER, INNER]"},                       \
    [TC_KEY_OVERREAD] = {.name = "overread",                                                      \
                         .kind = TC_PARAM_INT,                                                    \
                         .max = ALIGN_MAX,                                                        \
                         .fallback = "0",                                                         \
                         .help = "bytes past its end that the kernel may load"}

#define KEYS_OF_TENSORS                                                              \
    [TC_KEY_SHAPE] = {.name = "shape",                                               \
                      .kind = TC_PARAM_INTS,                                         \
                      .help = "a length or a list of extents; default: the data's"}, \
    [TC_KEY_FILL] = {.name = "fill",                                                 \
                     .kind = TC_PARAM_WORD,                                          \
                     .words = fills,                                                 \
                     .help = "how its values are generated; default: the test's"},   \
    [TC_KEY_RANGE] = {.name = "range",                                               \
                      .kind = TC_PARAM_NODE,                                         \
                      .help = "[LO, HI], both included, for generated values"},      \
    [TC_KEY_SORTED] = {.name = "sorted",                                             \
                       .kind = TC_PARAM_BOOL,                                        \
                       .fallback = "false",                                          \
                       .help = "generated values ascend"},                           \
    [TC_KEY_TOLERANCE] = {.name = "tolerance",                                       \
                          .kind = TC_PARAM_NODE,                                     \
                          .keys = tc_tolerance_keys,                                 \
                          .n_keys = TC_TOLERANCE_KEY_COUNT,                          \
                          .help = "overrides the test's"},                           \
    [TC_KEY_ADDRESS] = {.name = "address",                                           \
                        .kind = TC_PARAM_INT,                                        \
                        .min = 1,                                                    \
                        .max = UINT32_MAX,                                           \
                        .help = "pins its first element to this address in tile memory"}

#define ROLE_KEY(help_) \
    [TC_KEY_ROLE] = {.name = "role", .kind = TC_PARAM_WORD, .words = tc_role_names, .help = (help_)}
#define ALIGN_KEY(help_) \
    [TC_KEY_ALIGN] = {   \
        .name = "align", .kind = TC_PARAM_INT, .min = 1, .max = ALIGN_MAX, .help = (help_)}

const tc_param tc_field_keys[TC_FIELD_KEY_COUNT] = {
    COMMON_KEYS,
    KEYS_OF_FIELDS,
    KEYS_OF_TENSORS,
    ROLE_KEY("makes it a tensor"),
    ALIGN_KEY("bytes of alignment; it gets no more. Default: one element"),
    [TC_KEY_ROWS] = {.name = "rows",
                     .kind = TC_PARAM_SIZE,
                     .help = "instead of `shape`, separately guarded rows: their lengths, or RxC"},
    [TC_KEY_SAME_AS] = {.name = "same-as",
                        .kind = TC_PARAM_TEXT,
                        .help = "another field, whose memory this one shares"},
};

const tc_param tc_vertex_field_keys[TC_FIELD_KEY_COUNT] = {
    COMMON_KEYS,
    KEYS_OF_FIELDS,
    ROLE_KEY("what this vertex does with its region"),
    ALIGN_KEY("bytes of alignment that the region must have"),
    [TC_KEY_OF] =
        {.name = "of",
         .kind = TC_PARAM_NODE,
         .help = "its region: a tensor or a contiguous slice of one, or for rows a list of those"},
};

const tc_param tc_tensor_keys[TC_FIELD_KEY_COUNT] = {
    COMMON_KEYS,
    KEYS_OF_TENSORS,
    ROLE_KEY("what the whole program does with it"),
    ALIGN_KEY("bytes of alignment on each tile; it gets no more. Default: a word, or one element"),
    [TC_KEY_TILE] = {.name = "tile",
                     .kind = TC_PARAM_INT,
                     .help = "the tile that holds all of it; 0 if there is no `tiles` either"},
    [TC_KEY_TILES] = {.name = "tiles",
                      .kind = TC_PARAM_NODE,
                      .help =
                          "the tiles that share it evenly, in order: a range A..B, a list, or all"},
};

const char *tc_field_key_name(size_t key)
{
    const char *name = tc_field_keys[key].name;
    name = name ? name : tc_vertex_field_keys[key].name;
    return name ? name : tc_tensor_keys[key].name;
}

bool tc_field_keys_refuse(const tc_value keys[TC_FIELD_KEY_COUNT], size_t first, size_t last,
                          const char *why, tc_error *err)
{
    for (size_t key = first; key <= last; key++)
        if (keys[key].is_explicit)
            return tc_fail(err, keys[key].at,
                           "field '%.80s' %s, so it takes no '%s'; remove one of them",
                           keys[TC_KEY_NAME].text, why, tc_field_key_name(key));
    return true;
}

uint8_t tc_custom_metadata(const tc_value keys[TC_FIELD_KEY_COUNT])
{
    return TC_METADATA(keys[TC_KEY_FORMAT].number ? TC_F152 : TC_F143, keys[TC_KEY_SCALE].number);
}

uint8_t tc_field_keys_metadata(const tc_value keys[TC_FIELD_KEY_COUNT])
{
    return keys[TC_KEY_TYPE].number == TC_QUARTER ? tc_custom_metadata(keys) : 0;
}

bool tc_field_keys_have_quarter(const tc_node *list)
{
    tc_type type;
    for (size_t i = 0; i < list->n_items; i++) {
        const tc_node *name = tc_node_get(list->items[i], tc_field_keys[TC_KEY_TYPE].name);
        if (name && name->text && tc_type_find(name->text, &type) && type == TC_QUARTER)
            return true;
    }
    return false;
}
