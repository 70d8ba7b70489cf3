// Every kind of operation that the IPU path lowers, in code that means the same on the host. Each
// element of the inputs gives one word, which mixes the results.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <tuple>

namespace
{

struct mixer {
    uint32_t hash = 0;

    template <class T> mixer &operator<<(T value)
    {
        unsigned char bytes[sizeof value];
        std::memcpy(bytes, &value, sizeof value);
        for (unsigned char byte : bytes)
            hash = (hash ^ byte) * 16777619;
        return *this;
    }
};

template <class T> void mix_integers(mixer &out, T a, T b)
{
    using U = std::make_unsigned_t<T>;
    const unsigned count = static_cast<unsigned>(b) % (8 * sizeof(T));
    out << U(U(a) + U(b)) << U(U(a) - U(b)) << U(U(a) * 1u * U(b)) << T(a & b) << T(a | b)
        << T(a ^ b) << T(~a) << U(U(a) << count) << T(a >> count);
    if (b != 0 && b != T(-1))
        out << T(a / b) << T(a % b);
    out << (a < b) << (a <= b) << (a > b) << (a >= b) << (a == b) << (a != b) << std::min(a, b);
    out << int64_t(a) << uint64_t(a) << int8_t(a) << uint16_t(a) << float(a) << double(a) << !a;
}

template <class T> void mix_reals(mixer &out, T a, T b)
{
    out << (a < b) << (a <= b) << (a > b) << (a >= b) << (a == b) << (a != b) << !(a < b)
        << std::isnan(a) << std::isinf(a) << std::isfinite(a) << std::signbit(a)
        << std::isunordered(a, b) << std::islessgreater(a, b);
    if (!(std::fabs(a) < 1e6 && std::fabs(b) < 1e6 && std::fabs(a) > 1e-6 && std::fabs(b) > 1e-6))
        return;
    int power;
    T whole;
    out << a + b << a - b << a * b << a / b << -a << std::copysign(a, b) << std::fmod(a, b)
        << std::floor(a) << std::fmax(a, b) << std::sqrt(std::fabs(a)) << std::fma(a, b, a)
        << std::frexp(a, &power) << power << std::modf(a, &whole) << whole << std::ldexp(a, 3)
        << int(std::lround(a)) << int(a) << unsigned(std::fabs(a)) << int64_t(a * 4096)
        << uint64_t(std::fabs(a) * 4096) << float(a) << double(a);
}

void mix_bits(mixer &out, uint32_t a, uint32_t b)
{
    int32_t sum, product;
    uint32_t difference;
    out << __builtin_popcount(a) << __builtin_clz(a | 1) << __builtin_ctz(a | 1u << 31)
        << __builtin_clzll(uint64_t(a) << 9 | 1) << __builtin_bswap32(a) << __builtin_bswap16(a)
        << std::abs(int32_t(a) / 2) << __builtin_add_overflow(int32_t(a), int32_t(b), &sum) << sum
        << __builtin_mul_overflow(int32_t(a), int32_t(b) >> 28, &product) << product
        << __builtin_sub_overflow(a, b, &difference) << difference
        << __builtin_expect(a & 1, 1) * 1LL;
#ifdef __clang__
    out << __builtin_rotateleft32(a, b) << __builtin_rotateright32(a, b)
        << __builtin_bitreverse32(a);
#else
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++)
        reversed |= (a >> i & 1) << (31 - i);
    out << (a << b % 32 | a >> -b % 32) << (a >> b % 32 | a << -b % 32) << reversed;
#endif
}

using bytes4 = int8_t __attribute__((vector_size(4)));
using shorts4 = int16_t __attribute__((vector_size(8)));
using words2 = uint32_t __attribute__((vector_size(8)));
using floats2 = float __attribute__((vector_size(8)));

__attribute__((noinline)) floats2 blend(words2 a, int8_t k, floats2 f, shorts4 s, int64_t wide,
                                        float g, floats2 h, floats2 late, int last)
{
    return f * g + h - late + float(a[1] % 100 + k + s[2] + int16_t(wide >> 40) + last);
}

