/* Finds the spec files that a list of files and folders stands for. */
#ifndef TC_SPEC_FIND_FILES_H
#define TC_SPEC_FIND_FILES_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/file.h"

typedef struct {
    const char *path;
    bool is_folder;
} tc_found_file;

typedef struct {
    size_t n_items;
    tc_found_file *items;
    tc_file_set seen;
} tc_found_files;

bool tc_find_is_spec_name(const char *path);
/* Adds a file, or a folder with the .yaml and .yml files below it in name order. Hidden names are
 * passed over, and so is whatever has been found before. */
bool tc_find_specs(const char *path, tc_arena *arena, tc_found_files *found, tc_error *err);

#endif
