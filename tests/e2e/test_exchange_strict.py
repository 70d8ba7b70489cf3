"""Hazards of an exchange under `strict`, tiles that miss the barrier, and how both are told."""

import re

from exchanges import (NEUTRAL, RETURN, SYNC, ExchangeTest, buffer, delay, messages, point, select,
                       send, sender, source, transfer, values)
from workspace import kinds, notes

RIGHT = {"dst": values(5, 4)}
OPTS_OUT = [0x40C00000, 0x41800001]
SENDER = [SYNC, delay(134), send(2), RETURN, 0, 0, 0, 0, 0]
RECEIVER = [1, SYNC, select(112, 0), select(2, NEUTRAL), point(48, 0), delay(7), RETURN, 0, 0]


def lookup(sending=SENDER, receiving=RECEIVER):
    return {"plan": {"sender": (sending + [0] * 9)[:9], "receiver": (receiving + [0] * 9)[:9]}}


def two_messages(second_pointer_delay, first_words=2):
    """Two words from tile 5 and two from tile 6, stored on cycles 53..56."""
    row = [SYNC, select(0, 130), select(1, 192), select(1, NEUTRAL), point(47, 0x14000),
           point(second_pointer_delay, 0x15000), delay(20), RETURN]
    return {"rows": [{"tile": 0, "words": row}, sender(5, 1, 2), sender(6, 3, 2)],
            "buffers": [source(5, 2), source(6, 2), buffer("a", 0, 0x50000, first_words),
                        buffer("b", 0, 0x54000, 2)],
            "expect": {"b": values(6, 2)}}


HAZARDS = [
    (transfer(sending=sender(5, 1, 4, delay(9), send(0)), expect=RIGHT),
     r"tile 5 sends on cycle 40: no mux lets through any of its send \(word 4\)"),
    (transfer([select(0, 130), select(0, NEUTRAL), select(1, 130), select(0, NEUTRAL), point(47, 0)],
              expect={"dst": [500, 503, None, None]}), r"no mux lets through words 1\.\.2 of"),
    (transfer([delay(0)], expect={"dst": [None] * 4}), "tile 5 sends, but no mux lets"),
    (transfer([select(0, 130), point(51, 0)], expect=RIGHT), "not neutral when its row ends"),
    (transfer([select(0, 130), select(3, 0x700), point(47, 0)], expect=RIGHT), "neither a tile nor"),
    (transfer([select(0, 130), select(2, NEUTRAL), point(48, 0)],
              expect={"dst": [500, 501, 502, None]}), "cuts off word 3"),
    (transfer([select(0, 130), select(3, NEUTRAL), point(47, 2), point(1, 0)],
              expect={"dst": [502, 503, 500, 501]}), "between the mux and memory"),
    (lookup(SENDER[:3] + [delay(20), send(0), RETURN]), r"any of its send \(word 4\)"),
    (lookup(receiving=RECEIVER[:5] + [delay(3), RETURN]), "a margin of 2"),
    ({**lookup(receiving=[4] + RECEIVER[1:]), "iterations": 1}, "which has no source field"),
]


class StrictTest(ExchangeTest):
    def test_a_hazard_is_a_note_unless_the_case_is_strict(self):
        lenient = self.run_tests([test for test, _ in HAZARDS], status=0)
        strict = self.run_tests([{**test, "strict": True} for test, _ in HAZARDS], status=1)
        for passed, failed, (_, pattern) in zip(lenient, strict, HAZARDS):
            with self.subTest(pattern=pattern):
                self.assertRegex(notes(passed), pattern)
                self.assertEqual(kinds(failed), {"exchange-fault"})
                self.assertRegex(messages(failed), pattern)

    def test_right_rows_pass_with_their_slack_and_their_unselected_senders(self):
        self.passing(transfer(expect=RIGHT, strict=True))
        self.write_spec([{"strict": True, "iterations": 2, "matrix": {"count": ["1..130", 4148]}, **who}
                         for who in ({"senders": [0, 782], "receiver": 44}, {},
                                     {"sender": 736, "receivers": [0, 44, 900]})])
        cases = self.results("run", "--no-golden").values()
        self.assertTrue(any("slack" in notes(case) for case in cases))

    def test_allow_covers_a_strict_hazard(self):
        case = self.passing({**HAZARDS[0][0], "strict": True, "allow": {"exchange-fault": "padding"}})
        self.assertIn("(allowed: padding)", notes(case))


