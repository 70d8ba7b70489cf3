"""The lookup test, plan files and the `plan` command."""

import random
import shutil

from exchanges import RETURN, SYNC, ExchangeTest, delay, messages, point, select, send
from workspace import ROOT, kinds, notes


def padded(*words):
    return [*words] + [0] * (9 - len(words))


class LookupTest(ExchangeTest):
    def test_the_shipped_suite_matches_its_golden_file(self):
        shutil.copytree(ROOT / "golden", self.dir / "golden")
        self.assertGreater(len(self.results("run", ROOT / "spec/exchange.yaml")), 70)

    def test_the_nightly_suite_has_a_case_for_each_sender(self):
        spec = ROOT / "spec/exchange-nightly.yaml"
        self.assertEqual(len(self.tilecheck("list", "--nightly", spec).stdout.split()), 1472)
        self.tilecheck("run", "--nightly", spec, "--golden", ROOT / "golden", "-k", "sender=1471")

    def test_defaults_and_data(self):
        case = self.passing({"nonce": "0xfeed"})
        data = [(0x13579BDF ^ i * 0x9E3779B9 ^ 0xFEED) % 2**32 for i in range(3 + 48 + 4)]
        self.assertEqual(self.words(case, "data"), data)
        self.assertEqual(self.words(case, "result"), data[19:22])
        self.assertEqual(case["cycles"], 4 * 173)
        self.assertEqual(notes(case),
                         "nonce 0x0000feed: values correct, source preserved, guards preserved")

    def test_the_seed_draws_the_nonce(self):
        cases = self.run_tests([{"seed": 1}, {"seed": 1, "count": 9}, {"seed": 2}], status=0)
        nonces = [self.words(case, "data")[0] ^ 0x13579BDF for case in cases]
        self.assertEqual(nonces[0], nonces[1])
        self.assertNotEqual(nonces[0], nonces[2])
        self.assertIn(f"nonce 0x{nonces[2]:08x}", notes(cases[2]))

    def test_spec_errors(self):
        nine = [0] * 9
        for test, part in [
            ({"sender": 5, "receiver": 5}, "both sender and receiver"),
            ({"sender": 1286}, "both sender and receiver"),
            ({"receivers": [1, 0]}, "both sender and receiver"),
            ({"senders": [1, 1286]}, "both sender and receiver"),
            ({"count": 0}, "from 1 to 4148"),
            ({"count": 4149}, "from 1 to 4148"),
            ({"iterations": 0}, "from 1 to"),
            ({"iterations": 65536, "senders": list(range(64))}, "lower 'iterations'"),
            ({"receiver": 1472}, "from 0 to 1471"),
            ({"sender": -1}, "from 0 to 1471"),
            ({"tiles": 16}, "tile 1286 is out of range"),
            ({"tiles": 1, "receiver": "each"}, "finds no tile"),
            ({"device": "ipu1"}, "need the device ipu2 or ipu21"),
            ({"senders": []}, "is empty"),
            ({"receivers": [4, 4]}, "tile 4 twice"),
            ({"sender": 1, "senders": [2, 3]}, "not both"),
            ({"senders": [2, 3], "receivers": [4, 5]}, "a multicast has one sender"),
            ({"plan": {"sender": nine}}, "needs 'receiver'"),
            ({"plan": {"sender": nine[1:], "receiver": nine}}, "has 8 words"),
            ({"plan": {"sender": [nine, nine], "receiver": nine}}, "2 rows for 1 sender"),
            ({"plan": "absent.txt"}, "absent.txt"),
        ]:
            with self.subTest(test=test):
                self.assertRegex(self.refusal(test), rf"s\.yaml:\d+:\d+: error: .*{part}")

    def test_the_selector_picks_another_sender_each_iteration(self):
        senders = [0, 736, 1471]
        case = self.passing({"senders": senders, "receiver": 100, "iterations": 5})
        self.assertEqual(self.words(case, "result"), self.words(case, "data")[56 + 20:][:3])
        rows = [self.assembled(sender, 100, 3) for sender in senders]
        rows[1][0][1] += 1
        case = self.failing({"senders": senders, "receiver": 100, "iterations": 3, "plan": {
            "sender": [pair[0] for pair in rows], "receiver": rows[0][1]}})
        self.assertEqual(kinds(case), {"mismatch", "exchange-fault"})
        self.assertRegex(messages(case, "mismatch"), "^iteration 1: .* is not written")

    def test_every_sender_has_a_turn_or_a_note_says_not(self):
        senders = [0, 7, 9, 11, 13]
        rows = [self.assembled(sender, 100, 3) for sender in senders]
        rows[4][0][1] -= 1
        test = {"senders": senders, "receiver": 100,
                "plan": {"sender": [pair[0] for pair in rows], "receiver": rows[0][1]}}
        self.assertRegex(messages(self.failing(test)), "^iteration 4: ")
        self.assertIn("only the first 4 of the 5", notes(self.passing({**test, "iterations": 4})))

    def test_a_wrong_count_names_every_send_that_has_a_part_in_it(self):
        sender, receiver = self.assembled(736, 100, 100)
        test = {"sender": 736, "receiver": 100, "plan": {"sender": sender, "receiver": receiver}}
        self.assertIn("check 'count'", messages(self.failing({**test, "count": 120})))
        sender[2] -= 1 << 21
        self.assertIn("or else that of word 2", messages(self.failing({**test, "count": 100})))

    def test_a_source_field_is_xored_into_and_then_cleared(self):
        sender, receiver = self.assembled(736, 100, 3)
        receiver[2] |= 32  # the sender's own physical id
        case = self.failing({"sender": 736, "receiver": 100,
                             "plan": {"sender": sender, "receiver": receiver}})
        self.assertIn("iteration 0: the mux of tile 100 never selects the sender", messages(case))
        self.assertIn("is 0x20, not 0", notes(case))
        self.assertEqual(self.words(case, "result"), self.words(case, "data")[19:22])

    def test_a_patch_index_that_misses_the_select(self):
        sender, receiver = self.assembled(0, 1286, 3)
        receiver[0] = 7
        case = self.passing({"plan": {"sender": sender, "receiver": receiver}})
        self.assertIn("points at word 8", notes(case))

    def test_a_row_that_cannot_run_fails_only_its_case(self):
        sender, receiver = self.assembled(0, 1286, 3)
        plans = [{"sender": padded(), "receiver": receiver},
                 {"sender": sender, "receiver": [8] + receiver[1:]},
                 {"sender": sender, "receiver": receiver[1:] + [0]},
                 {"sender": sender, "receiver": receiver}]
        cases = self.run_tests([{"plan": plan} for plan in plans], status=1)
        self.assertEqual([kinds(case) for case in cases], [{"bad-plan"}] * 3 + [set()])

    def test_a_sender_that_receives_into_its_data(self):
        sender, receiver = self.assembled(0, 1286, 3)
        looped = padded(SYNC, select(0, 0), point(0, 0x60000 // 4), sender[1] - 2, sender[2],
                        delay(99), RETURN)
        case = self.failing({"plan": {"sender": looped, "receiver": receiver}})
        self.assertIn("iteration 0: the source is not preserved", messages(case, "input-modified"))
        self.assertIn("values correct, source not preserved, guards preserved", notes(case))

    def test_each_names_the_failing_receiver(self):
        sender, receiver = self.assembled(1, 0, 3)
        case = self.failing({"sender": 1, "receiver": "each", "tiles": 3,
                             "plan": {"sender": sender, "receiver": receiver}})
        self.assertRegex(messages(case, "mismatch"), "^receiver 2: iteration 0")

    def test_a_multicast_names_the_receiver_that_is_off(self):
        sender, *receivers = self.assembled(736, "100,900", 3)
        test = {"sender": 736, "receivers": [100, 900],
                "plan": {"sender": sender, "receiver": receivers}}
        case = self.passing(test)
        self.assertEqual(self.words(case, "result"), self.words(case, "data")[19:22] * 2)
        receivers[1][1] += 1 << 14
        self.assertRegex(messages(self.failing(test), "exchange-fault"),
                         r"mux of tile 900 on cycle 1; the mux opens on 2; the sender's delay "
                         r"\(word 1\) is 1 too short, or the receiver's source-select delay")

    def test_no_nine_words_crash_the_tool(self):
        rng = random.Random(1)
        good = self.assembled(0, 1286, 60)

        def word():
            bits = rng.getrandbits(32)
            return rng.choice([bits, delay(bits % 2**19), point(bits % 128, bits % 2**18),
                               select(bits % 200, rng.choice([0, 53, 0x640])), RETURN,
                               send(bits % 64, bits % 2**18, bits % 4), 0x70000003 | bits & 0x7FFC000,
                               0xF0000000 | bits % 2**27])

        def mutated(row):
            rate = rng.choice([0, 0.1, 0.3, 1])
            return [word() if rng.random() < rate else old ^ (rng.random() < 0.05) << rng.randrange(32)
                    for old in row]

        plans = [dict(zip(["sender", "receiver"], map(mutated, good))) for _ in range(3000)]
        cases = self.run_tests([{"count": 60, "plan": plan} for plan in plans], status=1)
        self.assertEqual(set().union(*map(kinds, cases)), {
            "bad-plan", "exchange-fault", "mismatch", "output-unwritten", "guard-overwritten"})
        self.write("all.txt", "".join(f"{party} {i % 1472}: {' '.join(map(hex, row))}\n"
                                      for i, plan in enumerate(plans) for party, row in plan.items()))
        self.assertIn("cannot run", self.tilecheck("plan", "--explain", "all.txt").stdout)


class PlanTest(ExchangeTest):
    def test_a_printed_plan_runs_however_it_is_saved(self):
        text = self.tilecheck("plan", 736, "100,900", 52).stdout
        saved = "\ufeffMy plan\n" + text.upper().replace(" 0X", ", 0X").replace(":,", ": [")
        self.write("spec/plans/p.txt", saved.replace("\n", "] # ok\r\n  ").encode())
        self.passing({"sender": 736, "receivers": [900, 100], "count": 52, "plan": "plans/p.txt"})

    def test_a_plan_set_on_the_command_line_meets_the_same_golden_line(self):
        self.write_spec([{}])
        self.tilecheck("regen")
        text = self.tilecheck("plan", 0, 1286, 3).stdout
        self.write("p.txt", text)
        self.tilecheck("run", "--set", "plan=p.txt")
        self.write("p.txt", text.replace("0x40a00086", "0x40a00087"))
        self.assertIn("golden-mismatch",
                      kinds(self.results("run", "--set", "plan=p.txt", status=1)["s/t0"]))

    def test_a_damaged_file_stops_the_run(self):
        text = self.tilecheck("plan", 0, 1, 3).stdout
        self.write("spec/p.txt", text)
        self.assertIn("rows for sender 0, and for receiver 1", self.refusal({"plan": "p.txt"}))
        self.assertIn("'receiver 2:'", self.refusal({"plan": "p.txt", "receiver": "each"}))
        self.write("spec/p.txt", text.replace(" 0x40a00007", ""))
        self.assertIn("p.txt:3:1: error", self.refusal({"plan": "p.txt", "receiver": 1}))
        self.assertEqual(self.tilecheck("plan", "--explain", "spec/p.txt", status=2).stdout, "")

    def test_explain_gives_the_cycle_of_every_event(self):
        listing = self.tilecheck("plan", "--explain", ROOT / "spec/plans/0-1286.txt").stdout
        for part in ["cycles 136..138: 3 words leave in direction 1", "the mux opens on 113",
                     "the mux closes on 116", "the pointer is set on 165", "ends on cycle 173",
                     "at the mux on cycles 113..115", "stored on cycles 165..167"]:
            self.assertIn(part, listing)
        listing = self.tilecheck("plan", "--explain", ROOT / "spec/plans/tight-0-100.txt").stdout
        self.assertIn("the mux closes on 173; the pointer is set on 173", listing)

    def test_bad_usage(self):
        self.write("empty.txt", "nothing here\n")
        for args, part in [("0 0 3", "must differ"), ("0 1,0 3", "must differ"),
                           ("0 1,1 3", "twice"), ("0 1, 3", "a receiver cannot be ''"),
                           ("1472 1 3", "0 to 1471"), ("0 1 0", "1 to 4148"),
                           ("0 1 4149", "1 to 4148"), ("0 1", "usage"),
                           ("--explain empty.txt", "no rows"), ("--explain absent", "absent")]:
            with self.subTest(args=args):
                self.assertIn(part, self.tilecheck("plan", *args.split(), status=2).stderr)