void mix_vectors(mixer &out, uint32_t a, uint32_t b)
{
    const words2 pair = {a, b};
    shorts4 s = (shorts4)pair;
    const bytes4 c = (bytes4)a, d = (bytes4)b;
    out << s + s << (s >> 3) << (s < 0) << (s ^ 5) << -s << c * d << (c > d) << (c ? c : d)
        << pair / 3 << s[b % 4] << __builtin_shufflevector(s, s + 1, 7, 0, 5, 2);
    s[a % 4] = 77;
    const floats2 f = __builtin_convertvector(pair % 1000, floats2);
    out << s << f / 8 << (f < 500) << -f << __builtin_convertvector(f, words2)
        << blend(pair, int8_t(a), f, s, int64_t(uint64_t(b) << 32), 2, f + 1, f * 2, -3);
}

struct packet {
    unsigned low : 5;
    int middle : 13;
    bool flag : 1;
    uint64_t wide : 40;
};
struct __attribute__((packed)) tight {
    char tag;
    uint32_t word;
    uint16_t rest;
};
struct shape {
    virtual int area(int side) const = 0;
};
struct square : shape {
    int area(int side) const override
    {
        return side * side;
    }
};

const char *const names[] = {"zero", "one", "three"};
const struct {
    short numbers[3];
    const char *const *name;
    double weight;
} table[] = {{{1, -2, 3}, &names[1], 0.5}, {{4}, names + 2, -2}};
int seed_of_start_up()
{
    return 41;
}
int started = seed_of_start_up();

int fibonacci(int n)
{
    const int pair[] = {n - 1, n - 2};
    return n < 2 ? n : fibonacci(pair[0]) + fibonacci(pair[1]);
}

tight advance(tight it)
{
    it.word += it.rest;
    return it;
}

void mix_structure(mixer &out, uint32_t a, uint32_t b)
{
    packet p;
    std::memset(&p, 0, sizeof p);
    p.low = a;
    p.middle = int(b);
    p.flag = a & b & 1;
    p.wide = uint64_t(a) * b;
    out << unsigned(p.low) << int(p.middle) << bool(p.flag) << uint64_t(p.wide);
    const tight given = {'t', a, uint16_t(b)};
    out << uint32_t(advance(given).word) << uint32_t(given.word);

    std::array<uint8_t, 7> digits;
    std::iota(digits.begin(), digits.end(), uint8_t(a));
    std::rotate(digits.begin(), digits.begin() + b % 7, digits.end());
    out << digits << (std::memcmp(&digits[0], &digits[3], 3) < 0);
    std::sort(digits.begin(), digits.end());
    std::memmove(&digits[1], &digits[0], 5);
    out << digits;

    const auto &row = table[a % 2];
    const square s;
    const shape &any = s;
    int (*const functions[])(int) = {fibonacci, [](int n) { return -n; }};
    const auto [first, second] = std::make_tuple(row.numbers[b % 3], row.weight);
    out << first << second << unsigned(std::strlen(*row.name)) << any.area(int(a % 9))
        << functions[b % 2](int(a % 8)) << started << (a % 3 && b % 3);
    switch (a % 5) {
    case 0:
        out << 'a';
        [[fallthrough]];
    case 3:
        out << 'b';
        break;
    default:
        out << 'c';
    }
}

} // namespace

struct operands {
    const uint32_t *a, *b;
    const float *x, *y;
    uint32_t *out;
    uint32_t n;
};

void operations(const operands *v, unsigned worker, unsigned workers)
{
    for (unsigned i = worker; i < v->n; i += workers) {
        const uint32_t a = v->a[i], b = i % 4 ? v->b[i] >> i % 32 : a;
        const float x = v->x[i], y = i % 5 ? v->y[i] : x;
        const uint64_t wide = uint64_t(a) << 32 | v->b[i], other = i % 2 ? b : wide - i % 3;
        mixer parts[6];
        mix_integers<int8_t>(parts[0], int8_t(a), int8_t(b));
        mix_integers<uint16_t>(parts[0], uint16_t(a), uint16_t(b));
        mix_integers<int32_t>(parts[0], int32_t(a), int32_t(b));
        mix_integers<uint32_t>(parts[0], a, b);
        mix_integers<int64_t>(parts[1], int64_t(wide), int64_t(other));
        mix_integers<uint64_t>(parts[1], wide, other);
        mix_reals<float>(parts[2], x, y);
        mix_reals<double>(parts[2], x / 3.0, y);
        mix_bits(parts[3], a, b);
        mix_vectors(parts[4], a, b);
        mix_structure(parts[5], a, b);
        for (unsigned part = 0; part < 6; part++)
            v->out[6 * i + part] = parts[part].hash;
    }
}
