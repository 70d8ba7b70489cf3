#include "engine/support/hash.h"
#include "tests/unit/test.h"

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
