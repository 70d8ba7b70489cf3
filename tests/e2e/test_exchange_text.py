"""Rows that are written as instructions, and listings of rows of any length."""

import re
import time

from exchanges import NEUTRAL, RETURN, SYNC, ExchangeTest, delay, messages, point, select, transfer

SPEC = """\
tests:
  - name: t
    codelet: exchange
    rows:
      - {tile: 5, outgoing-base: 0x60000, words: [0x41800003, 0x40a00018, 0x78400001, 0x43a00000]}
      - tile: 0
        words: %s
    buffers:
      - {name: src, tile: 5, address: 0x60000, words: [11, 12, 13]}
      - {name: dst, tile: 0, address: 0x50000, words: 3}
    expect: {dst: [11, 12, 13]}
"""
WORDS = "[0x41800003, 0x64000082, 0x64008640, 0x61814000, 0x40a00007, 0x43a00000]"
LINES = ["sync 3", "delayxpic 0, mux 130", "delayxpic 2, mux 0x640", "delaypic 48, pointer 0x14000",
         "delay 7", "br $m10"]
SENDER = ["sync 3", "delay 134", "send 2, 0, 1", "br $m10"]
RECEIVER = ["1", "sync 3", "delayxpic 112, mux 0", "delayxpic 2, mux 0x640", "delaypic 48, pointer 0",
            "delay 7", "br $m10"]


def block(lines, head="|"):
    return head + "".join(f"\n          {line}" for line in lines)


def items(lines):
    return block([f"- {line}" for line in lines], "")


