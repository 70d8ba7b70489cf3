"""What other tools' rows have: 64-bit sends, no opening barrier, and sendoff with a delta."""

import json

from exchanges import (NEUTRAL, RETURN, SYNC, ExchangeTest, buffer, delay, messages, point, select,
                       source, transfer, values)
from workspace import notes

# Tile 5 is physical 130, and its partner is tile 4. Its words reach the mux of tile 0 after -25
# cycles, and that of tile 1 after -24. Both take 52 more to memory.
SENDER = "sync 3; delay 24; send 3, 0, 5; br $m10"
LEADER = ("sync 3; delayxpic 0, muxpair 130; delayxpic 3, muxpair 0x640; delaypic 46, format 1;"
          "delaypic 1, pointer 0; delaypic 1, format 0; delay 6; br $m10")
FOLLOWER = "sync 3; delaypic 51, format 1; delaypic 1, pointer 0; delaypic 1, format 0; delay 6; br $m10"


def paired(sender=SENDER, leader=LEADER, follower=FOLLOWER, others=(), bases=(0x60000, 0x50000)):
    rows = [{"tile": 5, "outgoing-base": bases[0], "words": sender},
            {"tile": 0, "incoming-base": bases[1], "words": leader},
            {"tile": 1, "incoming-base": 0x58000, "words": follower}, *others]
    return {"rows": [row for row in rows if row["words"]],
            "buffers": [source(5, 16), source(4, 2), buffer("a", 0, 0x50000, 10), buffer("b", 1, 0x58000, 8)]}


def neighbour(words):
    return [{"tile": 4, "outgoing-base": 0x60000, "words": words}]


