/* Prints what `describe` and `describe CODELET` show: keys, parameters, devices and findings. */
#include "engine/spec/keys.h"
#include "tools/cli/help.h"
#include "tools/describe/describe.h"

#include <inttypes.h>

enum { TEXT_COLUMN = 24 };

static void put_values(tc_text *text, const tc_param *param)
{
    if (param->kind == TC_PARAM_TYPE && !param->types) {
        tc_text_puts(text, " Any type.");
    } else if (tc_param_choice(param, 0)) {
        for (size_t i = 0; tc_param_choice(param, i); i++)
            tc_text_printf(text, "%s%s", i ? ", " : " One of: ", tc_param_choice(param, i));
        tc_text_puts(text, ".");
    } else if (param->kind == TC_PARAM_INT && param->max && param->max < UINT32_MAX) {
        tc_text_printf(text, " %" PRId64 "..%" PRId64 "%s%s.", param->min, param->max,
                       param->words ? ", or " : "", param->words ? param->words[0] : "");
    }
}

static void print_params(FILE *out, const tc_param *params, size_t n_params, int depth)
{
    for (const tc_param *param = params; param < params + n_params; param++) {
        if (!param->name)
            continue;
        tc_text text = {0};
        tc_text_printf(&text, "%s.", param->help);
        put_values(&text, param);
        if (param->flags & TC_PARAM_REQUIRED)
            tc_text_puts(&text, " Required.");
        if (param->fallback)
            tc_text_printf(&text, " Default: %s.", param->fallback);
        if (param->alias)
            tc_text_printf(&text, " Alias: %s.", param->alias);
        if (param->shorthand)
            tc_text_printf(&text, " Also set by %s.", param->shorthand);
        if (param->flags & (TC_PARAM_METHOD | TC_PARAM_UNHASHED))
            tc_text_puts(&text, " Not hashed.");
        char name[80];
        snprintf(name, sizeof name, "%*s%s", 2 * depth, "", param->name);
        tc_help_print_row(name, NULL, tc_text_string(&text), TEXT_COLUMN, out);
        tc_text_free(&text);
        if (param->keys)
            print_params(out, param->keys, param->n_keys, depth + 1);
    }
}

void tc_describe_codelet(FILE *out, const tc_codelet *codelet)
{
    fputs("Codelet:\n", out);
    tc_help_print_row(codelet->name, NULL, codelet->help, TEXT_COLUMN, out);
    fputs("\nParameters:\n", out);
    print_params(out, codelet->params, codelet->n_params, 0);
    fputs("\nTensors, for `inputs`, `expect` and `show --tensor`:\n", out);
    for (size_t i = 0; i < codelet->n_tensors; i++)
        tc_help_print_row(codelet->tensors[i].name, NULL, codelet->tensors[i].help, TEXT_COLUMN,
                          out);
    fputs("\nParameters of every codelet:\n", out);
    print_params(out, tc_common_params, TC_COMMON_COUNT, 0);
}

static void print_devices(FILE *out)
{
    for (const tc_device *device = tc_devices; device < tc_devices + TC_DEVICE_COUNT; device++) {
        tc_text text = {0};
        tc_text_printf(&text,
                       "%" PRIu32 " tile%s of %" PRIu32 " bytes and %" PRIu32 " worker%s%s%s",
                       device->n_tiles, tc_plural(device->n_tiles),
                       device->end_address - device->first_address, device->n_workers,
                       tc_plural(device->n_workers), device->has_quarter ? "" : "; no quarter",
                       device->has_exchange_plans ? "" : "; no exchange plans");
        for (size_t i = 0; device->aliases[i]; i++)
            tc_text_printf(&text, "%s%s", i ? ", " : ". Also: ", device->aliases[i]);
        tc_help_print_row(device->name, NULL, tc_text_string(&text), TEXT_COLUMN, out);
        tc_text_free(&text);
    }
}

void tc_describe_overview(FILE *out, tc_codelets codelets)
{
    fputs("Codelets (`tilecheck describe CODELET` gives parameters and tensors):\n", out);
    for (size_t i = 0; i < codelets.n_items; i++)
        tc_help_print_row(codelets.items[i]->name, NULL, codelets.items[i]->help, TEXT_COLUMN, out);
    fputs("\nKeys of a spec:\n", out);
    print_params(out, tc_suite_keys, TC_SUITE_KEY_COUNT, 0);
    fputs("\nKeys of a test, beside its codelet's parameters:\n", out);
    print_params(out, tc_test_keys, TC_TEST_KEY_COUNT, 0);
    fputs("\nDevices:\n", out);
    print_devices(out);
    fputs("\nTypes:\n ", out);
    for (size_t type = 0; type < TC_TYPE_COUNT; type++)
        fprintf(out, " %s", tc_types[type].name);
    fputs("\n\nFindings:\n", out);
    for (size_t kind = TC_NOTE + 1; kind < TC_KIND_COUNT; kind++)
        tc_help_print_row(tc_kinds[kind].name, NULL, tc_kinds[kind].meaning, TEXT_COLUMN, out);
}
