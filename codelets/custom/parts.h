/* State whose `value` is read by the shape of its member: a struct, an array, an enum or a
 * bit-field. */
#ifndef TC_CUSTOM_PARTS_H
#define TC_CUSTOM_PARTS_H

#include "codelets/custom/field.h"
#include "engine/compile/shape.h"

/* Whether a value is one number, or a flat list of numbers, and so needs no shape. */
bool tc_custom_is_plain_value(const tc_node *value);
/* Makes a field of kind TC_FIELD_PARTS. Its name is a path into `whole`. */
bool tc_custom_parts_field(const tc_shape *whole, const tc_value keys[TC_FIELD_KEY_COUNT],
                           tc_arena *arena, tc_field *field, tc_error *err);
/* The plain value that says the same as such a field, whose member is a number or holds only
 * numbers of one type. NULL if the field leaves one out, or if memory runs out. */
const tc_node *tc_custom_plain_value(const tc_shape *whole, const tc_field *field, tc_arena *arena);
/* As tc_custom_field, for a kernel that is no class. */
bool tc_custom_struct_field(const tc_case *c, const tc_kernel *kernel,
                            tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program, tc_field *field,
                            tc_error *err);

/* Makes one field of those that set parts of one member, and names it after the member. */
bool tc_custom_join_parts(tc_vertex *vertex, tc_arena *arena, tc_error *err);
/* Adds a field's parts to a hash, which depends neither on their order nor on their layout. */
uint64_t tc_custom_hash_parts(const tc_field *field, uint64_t hash);

#endif
