/* Moves each element by the block transpose's index formula, sharing no code with the kernel. */
#include "codelets/transpose/reference.h"

bool tc_transpose_reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    const tc_tensor *in = tc_program_find_tensor(program, "in");
    tc_tensor *out = tc_program_find_tensor(program, "out");
    void *expected = tc_tensor_expect(out, program->arena);
    if (!expected)
        return tc_fail_memory(why);
    const uint64_t n_z = in->shape[0], n_xy = in->shape[1];
    const uint64_t block = out->shape[2], block_z = out->shape[3];
    for (uint64_t z = 0; z < n_z; z++) {
        for (uint64_t x = 0; x < n_xy; x++) {
            const uint64_t index = x / block * block * n_z + z / block_z * block * block_z +
                                   x % block * block_z + z % block_z;
            tc_element_set(out->type, expected, index,
                           tc_element_get(in->type, in->initial, z * n_xy + x));
        }
    }
    return !program->arena->failed || tc_fail_memory(why);
}
