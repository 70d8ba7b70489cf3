/* These phrases are shared by `show`, `diff` and the page, so that assembly reads alike in all. */
#include "tools/wording/assembly.h"

#include "engine/ipu/registers.h"
#include "tools/wording/record.h"

#include <inttypes.h>
#include <string.h>

tc_phrase tc_phrase_source(tc_source source)
{
    enum { PATH_SHOWN = 200 }; /* of its end, so that the line number is never cut off */
    if (!source.file)
        return (tc_phrase){"an unknown line"};
    const size_t length = strlen(source.file), skipped = length - TC_MIN(length, PATH_SHOWN);
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%s%s:%" PRIu32, skipped ? "..." : "", source.file + skipped,
                  source.line);
    return phrase;
}

tc_phrase tc_phrase_source_line(const tc_source_line *line)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%s", line->first->text);
    if (line->n_instructions > 1)
        tc_phrase_add(&phrase, " (and %zu more)", line->n_instructions - 1);
    return phrase;
}

tc_phrase tc_phrase_writes(const tc_issued *issued)
{
    enum { DIGITS = 8 };
    tc_phrase phrase = {""};
    for (uint32_t i = 0; i < issued->n_writes; i++) {
        const tc_register_write *write = &issued->writes[i];
        char digits[DIGITS + 1] = "";
        for (unsigned place = 0, shift = 28; place < DIGITS; place++, shift -= 4)
            digits[place] =
                "0123456789abcdef?"[write->unknown >> shift & 15 ? 16 : write->bits >> shift & 15];
        tc_phrase_add(&phrase, "%s%s=0x%s", i ? " " : "", tc_register_names[write->number], digits);
    }
    return phrase;
}

tc_phrase tc_phrase_history(const tc_record *record, const tc_record_vertex *vertex,
                            const tc_history *history, size_t n_shown)
{
    tc_phrase phrase = tc_phrase_origin(
        record, (tc_origin){vertex->step, (int32_t)vertex->tile, (int32_t)history->worker});
    tc_phrase_add(&phrase, ": %.120s, ", record->profiles[vertex->profile].kernel);
    if (n_shown < history->n_issued)
        tc_phrase_add(&phrase, "the last %zu of ", n_shown);
    tc_phrase_add(&phrase, "%" PRIu64 " instruction%s", history->n_issued,
                  tc_plural(history->n_issued));
    return phrase;
}
