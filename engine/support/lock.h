/* These locks die with their owner. A lock belongs to its descriptor, so forked children hold it
 * too, until the last of them has gone. Where the file system has no locks, a lease is taken. */
#ifndef TC_SUPPORT_LOCK_H
#define TC_SUPPORT_LOCK_H

#include "engine/support/lease.h"

/* For fnmatch: the files that a lock of this name may leave beside itself. */
#define TC_LOCK_LITTER(name) name TC_LEASE_ENDING "*"

/* Creates the file if need be, and waits up to `patience_seconds` for its holder. Returns a
 * descriptor that is only good for closing, or -1. `busy` is the message if the wait is in vain. */
int tc_lock_take(const char *path, unsigned patience_seconds, const char *busy, tc_error *err);
/* Releases the lock and leaves no file behind. */
void tc_lock_remove(int lock, const char *path);

/* Marks an existing file as in use, as any number of readers may. Returns the descriptor to close,
 * or -1. Without the file system's locks, it marks nothing. */
int tc_lock_share(const char *path);
/* Whether another process has taken it, or any has shared it. */
bool tc_lock_is_held(const char *path);

#endif
