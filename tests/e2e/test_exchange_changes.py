"""What a change of 1 in one field of a lookup's rows does, and what the diagnosis says of it."""

from exchanges import RETURN, SYNC, ExchangeTest, delay, messages, point, select
from workspace import kinds, notes

PASSES, FIRST_LOST, LAST_LOST, LATE, GUARD = "passes", "first", "last", "pointer late", "guard"
NONCE, POISON = 7, 0xCDCDCDCD

# Sender, receiver and count. The mux of an exact row is open for just the count.
EXACT = [(0, 1286, 3), (736, 100, 51), (0, 1286, 52), (0, 1286, 60), (32, 0, 200)]
SLACK = [(736, 100, 52), (736, 100, 60), (1471, 44, 200)]
TIGHT = [(736, 100, 55), (736, 100, 70)]  # exact too; the latency of tile 100 is 60


def outcomes(field, count, is_slack, closes_first):
    """For -1 and for +1."""
    late = PASSES if count == 52 else LATE
    exact, slack = {
        "lead-in": [(FIRST_LOST, LAST_LOST), (FIRST_LOST, PASSES)],
        "count": [(LAST_LOST, PASSES), (LAST_LOST, GUARD)],
        "select": [(LAST_LOST, FIRST_LOST), (PASSES, FIRST_LOST)],
        "close": [(LAST_LOST, LATE if closes_first else PASSES), (PASSES, PASSES)],
        "point": [(PASSES if closes_first else LAST_LOST, late), (PASSES, late)],
        "final": [(PASSES, PASSES), (PASSES, PASSES)],
    }[field]
    return slack if is_slack else exact


def change(row, word, step):
    """The row with the count or delay of one word moved; None if it is already 0."""
    old = row[word]
    if old >> 27 == 0xE:
        n = ((old >> 14 & 63) << 6 | old >> 21 & 63) + step
        new = old & ~(63 << 14 | 63 << 21) | n >> 6 << 14 | (n & 63) << 21
    else:
        low, width = {0x10: (0, 19), 0x18: (19, 7), 0x19: (14, 12)}.get(old >> 26, (21, 6))
        n, new = (old >> low) % (1 << width) + step, old + step * (1 << low)
    return row[:word] + [new] + row[word + 1:] if n >= 0 else None


def data(first, count):
    return [(0x13579BDF ^ i * 0x9E3779B9 ^ NONCE) % 2**32 for i in range(first, first + count)]


