// Facts about a tile.
#pragma once

// The engine defines this as the device's number of workers when it compiles a class.
#ifndef TC_WORKERS
#define TC_WORKERS 6
#endif

#define CTXT_WORKERS TC_WORKERS
#define NUM_STRIDE_BITS 10
