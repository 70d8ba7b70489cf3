/* Reads --device, -I and -D. */
#include "tools/asm/options.h"

#include "engine/support/suggest.h"

const tc_device *tc_source_device(const tc_args *args, tc_error *err)
{
    const char *name = tc_args_value(args, "--device");
    const tc_device *device = tc_device_find(name ? name : "ipu2");
    if (device)
        return device;
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < TC_DEVICE_COUNT; i++)
        if (tc_devices[i].arch_version)
            tc_suggest_offer(&suggest, tc_devices[i].name);
    tc_fail(err, TC_NOWHERE, "unknown device '%.80s'; %s", name, tc_suggest_hint(&suggest));
    return NULL;
}

tc_words tc_source_flags(const tc_args *args)
{
    tc_words flags = {0};
    for (const tc_parsed_option *it = args->options; it < args->options + args->n_options; it++) {
        const bool is_folder = strcmp(it->name, "-I") == 0;
        if (is_folder || strcmp(it->name, "-D") == 0)
            tc_words_add(&flags, args->arena,
                         tc_arena_printf(args->arena, "%s%s%s", it->name,
                                         is_folder && it->value[0] != '/' ? "./" : "", it->value));
    }
    return flags;
}
