/* Copies the template, and fills in its three markers. */
#include "tools/html/frame.h"

#include "engine/support/common.h"
#include "engine/support/embed.h"

#include <string.h>

TC_EMBED(tc_page_html, "tools/html/page.html");
TC_EMBED(tc_base_css, "tools/html/style/base.css");
TC_EMBED(tc_layout_css, "tools/html/style/layout.css");
TC_EMBED(tc_overview_css, "tools/html/style/overview.css");
TC_EMBED(tc_case_css, "tools/html/style/case.css");
TC_EMBED(tc_bytes_css, "tools/html/style/bytes.css");
TC_EMBED(tc_listing_css, "tools/html/style/listing.css");
TC_EMBED(tc_timeline_css, "tools/html/style/timeline.css");
TC_EMBED(tc_elements_js, "tools/html/script/elements.js");
TC_EMBED(tc_cases_js, "tools/html/script/cases.js");
TC_EMBED(tc_address_js, "tools/html/script/address.js");
TC_EMBED(tc_commands_js, "tools/html/script/commands.js");
TC_EMBED(tc_findings_js, "tools/html/script/findings.js");
TC_EMBED(tc_verdict_js, "tools/html/script/verdict.js");
TC_EMBED(tc_causes_js, "tools/html/script/causes.js");
TC_EMBED(tc_casts_js, "tools/html/script/casts.js");
TC_EMBED(tc_overview_js, "tools/html/script/overview.js");
TC_EMBED(tc_list_js, "tools/html/script/list.js");
TC_EMBED(tc_bytes_js, "tools/html/script/bytes.js");
TC_EMBED(tc_memory_js, "tools/html/script/memory.js");
TC_EMBED(tc_assembly_js, "tools/html/script/assembly.js");
TC_EMBED(tc_steps_js, "tools/html/script/steps.js");
TC_EMBED(tc_timeline_js, "tools/html/script/timeline.js");
TC_EMBED(tc_coverage_js, "tools/html/script/coverage.js");
TC_EMBED(tc_case_js, "tools/html/script/case.js");
TC_EMBED(tc_main_js, "tools/html/script/main.js");

static const char *const styles[] = {tc_base_css,  tc_layout_css,  tc_overview_css, tc_case_css,
                                     tc_bytes_css, tc_listing_css, tc_timeline_css};
/* Each uses only what those before it define. */
static const char *const scripts[] = {
    tc_elements_js, tc_cases_js, tc_address_js,  tc_commands_js, tc_findings_js, tc_verdict_js,
    tc_causes_js,   tc_casts_js, tc_overview_js, tc_list_js,     tc_bytes_js,    tc_memory_js,
    tc_assembly_js, tc_steps_js, tc_timeline_js, tc_coverage_js, tc_case_js,     tc_main_js};

size_t tc_frame_bytes(void)
{
    size_t size_bytes = strlen(tc_page_html);
    for (size_t i = 0; i < TC_COUNT(styles); i++)
        size_bytes += strlen(styles[i]) + 1;
    for (size_t i = 0; i < TC_COUNT(scripts); i++)
        size_bytes += strlen(scripts[i]) + 1;
    return size_bytes;
}

/* Writes the template up to a marker, then the texts in its place, and returns what follows it. */
static const char *fill_in(FILE *out, const char *template, const char *marker,
                           const char *const *texts, size_t n_texts)
{
    const char *found = strstr(template, marker);
    fwrite(template, 1, (size_t)(found - template), out);
    for (size_t i = 0; i < n_texts; i++)
        fprintf(out, "%s%s", i ? "\n" : "", texts[i]);
    return found + strlen(marker);
}

void tc_frame_write(FILE *out, const char *data)
{
    const char *rest = fill_in(out, tc_page_html, "{{style}}", styles, TC_COUNT(styles));
    rest = fill_in(out, rest, "{{data}}", &data, 1);
    fputs(fill_in(out, rest, "{{script}}", scripts, TC_COUNT(scripts)), out);
}
