/* Writes one case as Chrome trace JSON, which ui.perfetto.dev opens. docs/pictures.md gives its
 * tracks. */
#ifndef TC_REPORT_PERFETTO_H
#define TC_REPORT_PERFETTO_H

#include "engine/support/error.h"
#include "engine/trace/record.h"

/* A case without steps is an error. */
bool tc_perfetto_write(const tc_record *record, const char *path, tc_error *err);

#endif
