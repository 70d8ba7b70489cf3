/* These limit what a spec may hold. Input past a limit is refused before it costs time or
 * memory. */
#ifndef TC_SPEC_LIMITS_H
#define TC_SPEC_LIMITS_H

enum {
    TC_SPEC_BYTES_MAX = 16 * 1024 * 1024,
    TC_SPEC_DEPTH_MAX = 64,
    TC_SPEC_NODES_MAX = 1000000, /* values, lists and mappings of one file, aliases expanded */
    TC_SPEC_TEXT_MAX = 64 * 1024 * 1024, /* their text, likewise */
    TC_SPEC_NAME_BYTES_MAX = 200,        /* of a suite or a test, as escaped in ids */
    TC_SPEC_ID_BYTES_MAX = 4000,
    TC_SPEC_AXES_MAX = 64,        /* keys in one matrix */
    TC_SPEC_CASES_MAX = 50000000, /* combinations, over all specs of a run */
    TC_NPY_BYTES_MAX = 1024 * 1024 * 1024,
};

#endif
