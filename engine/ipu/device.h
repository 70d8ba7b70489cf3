/* The modelled devices. docs/model.md says which figures are confirmed. */
#ifndef TC_IPU_DEVICE_H
#define TC_IPU_DEVICE_H

#include "engine/support/common.h"

enum {
    TC_WORKERS_MAX = 6,
    TC_SUPERVISOR = TC_WORKERS_MAX, /* a tile's contexts are its workers, and then this one */
    TC_CONTEXTS_MAX = TC_WORKERS_MAX + 1,
    TC_TILES_MAX = 1472,
    TC_ADDRESS_END = 0xe8000, /* one past the highest address of any device */
    TC_ELEMENT_BYTES = 16 * 1024,
    TC_SYNC_CYCLES = 0, /* no figure is confirmed */
    TC_EXCHANGE_BYTES_PER_CYCLE = 4,
};

typedef struct {
    const char *name;
    const char *aliases[4]; /* upstream's names, then NULL */
    uint32_t n_tiles, n_workers;
    uint32_t first_address, interleaved_address, end_address;
    uint32_t atomic_store_bytes;
    uint32_t arch_version; /* __IPU_ARCH_VERSION__; 0 if it runs no assembly */
    bool keeps_subnormals; /* in float arithmetic */
    bool has_quarter;
    bool has_fp8_instructions;
    bool has_exchange_plans;
} tc_device;

/* "worker 0" to "worker 5", and "the supervisor". */
extern const char *const tc_context_names[TC_CONTEXTS_MAX];

enum { TC_DEVICE_COUNT = 4 };
extern const tc_device tc_devices[TC_DEVICE_COUNT];

/* By name or alias, in any letter case; NULL if there is none. */
const tc_device *tc_device_find(const char *name);

/* The number of the memory element that holds a valid address. In interleaved memory, two elements
 * share each 32 KiB, and take turns every 8 bytes. */
static inline uint32_t tc_device_element(const tc_device *device, uint32_t address)
{
    const uint32_t piece = address < device->interleaved_address
                               ? address / TC_ELEMENT_BYTES
                               : address / (2 * TC_ELEMENT_BYTES) * 2 + address / 8 % 2;
    return piece - device->first_address / TC_ELEMENT_BYTES;
}

/* A span is the run of addresses that one plain element fills, or one interleaved pair. Addresses
 * in different spans never share an element. This is the first address of the next span. */
uint32_t tc_device_span_end(const tc_device *device, uint32_t address);

#endif
