/* Reads and prints plan files, which are text files in which some lines hold a tile's row.
 * docs/exchange.md has the rules. */
#ifndef TC_EXCHANGE_PLAN_FILE_H
#define TC_EXCHANGE_PLAN_FILE_H

#include "engine/exchange/instruction.h"
#include "engine/ipu/device.h"
#include "engine/support/arena.h"
#include "engine/support/error.h"

enum {
    TC_PLAN_BYTES_MAX = 16 << 20,
    TC_ANY_TILE = TC_TILES_MAX, /* the tile of `row0:` and `row1:` */
    TC_NO_SUCH_TILE,
};

typedef enum { TC_SENDER, TC_RECEIVER } tc_party;
extern const char *const tc_party_names[2];

/* A line that starts as a row does. Its words are read on demand, so that a damaged line for
 * another tile harms nobody. */
typedef struct tc_plan_line {
    tc_party party;
    uint32_t tile;
    unsigned number;
    bool has_colon;
    const char *start, *words, *end;
    const struct tc_plan_line *earlier; /* for the same party and tile */
    const struct tc_plan_line *next;    /* in the file */
} tc_plan_line;

typedef struct {
    const char *path;
    const char *start, *end;
    unsigned last_unlabelled; /* the last line that has a row's words and no label; else 0 */
    const tc_plan_line *first;
    const tc_plan_line *last[2][TC_NO_SUCH_TILE + 1];
} tc_plan_file;

/* `bytes` ends in a NUL, and it and `path` must outlive the plan. NULL on error. */
const tc_plan_file *tc_plan_file_scan(const char *path, const char *bytes, size_t size_bytes,
                                      tc_arena *arena, tc_error *err);
tc_loc tc_plan_file_place(const tc_plan_file *plan, const tc_plan_line *line, const char *at);
/* The row of a lookup that starts on the line. */
bool tc_plan_file_words(const tc_plan_file *plan, const tc_plan_line *line, tc_plan_row *row,
                        tc_error *err);
/* The last line that serves a tile; NULL if none does. */
const tc_plan_line *tc_plan_file_find(const tc_plan_file *plan, tc_party party, uint32_t tile);
/* That line's row. It is an error if there is none, or if any line for the tile is damaged. */
bool tc_plan_file_row(const tc_plan_file *plan, tc_party party, uint32_t tile, tc_plan_row *row,
                      tc_error *err);

void tc_plan_file_print(FILE *out, tc_party party, uint32_t tile, const tc_plan_row *row);

#endif
