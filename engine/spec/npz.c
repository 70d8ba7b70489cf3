/* Finds an array by its key, and unpacks it. */
#include "engine/spec/npz.h"

#include "engine/spec/limits.h"
#include "engine/spec/npy.h"
#include "engine/support/suggest.h"

static size_t length_without(const char *name, const char *ending)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ending) == 0 ? (size_t)(dot - name) : strlen(name);
}

bool tc_npz_is_named(const char *path)
{
    return path[length_without(path, ".npz")] != '\0';
}

const char *tc_npz_key(const tc_zip_member *member, tc_arena *arena)
{
    return tc_arena_string(arena, member->name, length_without(member->name, ".npy"));
}

tc_zip_member *tc_npz_find(const char *path, const tc_zip *zip, const tc_value *key,
                           const tc_data *data, tc_arena *arena, tc_error *err)
{
    const char *wanted = key->is_set ? key->text : data->tensor;
    if (!key->is_set && zip->n_members == 1)
        return zip->members;
    for (tc_zip_member *it = zip->members; it < zip->members + zip->n_members; it++)
        if (length_without(it->name, ".npy") == strlen(wanted) &&
            strncmp(it->name, wanted, strlen(wanted)) == 0)
            return it;
    tc_suggest suggest;
    tc_suggest_start(&suggest, wanted);
    for (size_t i = 0; i < zip->n_members; i++) {
        const char *name = tc_npz_key(&zip->members[i], arena);
        if (name)
            tc_suggest_offer(&suggest, name);
    }
    tc_fail(err, key->is_set ? key->at : data->at, "'%s' has no array '%.80s'%s; %s", path, wanted,
            key->is_set ? "" : ", so choose one with 'key'",
            zip->n_members ? tc_suggest_hint(&suggest) : "it has no arrays at all");
    return NULL;
}

bool tc_npz_parse(const char *path, const tc_zip *zip, tc_zip_member *member, tc_arena *arena,
                  tc_data *data, tc_error *err)
{
    const char *name = tc_arena_printf(arena, "%s:%.80s", path, member->name);
    if (!name)
        return tc_fail_memory(err);
    if (member->size_bytes > TC_NPY_BYTES_MAX)
        return tc_fail(err, data->at, "'%s' unpacks to more than the limit of %d bytes", name,
                       TC_NPY_BYTES_MAX);
    const char *problem = tc_zip_unpack(zip, member);
    if (zip->arena->failed)
        return tc_fail_memory(err);
    return problem ? tc_fail(err, data->at, "'%s' %s; save the file again with numpy.savez", name,
                             problem)
                   : tc_npy_parse(name, member->bytes, member->size_bytes, arena, data, err);
}
