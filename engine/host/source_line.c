/* Asks addr2line for the line of an address, and remembers its answers. */
#include "engine/host/source_line.h"

#include "engine/support/file.h"
#include "engine/support/process.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct known_site {
    const struct known_site *next;
    const void *site;
    tc_source source;
} known_site;

static tc_arena arena;
static const known_site *known_sites;

static bool is_header_of_ours_or_the_systems(const char *path)
{
    return strstr(path, "include/tilecheck/") || strstr(path, "/include/c++/") ||
           strncmp(path, "/usr/include/", 13) == 0 || strncmp(path, "/usr/lib/", 9) == 0;
}

/* addr2line prints the innermost inlined frame first. */
static tc_source first_line_of_kernel(char *frames)
{
    for (char *frame; (frame = strsep(&frames, "\n"));) {
        char *colon = strrchr(frame, ':');
        const uint32_t line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
        if (!line || is_header_of_ours_or_the_systems(frame))
            continue;
        const char *path = tc_file_without_dots(frame);
        return (tc_source){tc_arena_string(&arena, path, (size_t)(colon - path)), line, false};
    }
    return (tc_source){0};
}

static tc_source ask_addr2line(const void *site)
{
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(site, &info, (void **)&object, RTLD_DL_LINKMAP))
        return (tc_source){0};
    char own_path[32], offset[32];
    snprintf(own_path, sizeof own_path, "/proc/%d/exe", getpid());
    snprintf(offset, sizeof offset, "%#zx", (size_t)((uintptr_t)site - 1 - object->l_addr));
    const char *const argv[] = {
        "addr2line", "-i", "-e", object->l_name[0] ? object->l_name : own_path, offset, NULL};
    tc_text frames = {0};
    int status;
    const tc_source source = tc_process_run(argv, &frames, &status, NULL) && status == 0
                                 ? first_line_of_kernel(frames.bytes)
                                 : (tc_source){0};
    tc_text_free(&frames);
    return source;
}

static tc_source find_exactly(const void *site)
{
    for (const known_site *known = known_sites; known; known = known->next)
        if (known->site == site)
            return known->source;
    const known_site found = {known_sites, site, ask_addr2line(site)};
    const known_site *kept = tc_arena_copy(&arena, &found, sizeof found);
    known_sites = kept ? kept : known_sites;
    return found.source;
}

/* An address in a library's function, such as std::copy, is the fault of the line that called it.
 */
static tc_source find_caller(const tc_image *image, const void *site)
{
    void *callers[32];
    const int n_callers = backtrace(callers, TC_COUNT(callers));
    tc_source source = {0};
    for (int i = 0, is_outside = false; i < n_callers && !source.file;
         is_outside |= callers[i++] == site)
        if (is_outside && tc_image_holds_constant(image, callers[i], 1))
            source = find_exactly(callers[i]);
    return source;
}

/* clang gives no line to an access that it made out of several, as from the arms of an `if`. */
static tc_source find_before(const void *site)
{
    enum { STEP_BYTES = 8, REACH_BYTES = 128 };
    tc_source source = {0};
    for (int back = STEP_BYTES; !source.file && back <= REACH_BYTES; back += STEP_BYTES)
        source = find_exactly((const char *)site - back);
    source.is_approximate = source.file != NULL;
    return source;
}

tc_source tc_source_line_find(const tc_image *image, uint32_t offset, bool may_guess)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *site = (const void *)(image->whole.start + offset);
    tc_source source = find_exactly(site);
    /* Beyond a built-in kernel, the callers in its image are the engine's own. */
    if (!source.file && may_guess && image != tc_image_of_built_ins())
        source = find_caller(image, site);
    return !source.file && may_guess ? find_before(site) : source;
}
