/* Hands the nodes to libyaml's emitter, which knows what must be quoted. */
#include "engine/spec/yaml_write.h"

#include <yaml.h>

enum { LINE_COLUMNS = 96 };

static int append(void *out, unsigned char *bytes, size_t size_bytes)
{
    tc_text_append(out, bytes, size_bytes);
    return !((tc_text *)out)->failed;
}

static bool emit_scalar(yaml_emitter_t *emitter, const tc_node *node)
{
    yaml_event_t event;
    const char *text = node->text[0] || node->is_quoted ? node->text : "~";
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (const yaml_char_t *)text, (int)strlen(text), 1, 1,
               node->is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

/* The list of tests is at depth 0. A test, and its lists of mappings, get a line for each item. */
static bool emit(yaml_emitter_t *emitter, const tc_node *node, unsigned depth)
{
    if (node->text)
        return emit_scalar(emitter, node);
    yaml_event_t event;
    const bool is_map = node->kind == TC_NODE_MAP;
    const bool is_block = depth < 2 || (depth == 2 && !is_map && node->n_items &&
                                        node->items[0]->kind == TC_NODE_MAP);
    bool ok = (is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                            is_block ? YAML_BLOCK_MAPPING_STYLE
                                                                     : YAML_FLOW_MAPPING_STYLE)
                      : yaml_sequence_start_event_initialize(
                            &event, NULL, NULL, 1,
                            is_block ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE)) &&
              yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < node->n_items; i++)
        ok = (!is_map || emit_scalar(emitter, node->keys[i])) &&
             emit(emitter, node->items[i], depth + 1);
    return ok &&
           (is_map ? yaml_mapping_end_event_initialize
                   : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
}

void tc_yaml_write_test(tc_text *out, const tc_node *test)
{
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter)) {
        out->failed = true;
        return;
    }
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_width(&emitter, LINE_COLUMNS);
    yaml_emitter_set_unicode(&emitter, 1);
    out->failed |= !(yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                     yaml_emitter_emit(&emitter, &event) &&
                     yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
                     yaml_emitter_emit(&emitter, &event) &&
                     emit(&emitter, &(tc_node){TC_NODE_LIST, .n_items = 1, .items = &test}, 0) &&
                     yaml_document_end_event_initialize(&event, 1) &&
                     yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter));
    yaml_emitter_delete(&emitter);
}