class TextTest(ExchangeTest):
    def explain(self, text, status=0):
        self.write("row.txt", text.encode())
        done = self.tilecheck("plan", "--explain", "row.txt", status=status)
        return done.stderr if status else done.stdout

    def test_every_spelling_meets_the_golden_line_of_the_words(self):
        self.write("spec/s.yaml", (SPEC % WORDS).encode())
        self.tilecheck("regen")
        listing = self.explain(WORDS).splitlines()
        spellings = [block(LINES), items(LINES), str(LINES), "; ".join(LINES), block(listing),
                     items(listing), block(["# open", "", *(f"{line.upper()}  // so" for line in LINES)]),
                     items([SYNC, "0x64000000 + 130", *LINES[2:4], "delay 3 + 4", "br $$m10"])]
        for spelling in spellings:
            for ending in "\n", "\r\n":
                with self.subTest(spelling=spelling, ending=ending):
                    self.write("spec/s.yaml", (SPEC % spelling).replace("\n", ending).encode())
                    self.assertIn("1 passed", self.tilecheck("run").stdout)
        self.write("spec/s.yaml", (SPEC % block(LINES).replace("delay 7", "delay 8")).encode())
        self.assertIn("golden-stale", self.tilecheck("run", status=1).stdout)

    def test_an_operand_may_use_an_axis(self):
        text = SPEC % block(LINES).replace("delay 7", "delay $n - 1")
        self.write("spec/s.yaml", f"{text}    matrix: {{n: [8, 20]}}\n".encode())
        cases = self.results("run", "--no-golden", status=0)
        self.assertEqual([cases[f"s/t/n={n}"]["cycles"] for n in (8, 20)], [61, 73])

    def test_an_error_has_its_place_in_the_spec(self):
        rows = [(block(["", "sync 3", "  dealy 4"]), r"10:13: .*did you mean 'delay'"),
                (block(["  sync 3", "send 64, 0, 1"], "|2-"), r"9:16: .*from 0 to 63"),
                (items(["sync 3", "'delay x'"]), r"9:20: .*cannot be 'x'"),
                ("[sync 3, send 2, 0, 1]", r"7:25: .*in quotes if it stands between \[ and \]"),
                (block(LINES, ">"), r"7:\d+: .*under 'words: \|'"),
                (items(["sync 3", "delay: 4"]), "9:13: .*not a mapping"),
                (items(["sync 3", "0x100000000"]), "9:13: .*0 to 4294967295"),
                (block(["br $m1"]), r"7:16: .*'\$m1' is not an axis")]
        for spelling, pattern in rows:
            with self.subTest(pattern=pattern):
                self.write("spec/s.yaml", (SPEC % spelling).encode())
                self.assertRegex(self.tilecheck("run", status=2).stderr, "s.yaml:" + pattern)

    def test_a_word_that_is_no_instruction_is_refused_when_it_runs(self):
        case = self.failing(transfer(sending={"words": "sync 3; .word 0x12345678; br $m10"}))
        self.assertIn("word 1 (0x12345678) is not an exchange", messages(case, "bad-plan"))

    def test_a_lookup_takes_instructions(self):
        self.passing({"plan": {"sender": SENDER, "receiver": "\n".join(RECEIVER)}})
        early = [line.replace("134", "133") for line in SENDER]
        self.assertIn("1 too short", messages(self.failing({"plan": {"sender": early, "receiver": RECEIVER}})))
        self.assertIn("has 10 words; a lookup's row has at most 9",
                      self.refusal({"plan": {"sender": SENDER, "receiver": RECEIVER + ["0"] * 3}}))
        case = self.failing({"plan": {"sender": SENDER[1:], "receiver": RECEIVER}})
        self.assertIn("only free-form rows may leave it", messages(case, "bad-plan"))

    def test_several_senders_take_a_block_each(self):
        rows = [f"- |\n            sync 3; delay {n}\n            send 2, 0, 1; br $m10" for n in (134, 130)]
        self.write("spec/s.yaml", f"""tests:
  - codelet: exchange
    name: t
    senders: [0, 5]
    receiver: 1286
    plan:
      receiver: {RECEIVER}
      sender: {block(rows, "")}
""".encode())
        self.tilecheck("run", "--no-golden")

    def test_a_plan_file_takes_instructions_or_a_whole_listing(self):
        words = self.tilecheck("plan", 0, 1286, 3).stdout
        listing = self.explain(words)
        text = f"A title\nsender 0: {'; '.join(SENDER)}\nMore prose\nreceiver 1286:{block(RECEIVER, '')}\nEnd"
        for plan in text, listing:
            self.assertEqual(*(re.sub(r"line \d+", "", it) for it in (self.explain(plan), listing)))
            self.write("spec/p.txt", plan.encode())
            self.assertEqual(self.passing({"plan": "p.txt"})["cycles"], self.passing({})["cycles"])
        self.write("spec/p.txt", text.replace("delaypic", "delaypick").encode())
        self.assertRegex(self.refusal({"plan": "p.txt"}), "p.txt:9:11: .*did you mean 'delaypic'")

    def test_a_listing_among_labelled_rows_replaces_none(self):
        words = self.tilecheck("plan", 0, 1286, 3).stdout
        self.write("spec/p.txt", (words + self.explain(words.replace("0086", "0085"))).encode())
        self.passing({"plan": "p.txt"})

    def test_a_row_of_any_length_is_explained(self):
        row = [select(0, 130), *[delay(1)] * 20, select(0, NEUTRAL), point(0, 4), RETURN, 7]
        for label in "", "receiver 3: ":
            listing = self.explain(label + " ".join(map(hex, row)))
            self.assertRegex(listing, r" 21  0x64000640  delayxpic 0, mux 0x640 +cycle 42: ")
            self.assertRegex(listing, r" 24  0x00000007  \.word 0x00000007 +the row has ended")
            self.assertIn("the row has no sync 3", listing)
            self.assertEqual("this one has 25" in listing, bool(label))

    def test_the_longest_row_is_explained_and_a_longer_one_is_refused_at_once(self):
        self.assertIn("the row ends on cycle 53247", self.explain("delay 0\n" * 53247 + "br $m10"))
        start = time.monotonic()
        self.assertRegex(self.explain("delay 0\n" * 2_000_000, 2), "row.txt:53249:1: .*more than 53248")
        self.assertIn("more than 53248", self.explain("sender 0:" + " 0x1" * 4_000_000, 2))
        self.assertLess(time.monotonic() - start, 10)

    def test_a_long_list_of_messages_is_cut_short(self):
        listing = self.explain("sender 0:\n" + "send 0, 0, 1\n" * 20 + "br $m10\nreceiver 2: br $m10")
        self.assertEqual((listing.count("sent on"), "likewise for 4 more" in listing), (16, True))
