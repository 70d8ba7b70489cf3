/* The table of devices, and the division of their memory into elements. */
#include "engine/ipu/device.h"

#include <strings.h>

const char *const tc_context_names[TC_CONTEXTS_MAX] = {
    "worker 0", "worker 1", "worker 2", "worker 3", "worker 4", "worker 5", "the supervisor"};

#define MK2_MEMORY \
    .first_address = 0x4c000, .interleaved_address = 0x80000, .end_address = TC_ADDRESS_END

const tc_device tc_devices[TC_DEVICE_COUNT] = {
    {.name = "ipu1",
     .aliases = {"IpuModel", "Sim"},
     .arch_version = 1,
     .n_tiles = 1216,
     .n_workers = 6,
     .first_address = 0x40000,
     .interleaved_address = 0x60000,
     .end_address = 0x80000,
     .atomic_store_bytes = 4},
    {.name = "ipu2",
     .aliases = {"IpuModel2", "Sim2", "Hw"},
     .arch_version = 2,
     .n_tiles = TC_TILES_MAX,
     .n_workers = 6,
     MK2_MEMORY,
     .atomic_store_bytes = 4,
     .has_quarter = true,
     .has_exchange_plans = true},
    {.name = "ipu21",
     .aliases = {"IpuModel21", "Sim21"},
     .arch_version = 21,
     .n_tiles = TC_TILES_MAX,
     .n_workers = 6,
     MK2_MEMORY,
     .atomic_store_bytes = 4,
     .has_quarter = true,
     .has_fp8_instructions = true,
     .has_exchange_plans = true},
    {.name = "cpu",
     .n_tiles = 1,
     .n_workers = 1,
     MK2_MEMORY,
     .atomic_store_bytes = 1,
     .keeps_subnormals = true,
     .has_quarter = true},
};

const tc_device *tc_device_find(const char *name)
{
    for (const tc_device *device = tc_devices; device < tc_devices + TC_DEVICE_COUNT; device++) {
        if (strcasecmp(name, device->name) == 0)
            return device;
        for (const char *const *alias = device->aliases; *alias; alias++)
            if (strcasecmp(name, *alias) == 0)
                return device;
    }
    return NULL;
}

uint32_t tc_device_span_end(const tc_device *device, uint32_t address)
{
    const uint32_t size_bytes =
        address < device->interleaved_address ? TC_ELEMENT_BYTES : 2 * TC_ELEMENT_BYTES;
    return (address / size_bytes + 1) * size_bytes;
}
