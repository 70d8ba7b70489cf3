/* The table of the tags that are known, and what each demands of its node. */
#include "engine/spec/tags.h"

#include "engine/codelet/data.h"
#include "engine/spec/variables.h"

#define STANDARD_PREFIX "tag:yaml.org,2002:" /* what !! stands for */

static bool is_integer(const tc_node *node)
{
    bool is_whole;
    return tc_data_is_number(node->text, &is_whole) && is_whole;
}

static bool is_real(const tc_node *node)
{
    return tc_data_is_number(node->text, &(bool){false});
}

static bool is_truth(const tc_node *node)
{
    static const tc_param truth = {.name = "", .kind = TC_PARAM_BOOL};
    tc_value value;
    return tc_param_parse(&truth, node, NULL, &value, NULL);
}

static bool is_merge_key(const tc_node *node)
{
    return strcmp(node->text, "<<") == 0;
}

typedef struct {
    const char *name, *noun;
    tc_node_kind kind;
    bool (*agrees)(const tc_node *scalar); /* NULL: any node of the kind does */
} known_tag;

static const known_tag known_tags[] = {
    {"str", "text", TC_NODE_SCALAR, NULL},
    {"int", "a whole number", TC_NODE_SCALAR, is_integer},
    {"float", "a number", TC_NODE_SCALAR, is_real},
    {"bool", "true or false", TC_NODE_SCALAR, is_truth},
    {"null", "null", TC_NODE_SCALAR, tc_node_is_null},
    {"merge", "the key <<", TC_NODE_SCALAR, is_merge_key},
    {"seq", "a list", TC_NODE_LIST, NULL},
    {"map", "a mapping", TC_NODE_MAP, NULL},
    {"python/tuple", "a list", TC_NODE_LIST, NULL}, /* PyYAML writes it for a shape */
};

static bool apply_known(const known_tag *known, tc_node *node, tc_error *err)
{
    node->is_quoted = node->kind == TC_NODE_SCALAR && !known->agrees;
    if (node->kind != known->kind ||
        (known->agrees && !tc_variables_appear_in(node) && !known->agrees(node)))
        return tc_fail(err, node->at,
                       "the tag !!%s stands for %s, which this is not; remove the tag or change "
                       "the value",
                       known->name, known->noun);
    if (tc_node_is_null(node))
        node->text = "null";
    return true;
}

bool tc_tag_apply(const char *tag, tc_node *node, tc_error *err)
{
    if (!tag)
        return true;
    if (strcmp(tag, "!") == 0) { /* makes a scalar text, and leaves other nodes alone */
        node->is_quoted = node->kind == TC_NODE_SCALAR;
        return true;
    }
    const bool is_standard = strncmp(tag, STANDARD_PREFIX, strlen(STANDARD_PREFIX)) == 0;
    const char *name = tag + (is_standard ? strlen(STANDARD_PREFIX) : 0);
    for (size_t i = 0; is_standard && i < TC_COUNT(known_tags); i++)
        if (strcmp(known_tags[i].name, name) == 0)
            return apply_known(&known_tags[i], node, err);
    return tc_fail(err, node->at, "unknown tag %s%.80s; %s", is_standard ? "!!" : "", name,
                   strstr(name, "range")
                       ? "write a range as A..B, with both ends included, or list its values"
                       : "write plain values, lists and mappings, and quote text that starts "
                         "with '!'");
}
