/* A batch uses these when it is not told otherwise, so a rerun command leaves them out. */
#ifndef TC_BATCH_DEFAULTS_H
#define TC_BATCH_DEFAULTS_H

#define TC_SPEC_DIR "spec"
#define TC_TRACES_DIR "traces"
#define TC_GOLDEN_DIR "golden"
#define TC_NO_GOLDEN_REASON "--no-golden"
#define TC_DEFAULT_TIMEOUT_SECONDS 600.0

#endif
