"""Free-form rows, and the hazards that they can run into."""

from exchanges import (NEUTRAL, RETURN, SOURCES, SYNC, ExchangeTest, buffer, delay, messages, point,
                       select, send, sender, source, transfer, values)
from workspace import kinds, notes


class RowsTest(ExchangeTest):
    def test_four_messages_without_a_gap(self):
        row = [SYNC, 0x64000082, 0x40A00032, 0xF6600000, 0x03014048, 0xF6600000, 0x03095000,
               0xF6600000, 0x04016000, 0xF7200000, 0x19017000, RETURN]
        addresses = dict(zip(SOURCES, [0x50120, 0x54000, 0x58000, 0x5C000]))
        test = {"rows": [{"tile": 0, "words": row},
                         *(sender(tile, 1 + 52 * i, 52) for i, tile in enumerate(SOURCES))],
                "buffers": [*(source(tile, 52) for tile in SOURCES),
                            *(buffer(f"dst{tile}", 0, at, 52) for tile, at in addresses.items())],
                "expect": {f"dst{tile}": values(tile, 52) for tile in SOURCES}}
        case = self.passing(test)
        self.assertEqual((case["cycles"], case["notes"]), (266, []))
        test["rows"][0]["address"] = 0x70000
        self.assertIn("not 8-byte aligned", messages(self.failing(test), "bad-plan"))

    def test_two_standard_52_word_messages_show_the_hardware_fault(self):
        row = [SYNC, select(112, 130), point(50, 0x14000), select(0, 192), point(50, 0x15000),
               select(0, NEUTRAL), delay(56), RETURN]
        case = self.failing({
            "rows": [{"tile": 0, "words": row}, sender(5, 113, 52), sender(6, 165, 52)],
            "buffers": [source(5, 52), source(6, 52), buffer("first", 0, 0x50000, [0] * 52),
                        buffer("second", 0, 0x54000, 52)]})
        self.assertEqual(self.words(case, "first"), values(5, 51) + [0])
        self.assertEqual(self.words(case, "second"), [551] + values(6, 51))
        self.assertEqual(kinds(case), {"exchange-fault", "guard-overwritten"})
        self.assertIn("changes on cycle 216 (word 4) with word 51 from tile 5 still between the mux "
                      "and memory, to land at the new address 0x54000, ahead of", messages(case))

    def test_faults(self):
        shut = [select(3, NEUTRAL), point(47, 0)]
        rows = [
            (transfer(sending={"address": 0x63F00}), "TEXCPT_CONFLICT"),
            (transfer(receiving={"address": 0x53000}), "TEXCH_RERR_CLASH_IFETCH"),
            (transfer(receiving={"address": 0x4FFB0}), "TEXCH_RERR_CLASH_IFETCH"),
            (transfer(sending={"outgoing-base": 0x60002}), "outgoing base .* not word-aligned"),
            (transfer(receiving={"incoming-base": 0x50001}), "incoming base .* not word-aligned"),
            (transfer(sending={"outgoing-base": 0xE7FFC}), "sends from 0xe7ffc..0xe800b"),
            (transfer(sending={"outgoing-base": 0xFFFFFFFC}), "outside its memory"),
            (transfer(receiving={"incoming-base": 0}), "at 0x0 .*TEXCH_RERR_ADDR"),
            (transfer(receiving={"incoming-base": 0xE7FF8}), r"words 2\.\.3 .*TEXCH_RERR_ADDR"),
            (transfer(sending={"outgoing-base": 0x60004}), "0x60010 .* runs outside its data"),
            (transfer(receiving={"incoming-base": 0x58000}), "outside every buffer"),
            (transfer([select(0, 130), select(3, NEUTRAL), point(47, 0x14000)]),
             "looks like the absolute address 0x50000"),
            (transfer([select(0, 130), select(3, NEUTRAL), delay(47)]), "stale pointer"),
            (transfer([select(0, 5), *shut]), "logical tile 5 is physical 130"),
            (transfer([select(0, 192), *shut]), "that tile sends nothing"),
            (transfer([select(9, 130), *shut]), r"is at the mux on cycles 1\.\.4"),
            (transfer(sending={"words": [SYNC, delay(24), send(3, 0, 2), RETURN]}),
             "drives direction 2, and this route is direction 1"),
            (transfer([select(1, 130), *shut]), "on cycle 1; the mux opens on 2"),
            (transfer([select(0, 130), select(1, 192), select(1, NEUTRAL), point(47, 0)]),
             r"cuts off words 2\.\.3 from tile 5: the two transfers overlap"),
            (transfer([select(0, 130), select(5, NEUTRAL), point(45, 0)],
                      sending=sender(5, 1, 4, send(3))), r"captures words 0\.\.1 from tile 5"),
            (transfer([select(0, 130), select(9, NEUTRAL), point(41, 0)],
                      sending=sender(5, 1, 4, send(0))), "captured the source's next message"),
        ]
        for case, (_, pattern) in zip(self.run_tests([test for test, _ in rows]), rows):
            with self.subTest(pattern=pattern):
                self.assertRegex(messages(case, "exchange-fault"), pattern)

    def test_notes_where_the_transfer_is_still_right(self):
        right = {"dst": values(5, 4)}
        rows = [
            (transfer(expect=right), "^$"),
            (transfer(receiving={"address": 0x4FFA8}, expect=right), "^$"),
            (transfer([select(0, 130), point(51, 0)], expect=right), "not neutral when its row ends"),
            (transfer([select(0, 130), select(9, NEUTRAL), point(41, 0)], expect=right), "slack"),
            (transfer([select(0, 130), select(3, 0x700), point(47, 0)], expect=right),
             "neither a tile nor neutral"),
            (transfer([select(0, 130), select(2, NEUTRAL), point(48, 0)],
                      expect={"dst": [500, 501, 502, None]}), "cuts off word 3"),
            (transfer([select(0, 130), select(3, NEUTRAL), point(47, 2), point(1, 0)],
                      expect={"dst": [502, 503, 500, 501]}), "between the mux and memory"),
            (transfer([delay(0)], expect={"dst": [None] * 4}), "tile 5 sends, but no mux lets"),
        ]
        for case, (_, pattern) in zip(self.run_tests([test for test, _ in rows], status=0), rows):
            with self.subTest(pattern=pattern):
                self.assertRegex(notes(case), pattern)

    def forwarding(self, leaves_on, address=0x50000):
        """Tile 0 stores on cycles 53..56, and sends to tile 1, whose mux is 28 cycles ahead."""
        test = transfer(receiving={"outgoing-base": address, "words": [
            SYNC, select(0, 130), select(3, NEUTRAL), point(0, 0), delay(leaves_on - 8), send(3),
            delay(99), RETURN]})
        test["rows"].append({"tile": 1, "incoming-base": 0x50000, "words": [
            SYNC, select(leaves_on - 29, 0), select(3, NEUTRAL), point(0, 0), delay(99), RETURN]})
        test["buffers"] = [source(5, 4), buffer("mid", 0, 0x50000, [1, 2, 3, 4]),
                           buffer("beside", 0, 0x53FF0, 4), buffer("above", 0, 0x54000, 4),
                           buffer("dst", 1, 0x50000, 4)]
        return test

    def test_forwarding_sends_what_memory_holds_on_that_cycle(self):
        self.assertEqual(self.words(self.passing(self.forwarding(57)), "dst"), values(5, 4))
        case = self.failing(self.forwarding(49))
        self.assertEqual(self.words(case, "dst"), [1, 2, 3, 4])
        self.assertRegex(messages(case), "^tile 0 sends the word at 0x50000 on cycle 49, .* stale")

    def test_sending_and_storing_at_once_needs_two_memory_elements(self):
        self.assertIn("on cycle 56 tile 0 sends from 0x53ff0 and stores at 0x5000c",
                      messages(self.failing(self.forwarding(56, 0x53FF0))))
        self.passing(self.forwarding(56, 0x54000))

    def test_loopback_works_only_inside_a_multicast(self):
        listen = [SYNC, select(0, 0), point(0, 0x14000)]
        test = {"rows": [{"tile": 0, "words": [*listen, delay(40), send(0, 0x18000, 3),
                                               select(99, NEUTRAL), RETURN]}],
                "buffers": [buffer("src", 0, 0x60000, [9]), buffer("dst", 0, 0x50000, 1),
                            buffer("far", 1, 0x50000, 1)],
                "expect": {"dst": [9]}}
        self.assertIn("loopback", messages(self.failing(test)))
        test["rows"].append({"tile": 1, "words": [*listen, select(140, NEUTRAL), RETURN]})
        self.passing(test)

    def test_a_tile_may_opt_out_but_not_wait_for_a_second_barrier(self):
        test = transfer()
        test["rows"].append({"tile": 9, "words": [0x40C00000, 0x41800001, RETURN]})
        self.passing(test)
        test["rows"][2]["words"] = [SYNC, SYNC, RETURN]
        self.assertIn("deadlock", messages(self.failing(test), "bad-plan"))

    def test_adjacent_buffers_take_one_message(self):
        self.passing(transfer(buffers=[source(5, 4), buffer("a", 0, 0x50000, 1),
                                       {"name": "b", "tile": 0, "address": 0x50004},
                                       buffer("c", 0, 0x50018, 1)],
                              expect={"a": [500], "b": [501, 502, 503], "c": [None]}))

    def test_an_exchange_past_the_limit_is_refused(self):
        flood = [SYNC, send(0, 0, 3), *[0x77EFC003] * 17000, RETURN]
        case = self.failing({"rows": [{"tile": 0, "words": flood},
                                      {"tile": 1, "words": [SYNC, select(0, 0), RETURN]}]})
        self.assertIn("the model's limit", messages(case, "bad-plan"))

    def test_spec_errors(self):
        good = transfer()
        for change, part in [
            ({"count": 4}, "'count' belongs to the lookup test"),
            ({"rows": []}, "a list of one or more"),
            ({"rows": good["rows"] * 2}, "tile 5 has two rows"),
            ({"rows": [{"tile": 0, "word": [SYNC]}]}, "did you mean 'words'"),
            ({"tiles": 4}, "tile 5 is out of range"),
            ({"buffers": good["buffers"] * 2}, "two buffers are named"),
            ({"buffers": [buffer("a", 0, 0x50000, 2), buffer("b", 0, 0x50004, 1)]}, "overlaps 'a'"),
            ({"buffers": [buffer("a", 0, 0x50002, 1)]}, "a multiple of 4"),
            ({"buffers": [buffer("a", 0, 0xE7FFC, 2)]}, "lie within"),
            ({"buffers": [{"name": "a", "tile": 0, "address": 0x50000}]}, "needs 'words'"),
            ({"inputs": {"src5": [1, 2, 3, 4]}}, "give them once"),
        ]:
            with self.subTest(part=part):
                self.assertIn(part, self.refusal({**good, **change}))
        self.assertIn("needs 'rows'", self.refusal({"buffers": good["buffers"]}))
