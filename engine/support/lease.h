/* A lease stands in for a lock on file systems that have none, such as Lustre without `flock`. It
 * is a file that only one process can create, and whose time is renewed while its owner lives. */
#ifndef TC_SUPPORT_LEASE_H
#define TC_SUPPORT_LEASE_H

#include "engine/support/error.h"

/* The files of a lock's lease have the lock's name, then this, and perhaps more. */
#define TC_LEASE_ENDING ".lease"

/* These promise the same as their twins in lock.h, and take the lock's path. */
int tc_lease_take(const char *lock, unsigned patience_seconds, const char *busy, tc_error *err);
bool tc_lease_is_held(const char *lock);

#endif