class OptOutTest(ExchangeTest):
    def test_a_tile_that_neither_has_a_row_nor_opts_out(self):
        rows = [
            (transfer(tiles=6), [1, 3, 4], 2, "tile 2, and"),
            (transfer(tiles=6), [], 1, "tiles 1, 2, 3, 4, and"),
            (transfer(), "1..4", 6, "17 and 1454 more, and"),
            ({"tiles": 4, "receiver": 3}, 1, 2, "tile 2, and"),
            ({"tiles": 4, "receiver": 3, "kernel": "asm"}, [2], 1, "tile 1, and"),
            ({"tiles": 4, "receiver": "each"}, [1, 2], 3, "tile 3, and"),
        ]
        cases = self.run_tests([{**test, "opt-out": tiles} for test, tiles, _, _ in rows], status=1)
        for case, (_, _, tile, part) in zip(cases, rows):
            with self.subTest(part=part):
                (finding,) = case["findings"]
                self.assertEqual((finding["kind"], finding["tile"]), ("exchange-fault", tile))
                self.assertIn(part, finding["message"])

    def test_every_tile_is_accounted_for(self):
        by_row = transfer(tiles=6)
        by_row["rows"] += [{"tile": tile, "words": OPTS_OUT} for tile in (1, 2)]
        self.run_tests([{**by_row, "opt-out": [2, 3, 4]}, {**transfer(), "opt-out": ["1..4", "6..1471"]},
                        {**transfer(), "opt-out": "all"}, {"tiles": 2, "receiver": 1, "opt-out": []},
                        {"tiles": 4, "receiver": "each", "opt-out": "1..3"}], status=0)

    def test_mistakes_in_the_list(self):
        for tiles, part in [([1, 5], "tile 5 has a row"), ([6], "tile 6 is out of range"),
                            (["4..1"], "ascending"), ([-1], "takes tiles"), ([[1]], "takes tiles"),
                            (None, "has no value")]:
            with self.subTest(tiles=tiles):
                self.assertIn(part, self.refusal(transfer(tiles=6, **{"opt-out": tiles})))

    def test_neither_key_moves_a_golden_line(self):
        self.write_spec([transfer(tiles=6)])
        self.tilecheck("regen")
        self.write_spec([transfer(tiles=6, strict=True, **{"opt-out": "1..4"})])
        self.tilecheck("run")


class MessagesTest(ExchangeTest):
    def test_a_late_pointer_names_its_word(self):
        self.assertNotIn("pointer", notes(self.passing(two_messages(1))))
        first, second, third = self.run_tests([
            transfer([select(0, 130), select(3, NEUTRAL), point(49, 0)]), two_messages(2),
            two_messages(5, first_words=4)], status=1)
        self.assertIn("set on cycle 55 (word 3), which is 2 cycles late", messages(first))
        self.assertIn("set on cycle 56 (word 5), which is 1 cycle late", messages(second))
        self.assertIn("set on cycle 59 (word 5), which is 4 cycles late", notes(third))

    def test_events_are_listed_in_time_order(self):
        self.passing(two_messages(1))
        shown = self.tilecheck("show", "traces/latest", "s/t0").stdout
        self.assertEqual(list(map(int, re.findall(r"^ +cycle +(\d+):", shown, re.M))),
                         [1, 3, 5, 26, 26, 53, 53, 55, 55])

    def test_words_under_a_damaged_label_get_a_note(self):
        plan = self.tilecheck("plan", 0, 1286, 3).stdout
        words = plan.splitlines()[-1].split(":")[1]
        for label, is_noted in [("reciever 1286:", True), ("receiver 1286 (physical 53):", True),
                                ("receiver:", True), ("", True), ("# receiver 1286:", False)]:
            with self.subTest(label=label):
                self.write("spec/p.txt", plan + label + words)
                self.assertEqual("p.txt:4 was not used" in notes(self.passing({"plan": "p.txt"})),
                                 is_noted)
