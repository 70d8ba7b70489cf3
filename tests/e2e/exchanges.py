"""Rows written without the tool's encoder, and a way to run many exchange tests at once."""

import json
import struct

from workspace import WorkspaceTest

SYNC, RETURN, NEUTRAL = 0x41800003, 0x43A00000, 0x640


def delay(n):
    return 0x40A00000 | n


def point(n, pointer):
    return 0x60000000 | n << 19 | pointer


def select(n, mux):
    return 0x64000000 | n << 14 | mux


def send(n, address=0, directions=1):
    return 0x78000000 | n << 21 | address << 3 | directions


# Logical tile: its physical id, and the cycles from it to the mux of tile 0 (52 more to memory).
SOURCES = {5: (130, -25), 6: (192, -23), 7: (194, -23), 8: (256, -21)}


def buffer(name, tile, address, words):
    return {"name": name, "tile": tile, "address": address, "words": words}


def sender(tile, at_mux, count, *more):
    return {"tile": tile, "outgoing-base": 0x60000,
            "words": [SYNC, delay(at_mux - SOURCES[tile][1] - 2), send(count - 1), *more, RETURN]}


def values(tile, count):
    return [100 * tile + i for i in range(count)]


def source(tile, count):
    return buffer(f"src{tile}", tile, 0x60000, values(tile, count))


def transfer(body=None, sending=None, receiving=None, **more):
    """Four words from tile 5, at the mux of tile 0 from cycle 1."""
    body = body or [select(0, 130), select(3, NEUTRAL), point(47, 0)]
    return {"rows": [{**sender(5, 1, 4), **(sending or {})},
                     {"tile": 0, "incoming-base": 0x50000, "words": [SYNC, *body, delay(20), RETURN],
                      **(receiving or {})}],
            "buffers": [source(5, 4), buffer("dst", 0, 0x50000, 4)], **more}


def messages(case, kind=None):
    return "\n".join(f["message"] for f in case["findings"] if kind in (None, f["kind"]))


class ExchangeTest(WorkspaceTest):
    def write_spec(self, tests):
        named = [{"name": f"t{i}", "codelet": "exchange", **test} for i, test in enumerate(tests)]
        self.write("spec/s.yaml", json.dumps({"tests": named}, indent=1))

    def run_tests(self, tests, status=None):
        self.write_spec(tests)
        cases = self.results("run", "--no-golden", status=status)
        return [cases[f"s/t{i}"] for i in range(len(tests))]

    def passing(self, test):
        return self.run_tests([test], status=0)[0]

    def failing(self, test):
        return self.run_tests([test], status=1)[0]

    def refusal(self, test):
        self.write_spec([test])
        return self.tilecheck("run", "--no-golden", status=2).stderr

    def words(self, case, tensor):
        raw = self.tilecheck("show", "traces/latest", case["id"], "--tensor", tensor, "--raw",
                             text=False).stdout
        return list(struct.unpack(f"<{len(raw) // 4}I", raw))

    def assembled(self, sender, receivers, count):
        """The sender's row, then each receiver's."""
        lines = self.tilecheck("plan", sender, receivers, count).stdout.splitlines()
        return [[int(word, 16) for word in line.split(":")[1].split()]
                for line in lines if not line.startswith("#")]