class PairedTest(ExchangeTest):
    def test_both_tiles_of_a_pair_store_every_word(self):
        case = self.passing({**paired(), "strict": True,
                             "expect": {"a": [*values(5, 8), None, None], "b": values(5, 8)}})
        self.assertEqual(case["cycles"], 63)
        self.assertRegex(notes(case), "^a send is 64-bit[^\n]*$")

    def test_a_timeline_draws_two_words_a_cycle(self):
        self.passing(paired())
        self.tilecheck("report", "traces/latest", "--perfetto", "trace.json")
        events = json.loads((self.dir / "trace.json").read_text())["traceEvents"]
        tracks = {it["tid"]: it["args"]["name"] for it in events if it["name"] == "thread_name"}
        bars = [(tracks[it["tid"]], it["dur"]) for it in events if it["ph"] == "X"]
        self.assertEqual(sorted(bar for bar in bars if bar[0] in ("send", "receive")),
                         [("receive", 4), ("receive", 4), ("send", 4)])

    def test_a_fault_gives_its_cycle_in_json(self):
        case = self.failing(paired(bases=(0x60000, 0x50010)))
        (fault,) = [it for it in case["findings"] if "on cycle 57, outside" in it["message"]]
        self.assertEqual(fault["cycle"], 57)

    def test_addresses_and_deltas_count_64_bit_words(self):
        case = self.passing(paired(SENDER.replace("send 3, 0, 5", "send 1, 1, 5; sendoff 1, 2, 5")))
        self.assertEqual(self.words(case, "b"), [502, 503, 504, 505, 510, 511, 512, 513])

    def test_the_other_direction_has_the_other_leader(self):
        # From tile 736, physical 32, the way to tile 1 is the shorter, at 67 cycles.
        leader = LEADER.replace("delayxpic 0, muxpair 130", "delay 66; delayxpic 0, muxpair 34")
        test = paired("sync 3; send 3, 0, 6; br $m10", FOLLOWER.replace("51, format 1", "118, format 2"),
                      leader.replace("format 1", "format 2"))
        test["rows"][0]["tile"] = test["buffers"][0]["tile"] = 736
        case = self.passing(test)
        self.assertEqual((self.words(case, "a")[:8], self.words(case, "b")), (values(5, 8),) * 2)

    def test_the_partner_may_send_just_before_and_just_after(self):
        self.passing(paired(others=neighbour("sync 3; delay 23; send 0, 0, 1; delay 3; send 0, 0, 1; br $m10")))

    def test_faults(self):
        late = "delayxpic 1, muxpair 128; delayxpic 3, muxpair 0x640; delaypic 45, format 1"
        rows = [
            (paired(leader=LEADER.replace("muxpair", "mux")), "that send is 64-bit and needs 'muxpair'"),
            (paired(SENDER.replace("0, 5", "0, 1")), "that send is 32-bit and needs 'mux'"),
            (paired(leader=LEADER.replace("130", "128")), "tile 5, this tile's muxpair must be 130"),
            (paired(follower=FOLLOWER.replace("format 1", "format 2")), "needs the format 1 .* but it is 2"),
            (paired(follower=FOLLOWER.replace("51, format 1; delaypic 1", "52, format 1; delaypic 0")),
             "64-bit word 0 from tile 5 on cycle 54, which needs the format 1 on cycle 52, but it is 0"),
            (paired(follower=FOLLOWER.replace("1, format 0", "0, format 0")), "word 3 .* but it is 0"),
            (paired(follower=None), "lets in 4 64-bit words, but its partner, tile 1, lets in 0"),
            (paired(follower=FOLLOWER.replace("delaypic 51", "delayxpic 3, mux 0x640; delaypic 47")),
             "its partner, tile 1, lets in 2"),
            (paired(leader=FOLLOWER, follower=FOLLOWER.replace("delaypic 51, format 1", late)),
             "its partner, tile 0, must set it"),
            (paired(bases=(0x60004, 0x50000)), "sends 64-bit words from 0x60004, which is not a multiple of 8"),
            (paired(bases=(0x60000, 0x50004)), "stores 64-bit words at 0x50004"),
            (paired(bases=(0x60000, 0x50010)), "stores word 3 from tile 5 at 0x50028 on cycle 57, outside"),
            (paired(bases=(0x60028, 0x50000)), "0x60040 .* runs outside its data"),
            (paired(others=neighbour("sync 3; delay 27; send 0, 0, 1; br $m10")),
             r"needs the bus of its partner, tile 4, on cycles 26\.\.29, but that tile sends on cycle 29"),
            (paired(follower=FOLLOWER.replace("delaypic 1, format 0",
                                              "delay 0; sendpicp 0, 0, 0, mux 0x640, format 0")),
             "sets a muxpair or a format, which is reported to fault"),
            (paired(SENDER.replace("br", "send 0, 0, 1; br"),
                    LEADER.replace("delayxpic 3, muxpair 0x640; delaypic 46",
                                   "delayxpic 3, mux 130; delayxpic 0, muxpair 0x640; delaypic 45")),
             "on cycle 57 tile 0 stores both the end of a 64-bit message"),
            (transfer([select(0, 130), select(3, NEUTRAL), point(47, 0), "delaypic 2, format 1"]),
             "32-bit word 3 from tile 5 on cycle 56.*TEXCH_RERR_MODI"),
        ]
        for case, (_, pattern) in zip(self.run_tests([test for test, _ in rows]), rows):
            with self.subTest(pattern=pattern):
                self.assertRegex(messages(case, "exchange-fault"), pattern)

    def test_a_format_that_is_left_on_gets_a_note(self):
        case = self.passing(paired(follower=FOLLOWER.replace("delaypic 1, format 0", "delay 1")))
        self.assertIn("the format of tile 1 is still 1", notes(case))

    def test_a_multicast_may_be_64_bit(self):
        absolute = [row.replace("pointer 0", "pointer 0x14000") for row in (LEADER, FOLLOWER)]
        test = {"sender": 5, "receivers": [0, 1], "count": 8, "iterations": 1,
                "plan": {"sender": SENDER, "receiver": [[row] for row in absolute]}}
        self.passing(test)
        found = messages(self.failing({**test, "iterations": 2}), "exchange-fault")
        self.assertRegex(found, "^iteration 1: tile 5 sends 64-bit words from [^\n]*$")


class OtherToolsTest(ExchangeTest):
    def test_rows_may_leave_the_barrier_to_their_caller(self):
        test = transfer(expect={"dst": values(5, 4)}, strict=True)
        cycles = self.passing(test)["cycles"]
        test["rows"][0]["words"].remove(SYNC)
        self.assertIn("tile 0 opens with sync 3 and that of tile 5 does not", messages(self.failing(test)))
        self.assertIn("would make the second late", notes(self.passing({**test, "strict": False})))
        test["rows"][1]["words"].remove(SYNC)
        case = self.passing(test)
        self.assertEqual(case["cycles"], cycles)
        self.assertIn("the rows do not open with sync 3", notes(case))

    def test_a_delta_moves_the_source_either_way(self):
        words = [SYNC, delay(24), "send 0, 1, 1; sendoff 0, 1, 1; sendoff 0, -4, 1; sendoff 0, 0, 1", RETURN]
        case = self.passing(transfer(sending={"words": words}, expect={"dst": [501, 503, 500, 501]}))
        self.assertRegex(notes(case), "^a sendoff has a delta[^\n]*$")