class ChangesTest(ExchangeTest):
    def rows(self, route):
        sender, receiver = self.assembled(*route)
        count = route[2]
        if route in TIGHT:
            body = ([select(count - 1, 0x640), point(59 - count, 0), delay(count + 4)] if count < 60
                    else [point(59, 0), select(count - 61, 0x640), delay(64)])
            receiver = [1, SYNC, select(112, 0), *body, RETURN, 0, 0]
        return {"sender": sender, "receiver": receiver}

    def lookup(self, route, plan):
        return dict(zip(["sender", "receiver", "count"], route), plan=plan, nonce=NONCE,
                    iterations=1)

    def cells(self):
        for route in EXACT + SLACK + TIGHT:
            plan = self.rows(route)
            closes_first = plan["receiver"][3] >> 26 == 0x19
            places = {"lead-in": ("sender", 1),
                      "count": ("sender", plan["sender"].index(RETURN) - 1),
                      "select": ("receiver", 2),
                      "close": ("receiver", 3 if closes_first else 4),
                      "point": ("receiver", 4 if closes_first else 3),
                      "final": ("receiver", 5)}
            for field, (party, word) in places.items():
                both = outcomes(field, route[2], route in SLACK, closes_first)
                for step, outcome in zip([-1, 1], both):
                    row = change(plan[party], word, step)
                    if row:
                        yield (self.lookup(route, {**plan, party: row}),
                               (route, field, step, party, word, outcome))

    def test_every_cell_of_the_table(self):
        tests, cells = zip(*self.cells())
        self.assertEqual(len(cells), 10 * 12 - 2)  # a 52-word row's close is already 0
        for case, (route, field, step, party, word, outcome) in zip(self.run_tests(tests), cells):
            with self.subTest(route=route, field=field, step=step):
                right = data(16, route[2])
                self.assertEqual(self.words(case, "result"), {
                    PASSES: right, GUARD: right, LAST_LOST: right[:-1] + [POISON],
                    FIRST_LOST: right[1:] + [POISON], LATE: right[1:] + [POISON]}[outcome])
                self.assertEqual(case["status"], "pass" if outcome == PASSES else "fail")
                self.assertEqual("guard-overwritten" in kinds(case), outcome == GUARD)
                self.assertEqual("mismatch" in kinds(case), outcome not in (PASSES, GUARD))
                self.assertEqual("stale pointer" in messages(case), outcome == LATE)
                if outcome != PASSES:
                    way = {"count": ["small", "large"]}.get(field, ["short", "long"])[step > 0]
                    self.assertRegex(messages(case, "exchange-fault"),
                                     rf"the {party}'s [a-z -]+ \(word {word}\) is 1 too {way}")
                    self.assertEqual(messages(case).count(" too "), 1)

    def test_the_final_delay_of_a_senders_row_is_free(self):
        route = (690, 0, 1)
        plan = self.rows(route)
        end = plan["sender"].index(RETURN)
        self.run_tests([self.lookup(route, {**plan, "sender": (
            plan["sender"][:end] + [delay(n), RETURN] + [0] * 9)[:9]}) for n in (2, 3, 4)], status=0)

    def changed(self, party, word, by):
        plan = self.rows(EXACT[0])
        plan[party][word] += by
        return self.lookup(EXACT[0], plan)

    def test_the_whole_diagnosis_of_an_early_sender(self):
        self.assertEqual(
            messages(self.failing(self.changed("sender", 1, -1)), "exchange-fault"),
            "iteration 0: word 0 reaches the mux of tile 1286 on cycle 112; the mux opens on 113; "
            "the sender's delay (word 1) is 1 too short")

    def test_a_late_sender_is_shown_by_the_first_word_that_is_lost(self):
        for late, word, cycle in [(1, 2, 116), (2, 1, 116), (256, 0, 369)]:
            self.assertEqual(
                messages(self.failing(self.changed("sender", 1, late)), "exchange-fault"),
                f"iteration 0: word {word} reaches the mux of tile 1286 on cycle {cycle}; the mux "
                f"closes on 116; the sender's delay (word 1) is {late} too long")

    def test_a_send_address_one_too_high(self):
        case = self.failing(self.changed("sender", 2, 1 << 3))
        self.assertEqual(self.words(case, "result"), data(17, 3))
        self.assertEqual(kinds(case), {"mismatch", "exchange-fault"})
        self.assertIn("the sender's address (word 2) is 0x1, and must be 0x0", messages(case))

    def test_a_pointer_one_too_high(self):
        case = self.failing(self.changed("receiver", 4, 1))
        self.assertEqual(self.words(case, "result"), [POISON] + data(16, 2))
        self.assertIn("word 3 of result on tile 1286 should be 0x6badf00d",
                      messages(case, "guard-overwritten"))
        self.assertIn("values not correct, source preserved, guards not preserved", notes(case))

    def test_the_wrong_direction(self):
        case = self.failing(self.changed("sender", 2, 1))
        self.assertEqual(self.words(case, "result"), [POISON] * 3)
        self.assertIn("only in direction 1; the sender's send (word 2) drives direction 2",
                      messages(case))

    def test_an_absolute_pointer_with_a_base(self):
        case = self.failing(self.changed("receiver", 4, 0x14000))
        self.assertEqual(self.words(case, "result"), [POISON] * 3)
        self.assertIn("it is an offset, not an absolute address", messages(case))

    def test_a_row_that_returns_too_soon(self):
        self.assertIn("a margin of 0", notes(self.passing(self.changed("receiver", 5, -6))))
        case = self.failing(self.changed("receiver", 5, -7))
        self.assertEqual(kinds(case), {"exchange-fault"})
        self.assertIn("last word on cycle 167, but its row returns on 166", messages(case))
