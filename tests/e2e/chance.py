"""The generator and stochastic rounding of the ISA manual's section 2.14, in whole numbers and
fractions. It shares nothing with the simulator, so the tests take their expected values from it."""

import math
import struct
from fractions import Fraction

WORD = 2**32


def rotated(bits, count):
    digits = f"{bits:064b}"
    return int(digits[count:] + digits[:count], 2)


def fields(bits, width, count):
    return [bits // 2**(width * i) % 2**width for i in range(count)]


def packed(values, width):
    return sum(value * 2**(width * i) for i, value in enumerate(values))


class Generator:
    def __init__(self, *registers):
        """Takes $PRNG_0_0, $PRNG_0_1, $PRNG_1_0 and $PRNG_1_1."""
        self.s0, self.s1 = packed(registers[:2], 32), packed(registers[2:], 32)

    @classmethod
    def seeded(cls, value):
        other = WORD - 1 - value
        return cls(value, other, (value << 13 | other >> 19) % WORD, (other << 13 | value >> 19) % WORD)

    @classmethod
    def started(cls, seed, worker, tile=0, piece=0):
        """As docs/random.md describes it."""
        generator = cls(seed, piece, 0xAAAAAAA0 ^ (16 * tile + worker), 0x55555555)
        for _ in range(15):
            generator.draw()
        return generator

    def registers(self):
        return fields(self.s0, 32, 2) + fields(self.s1, 32, 2)

    def draw(self):
        outputs = []
        for _ in range(2):
            total, carry = self.s0 ^ self.s1, self.s0 & self.s1
            outputs.append(total ^ (rotated(carry, 1) | rotated(carry, 2)))
            self.s0, self.s1 = rotated(self.s0, 55) ^ total ^ total * 2**14 % 2**64, rotated(total, 36)
        return outputs

    def gaussians(self):
        return [sum(fields(bits, 5, 12)) / 32 - 5.8125 for bits in self.draw()]

    def masked(self, lanes, odds):
        drawn = fields(self.draw()[0], 64 // len(lanes), len(lanes))
        return [lane if odds & 0x10000 or bits % 2**16 < odds % 2**16 else 0 for lane, bits in zip(lanes, drawn)]

    def to_halves(self, floats):
        first, second = self.draw()
        return [rounded(x, low + high * 2**16, 23, 10, -14)
                for x, low, high in zip(floats, fields(first, 16, 4), fields(second, 8, 4))]

    def to_quarters(self, halves, digits, least_exponent):
        first, second = self.draw()
        return [rounded(x, low + high % 8 * 2**8, 10, digits, least_exponent)
                for x, low, high in zip(halves, fields(first, 8, 8), fields(second, 8, 8))]


def rounded(x, noise, source_digits, digits, least_exponent):
    """The noise counts in the last places of x, and wraps at one step of the result."""
    exponent = math.frexp(x)[1] - 1
    step = Fraction(2)**(max(exponent, least_exponent) - digits)
    if abs(x) < step / 2:
        return math.copysign(0, x)
    raised = Fraction(abs(x)) + noise * Fraction(2)**(exponent - source_digits) % step
    return math.copysign(raised // step * step, x)


def float_bits(x):
    return struct.unpack("<I", struct.pack("<f", x))[0]


def float_value(bits):
    return struct.unpack("<f", struct.pack("<I", bits))[0]


def half_bits(x):
    """An overflow saturates."""
    return struct.unpack("<H", struct.pack("<e", max(-65504, min(x, 65504))))[0]


def half_value(bits):
    return struct.unpack("<e", struct.pack("<H", bits))[0]


def quarter_bits(x, digits, least_exponent):
    """For a value that the format holds, or that overflows and saturates."""
    exponent = max(math.frexp(x)[1] - 1, least_exponent)
    code = (exponent - least_exponent) * 2**digits + int(abs(x) / 2.0**(exponent - digits))
    return min(code, 127) + 128 * (x < 0) if x else 0
