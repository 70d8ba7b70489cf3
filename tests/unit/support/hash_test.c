#include "engine/support/hash.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

#include <xxhash.h>

TEST(hashes_print_as_xxhsum_does_and_read_back)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(tc_hash_bytes("abc", 3), digits);
    CHECK_TEXT(digits, "06b05ab6733a618578af5f94892f3950");

    tc_hasher *hasher = tc_hasher_new();
    REQUIRE(hasher);
    tc_hasher_bytes(hasher, "a", 1);
    tc_hasher_bytes(hasher, "bc", 2);
    tc_hash read;
    CHECK(tc_hash_parse("06B05AB6733A618578AF5F94892F3950", &read) &&
          tc_hash_equal(read, tc_hasher_digest(hasher)));
    CHECK(!tc_hash_parse("06b05ab6733a618578af5f94892f395", &read));
    CHECK(!tc_hash_parse("g6b05ab6733a618578af5f94892f3950", &read));
    tc_hasher_free(hasher);
}

TEST(a_text_hashes_as_its_bytes_and_no_text_as_the_seed)
{
    CHECK(tc_hash_text("abc", 7) == tc_hash_short("abc", 3, 7));
    CHECK(tc_hash_text("", 7) != 7);
    CHECK(tc_hash_text(NULL, 7) == 7);
}

TEST(every_way_of_hashing_gives_what_the_library_gives)
{
    static uint8_t bytes[9000];
    tc_random random = {1};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)tc_random_next(&random);
    tc_hasher *hasher = tc_hasher_new();
    REQUIRE(hasher);
    for (size_t size = 0; size < sizeof bytes; size += 1 + size / 16) {
        XXH128_canonical_t wanted;
        XXH128_canonicalFromHash(&wanted, XXH3_128bits(bytes, size));
        tc_hasher_reset(hasher);
        for (size_t at = 0, n; at < size; at += n) {
            n = 1 + tc_random_below(&random, (uint32_t)(size - at));
            tc_hasher_bytes(hasher, bytes + at, n);
            CHECK(tc_hash_equal(tc_hasher_digest(hasher), tc_hash_bytes(bytes, at + n)));
        }
        CHECK(memcmp(tc_hasher_digest(hasher).bytes, wanted.digest, sizeof wanted.digest) == 0);
        CHECK_EQUAL(tc_hash_short(bytes, size, 5), XXH3_64bits_withSeed(bytes, size, 5));
    }
    tc_hasher_free(hasher);
}
