#include "engine/ipu/device.h"
#include "tests/unit/test.h"

TEST(upstreams_names_are_aliases_in_any_case)
{
    static const char *const rows[][2] = {
        {"IPU1", "ipu1"}, {"IpuModel2", "ipu2"}, {"sim21", "ipu21"}, {"Cpu", "cpu"}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_device *device = tc_device_find(rows[i][0]);
        CHECK_TEXT(device ? device->name : NULL, rows[i][1]);
    }
    CHECK(!tc_device_find("ipu3"));
}

TEST(a_mk2_tile_has_13_small_elements_then_13_large)
{
    const tc_device *device = tc_device_find("ipu21");
    CHECK_EQUAL(device->end_address - device->first_address, 638976);
    static const uint32_t rows[][3] = {{0x4c000, 0, 0x50000},
                                       {0x7ffff, 12, 0x80000},
                                       {0x80000, 13, 0x88000},
                                       {0xe7fff, 25, 0xe8000}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        CHECK_EQUAL(tc_device_element(device, rows[i][0]), rows[i][1]);
        CHECK_EQUAL(tc_device_element_end(device, rows[i][0]), rows[i][2]);
    }
}
