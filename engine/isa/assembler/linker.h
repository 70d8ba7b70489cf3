/* What the linker knows about its objects, and the way from a symbol to its definition. */
#ifndef TC_ISA_ASSEMBLER_LINKER_H
#define TC_ISA_ASSEMBLER_LINKER_H

#include "engine/isa/assembler/names.h"
#include "engine/isa/assembler/object.h"

/* A section of one object. */
typedef struct {
    const tc_asm_section *section;
    size_t object;
    bool is_kept;
    uint32_t address;
} tc_link_part;

typedef struct {
    const struct tc_object *const *objects;
    size_t n_objects, n_parts;
    tc_link_part *parts;  /* by object, and then in the object's order */
    size_t *first_parts;  /* of each object */
    tc_asm_names globals; /* their values are private */
    tc_arena scratch;
    tc_error *err;
} tc_linker;

/* An offset in a part, or else a plain number; or else an undefined symbol. */
typedef struct {
    tc_link_part *part;
    int64_t number;
    const char *undefined;
} tc_link_target;

/* Lists the parts and the global symbols. Two files' definitions of one symbol are an error. */
bool tc_linker_start(tc_linker *linker);
tc_link_target tc_linker_resolve(const tc_linker *linker, size_t object, tc_asm_value value);
/* A global label, or else the only local one of that name. */
bool tc_linker_find_entry(const tc_linker *linker, const char *name, tc_loc named_at,
                          tc_link_target *entry);
/* Always false. */
bool tc_linker_refuse_undefined(const tc_linker *linker, const char *name, tc_code_place place);

static inline int64_t tc_link_target_value(tc_link_target target)
{
    return (int64_t)((uint64_t)target.number + (target.part ? target.part->address : 0));
}

#endif
