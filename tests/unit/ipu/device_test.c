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

TEST(a_mk2_tile_has_13_plain_elements_then_13_interleaved_pairs)
{
    const tc_device *device = tc_device_find("ipu21");
    CHECK_EQUAL(device->end_address - device->first_address, 638976);
    /* An address, its element, and the end of its span. */
    static const uint32_t rows[][3] = {
        {0x4c000, 0, 0x50000},  {0x4c008, 0, 0x50000},  {0x7ffff, 12, 0x80000},
        {0x80000, 13, 0x88000}, {0x80007, 13, 0x88000}, {0x80008, 14, 0x88000},
        {0x80010, 13, 0x88000}, {0x84000, 13, 0x88000}, {0x87fff, 14, 0x88000},
        {0x88000, 15, 0x90000}, {0xe7ff7, 37, 0xe8000}, {0xe7fff, 38, 0xe8000}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        CHECK_EQUAL(tc_device_element(device, rows[i][0]), rows[i][1]);
        CHECK_EQUAL(tc_device_span_end(device, rows[i][0]), rows[i][2]);
    }
}
