/* A vertex's `fields`, in a custom test or in a program. */
#ifndef TC_CUSTOM_FIELDS_H
#define TC_CUSTOM_FIELDS_H

#include "codelets/custom/field.h"

extern const char *const tc_every_worker[]; /* the word of `workers` */

typedef struct {
    const tc_node *node;
    const tc_value *workers;
    const tc_kernel *reference; /* if it is the same class's compute(); otherwise NULL */
    tc_arena *scratch;          /* holds the list of fields, until a step copies it */
} tc_field_list;

bool tc_fields_check_list(const tc_node *list, tc_error *err);
/* Gives its fields to a vertex that has its kernel. */
bool tc_fields_read(const tc_case *c, const tc_field_list *list, tc_program *program,
                    tc_vertex *vertex, tc_error *err);

#endif
