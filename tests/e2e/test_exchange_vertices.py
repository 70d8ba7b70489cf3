"""Lookups whose calls are made by vertices: the built-in ones, and changed copies of them."""

import shutil

from exchanges import RETURN, SYNC, ExchangeTest, delay, messages, send
from workspace import ROOT, kinds, last_line, notes

VERTICES = (ROOT / "codelets/exchange/vertices.S").read_text()
SENDER_CALL = "    put $OUTGOING_BASE, $base\n    br $row\n"
SENDER_RETURN = ".Lsent:\n    ld32 $lr, $sp, $mzero, SAVED_LR\n"
PATCH_AND_CALL = "    st32 $word, $row, $patched, 0\n    br $row\n"
RECEIVED = ".Lreceived:\n"
# Tile 5 is physical 130, tile 6 is 192 and tile 7 is 194.
LOOKUP = {"senders": [5, 6], "receiver": 100}
MULTICAST = {"sender": 5, "receivers": [100, 900]}


def worker(body):
    """A change that adds worker code, under the label `work`."""
    return ".Lmulticast:\n", f".worker\nwork:\n{body}\n    exitz $mzero\n.supervisor\n.Lmulticast:\n"


def before(text, code):
    return text, code + "\n" + text


def after(text, code):
    return text, text + code + "\n"


class VertexTest(ExchangeTest):
    def changed(self, name, *changes, **keys):
        text = VERTICES
        for old, new in changes:
            self.assertEqual(text.count(old), 1, old)
            text = text.replace(old, new)
        self.write(f"spec/{name}.S", text.encode())
        return {"source": f"{name}.S", "entry": "lookup", **(keys or LOOKUP)}

    def assert_mutants(self, mutants, **keys):
        """Each is its changes, the kind of finding, and what that must say."""
        tests = [self.changed(f"m{i}", *changes, **keys) for i, (changes, _, _) in enumerate(mutants)]
        for case, (changes, kind, said) in zip(self.run_tests(tests, status=1), mutants):
            with self.subTest(changes=changes):
                self.assertRegex(messages(case, kind), said, messages(case))


class BuiltInTest(VertexTest):
    def test_the_shipped_suite_meets_its_golden_lines(self):
        shutil.copytree(ROOT / "spec/plans", self.dir / "spec/plans")
        shutil.copy(ROOT / "spec/exchange.yaml", self.dir / "spec")
        in_c = self.results("run", "--golden", ROOT / "golden")
        in_assembly = self.results("run", "--golden", ROOT / "golden", "--set", "kernel=asm")
        self.assertEqual(in_c.keys() - in_assembly.keys(),
                         {"exchange/back-to-back", "exchange/back-to-back-52", "exchange/paired"})
        self.assertIn("Left out: 3 cases", self.tilecheck("show", "traces/latest").stdout)
        profile = self.tilecheck("show", "traces/latest", "exchange/plan-file", "--profile").stdout
        self.assertRegex(profile, r"lookup_sender: .* of 4 vertices")
        self.assertRegex(profile, r" 4  codelets/exchange/vertices.S:\d+  put \$INCOMING_BASE, \$m3")

    def test_a_wrong_plan_is_blamed_as_it_is_without_vertices(self):
        sender, receiver = self.assembled(5, 1286, 3)
        plans = [{"sender": sender[:i] + [sender[i] + change] + sender[i + 1:], "receiver": receiver}
                 for i, change in [(0, 1), (1, -1), (1, 1), (2, -1 << 21), (2, 1), (3, 1)]]
        plans += [{"sender": sender, "receiver": [index] + receiver[1:]} for index in (0, 2, 8)]
        cases = self.run_tests([{"sender": 5, "plan": plan, "kernel": kernel}
                                for plan in plans for kernel in ("c", "asm")], status=1)
        for in_c, in_assembly in zip(cases[::2], cases[1::2]):
            self.assertTrue(kinds(in_c) & {"bad-plan", "exchange-fault"})
            self.assertEqual(messages(in_assembly).replace("0x64000", "0x50000"), messages(in_c))

    def test_a_multicast_may_have_a_patch_index(self):
        sender, receiver = self.assembled(0, 1286, 3)
        self.passing({"kernel": "asm", "receivers": [1286],
                      "plan": {"sender": sender, "receiver": receiver}})

    def test_a_lookup_that_is_too_long_is_left_out(self):
        self.write_spec([{"iterations": 8193}, {"iterations": 2}])
        done = self.tilecheck("run", "--no-golden", "--set", "kernel=asm")
        self.assertIn("Left out: 1 case", done.stdout)
        self.assertIn("more than the limit of 16384 simulated vertices",
                      self.refusal(self.changed("v", iterations=8193)))

    def test_the_estimate_leaves_the_vertices_out(self):
        done = self.tilecheck("try", "exchange", "--iterations", 1, "--compare-estimate")
        self.assertRegex(done.stdout, r"\b173\b")  # where the receiver's row ends


class ReplacementTest(VertexTest):
    def test_a_copy_meets_the_same_golden_line(self):
        self.write_spec([LOOKUP, MULTICAST])
        self.tilecheck("regen")
        self.write_spec([self.changed("v"), self.changed("v", **MULTICAST)])
        self.assertEqual(last_line(self.tilecheck("run")), "2 passed, 0 failed")

    def test_the_fabric_runs_the_row_that_was_jumped_to(self):
        """The plan's row is a cycle early, and the vertex brings a right one of its own."""
        sender, receiver = self.assembled(0, 1286, 3)
        plan = {"sender": [SYNC, delay(133)] + sender[2:], "receiver": receiver}

        def own_row(wait):
            words = ", ".join(map(hex, [SYNC, delay(wait), send(2), RETURN]))
            return self.changed(f"v{wait}", before(SENDER_CALL, "    setzi $row, own"),
                                before("#define state m0", f".section .rodata\nown: .long {words}"),
                                plan=plan)

        right, late = self.run_tests([own_row(134), own_row(135)], status=1)
        self.assertEqual(kinds(right), set())
        self.assertIn("the sender's delay (word 1) is 1 too long", messages(late))

    def test_a_sender_may_patch_its_address_instead_of_the_base(self):
        patch = """
            shr $base, $base, 2
            shl $base, $base, 3
            ld32 $word, $row, $mzero, 2
            or $base, $base, $word
            st32 $base, $row, $mzero, 2
            br $row
        """
        self.passing(self.changed("v", (SENDER_CALL, patch),
                                  after(".Lsent:\n", "    st32 $word, $row, $mzero, 2"), sender=0))

    def test_code_after_the_row_sees_the_words_and_is_judged(self):
        def rewrite(change):
            code = f"ld32 $word, $base, $mzero, 1\n{change}\nst32 $word, $base, $mzero, 1"
            return self.changed("same" if "0" in change else "other", after(RECEIVED, code))

        same, other = self.run_tests([rewrite("add $word, $word, 0"), rewrite("add $word, $word, 1")],
                                     status=1)
        self.assertEqual(kinds(same), set())
        self.assertRegex(messages(other, "mismatch"), "iteration 0: .* word 1 of result")

    def test_workers_and_the_stack_last_across_the_row(self):
        run = "setzi $m8, {}\nrunall $m8, $state, 0\nsync TEXCH_SYNCZONE_LOCAL"
        self.passing(self.changed(
            "v", worker("setzi $m1, 0\nexitz $mzero\nagain: brnz $m1, again"),
            before(PATCH_AND_CALL, run.format("work")), after(RECEIVED, run.format("again"))))

    def test_a_race_is_looked_at_again(self):
        race = "ld32 $m0, $mvertex_base, $mzero, RECEIVER_RESULT\nst32 $m0, $m0, $mzero, 0"
        case = self.failing(self.changed(
            "v", worker(race),
            before(PATCH_AND_CALL, "setzi $m8, work\nrunall $m8, $state, 0\nsync TEXCH_SYNCZONE_LOCAL")))
        self.assertEqual(kinds(case), {"worker-race"})
        self.assertRegex(notes(case), "(?m)^nonce 0x[0-9a-f]{8}: values correct, [a-z ,]*$")

    def test_a_vertex_must_end_before_the_plan(self):
        def with_table(size):
            return self.changed(f"v{size}", before(SENDER_CALL, "    setzi $m8, table"),
                                before("#define state m0", f".section .rodata\ntable: .space {size}"))

        fits, too_large = self.run_tests([with_table(40000), with_table(50000)], status=1)
        self.assertEqual((kinds(fits), kinds(too_large)), (set(), {"out-of-memory"}))

    def test_mistakes_in_the_spec(self):
        self.write("spec/k.c", "void lookup_sender(void) {}")
        good = self.changed("v")
        for test, said in [
                ({**good, "entry": "other"}, "other_sender"),
                ({**good, "source": ["v.S", "k.c"]}, "only assembly can call an exchange row"),
                ({"source": "v.S", "class": "Send"}, "takes no 'class'"),
                (self.changed("w", (".supervisor\nlookup_sender:", "lookup_sender: exitz $mzero\n.supervisor")),
                 "'lookup_sender' is worker code"),
                ({"kernel": "asm", "rows": [{"tile": 0, "words": [SYNC, RETURN]}]},
                 "free-form rows run without a vertex")]:
            with self.subTest(said=said):
                self.assertIn(said, self.refusal(test))


class BlindSpotTest(VertexTest):
    PATCH = "    xor $word, $word, $source\n"
    ELEMENT = "    shl $selector, $selector, 2\n"
    # What the note calls each mistake, and the changes that make it.
    MISTAKES = {
        "never patched its row": [(PATCH, "")],
        "patched in the logical id": [("ldz16 $source, $source, $mzero, $selector", "mov $source, $selector")],
        "always chose the same sender": [before("    ldz16 $source", "setzi $selector, FIRST")],
        "left one lookup's patch": [(PATCH, "or $word, $word, $source\n"),
                                    ("    shr $word, $word, MUX_BITS\n    shl $word, $word, MUX_BITS\n", "")],
        "always sent the same slice": [before(ELEMENT, "setzi $selector, 16")],
        "left one lookup's address": [(SENDER_CALL, """
            shl $base, $base, 1
            ld32 $word, $row, $mzero, 2
            or $word, $word, $base
            st32 $word, $row, $mzero, 2
            br $row
        """)],
    }

    def test_the_note_names_just_the_mistakes_that_pass(self):
        # The physical id of tile 7 has all the bits of tile 5's.
        for senders, iterations in [([0], 4), ([0], 1), ([5], 4), ([5], 2), ([0, 5], 1), ([0, 5], 2),
                                    ([0, 5], 3), ([5, 7], 2), ([5, 7], 3), ([5, 6], 2), ([5, 6], 4)]:
            keys = {"senders": senders, "iterations": iterations, "defines": {"FIRST": senders[0]}}
            right, *wrong = self.run_tests([self.changed(f"m{i}", *changes, **keys) for i, changes
                                            in enumerate([[], *self.MISTAKES.values()])])
            with self.subTest(senders=senders, iterations=iterations):
                self.assertEqual(kinds(right), set())
                self.assertEqual([said for said in self.MISTAKES if said in notes(right)],
                                 [said for said, case in zip(self.MISTAKES, wrong) if not kinds(case)])

    def test_the_summary_prints_it_among_many_notes(self):
        self.write_spec([self.changed("v", nonce=nonce, iterations=1) for nonce in range(5)])
        printed = self.tilecheck("run", "--no-golden").stdout
        self.assertNotIn("note: nonce", printed)
        self.assertRegex(printed, r"receiver's vertex is not verified .* 'senders: \[5, 6\]'")
        self.assertRegex(printed, "sender's vertex is not verified .* raise 'iterations' to 3")

    def test_built_in_vertices_and_rows_without_a_patch_index_need_none(self):
        for case in self.run_tests([{"kernel": "asm", "iterations": 1}, self.changed("v", **MULTICAST),
                                    self.changed("v")], status=0):
            self.assertNotIn("not verified", notes(case))


class IterationTest(VertexTest):
    def in_iteration(self, number, code):
        """A change that makes the sender run some code in one iteration alone."""
        return before("    shl $selector, $selector, 2\n",
                      f"cmpeq $m8, $selector, {16 + number}\nbrz $m8, 1f\n{code}\n1:")

    def test_every_finding_names_its_own(self):
        stray = "ld32 $m8, $base, $mzero, 200\nst32 $m8, $sp, $mzero, 1"
        self.assert_mutants([
            ([("    shl $selector, $selector, 2\n", "")], "output-unwritten",
             r"^iteration 3: result\[0\] was never written"),
            ([self.in_iteration(1, stray)], "out-of-bounds-read", "^iteration 1: the supervisor"),
            ([self.in_iteration(2, "ld32 $m8, $mzero, $mzero, 0")], "out-of-bounds-read",
             "^iteration 2: .* the kernel was stopped"),
            ([self.in_iteration(1, "setzi $old_base, 4")], "bad-return", "^iteration 1: .* without restoring"),
        ])

    def test_the_judge_names_the_last(self):
        case = self.failing(self.changed("v", before("    put $INCOMING_BASE, $base\n    setzi $lr, .Lunpatch\n",
                                                     "add $base, $base, 4"), sender=5, iterations=7))
        self.assertRegex(messages(case, "guard-overwritten"),
                         "^iteration 0: the guards are not preserved.*\niteration 6: the guard after result")
        self.assertNotRegex(messages(case), r"(?m)^(?!iteration \d: )|iteration \d: iteration")


class MutantTest(VertexTest):
    def test_a_wrong_lookup(self):
        table = "    ldz16 $source, $source, $mzero, $selector\n"
        self.assert_mutants([
            ([before(table, "add $selector, $selector, 2")], "exchange-fault",
             r"^iteration 0: the receiver's vertex on tile 100 at spec/m0.S:\d+ .* mux field of word 2 set to "
             r"tile 7 \(physical 194\), but the tile selector names tile 5 .* must be physicalIds\[5\]$"),
            ([before(table, "add $selector, $selector, 1467")], "out-of-bounds-read", r"physicalIds\[1472\]"),
            ([(table, "mov $source, $selector\n")], "exchange-fault", "takes a physical id, not a logical one"),
            ([("    shl $word, $word, MUX_BITS\n    st32 $word, $row, $patched, 0\n", "")], "exchange-fault",
             "^iteration 1: .* still held the id of the lookup before"),
            ([before("    shl $patched, $patched, 2\n", "add $patched, $patched, 1")], "exchange-fault",
             "word 3 changed from 0x64008640 to 0x640086c2; only the mux field of word 2"),
            ([("    shl $patched, $patched, 2\n", "zero $patched\n")], "exchange-fault",
             "word 1 changed from 0x41800003 to 0x41800081"),
            ([("shl $selector, $selector, 2", "shl $selector, $selector, 1")], "exchange-fault",
             r"sender's vertex on tile 5 .* \$OUTGOING_BASE at 0x60020, but it must be 0x60040, .* data\[16\]"),
            ([("    ld32 $selector, $selector, $mzero, 0\n    st32 $lr, $sp, $mzero, SAVED_LR\n    setzi",
               "    setzi $selector, 16\n    st32 $lr, $sp, $mzero, SAVED_LR\n    setzi")], "exchange-fault",
             r"^iteration 1: .* data\[17\]"),
        ])

    def test_a_wrong_base(self):
        incoming = "    put $INCOMING_BASE, $base\n    setzi $lr, .Lunpatch\n"
        self.assert_mutants([
            ([(incoming, "setzi $lr, .Lunpatch\n")], "exchange-fault",
             r"\$INCOMING_BASE at 0x0, but it must be 0x64000, the address of result$"),
            ([before(incoming, "add $base, $base, 4")], "guard-overwritten", "word 3 of result"),
            ([before(incoming, "mov $base, $sp")], "exchange-fault", r"\$INCOMING_BASE at 0x51"),
            ([before(incoming, "add $base, $base, 2")], "exchange-fault", r"\$INCOMING_BASE at 0x64002"),
            ([(SENDER_CALL, "put $INCOMING_BASE, $base\nbr $row\n"), after(".Lsent:\n", "put $INCOMING_BASE, $mzero")],
             "exchange-fault", r"it has put that address into \$INCOMING_BASE instead"),
            ([(SENDER_CALL, "put $OUTGOING_BASE, $m8\nbr $row\n")], "uninitialised-read",
             r"has set \$OUTGOING_BASE from bits that nothing has written"),
        ])
        self.assert_mutants([([("    sub $base, $base, $word\n", "")], "exchange-fault",
                              "at 0x64000, but it must be 0x14000, which moves the row's fixed")], **MULTICAST)

    def test_a_wrong_jump(self):
        self.assert_mutants([
            ([(PATCH_AND_CALL, PATCH_AND_CALL.replace("br $row", "add $m8, $row, -4\nbr $m8"))], "exchange-fault",
             "word 0 of its plan, which is the patch index .* starts at word 1 of the plan, at 0x5c004"),
            ([before(SENDER_CALL, "add $row, $row, 4")], "exchange-fault",
             "jumps to word 1 of its plan, and so misses the `sync 3`"),
            ([before(SENDER_CALL, "mov $row, $base")], "exchange-fault",
             "jumps to 0x60040, which holds 0x[0-9a-f]{8} and not the `sync 3`"),
            ([before(SENDER_CALL, "ld32 $row, $row, $mzero, 0")], "exchange-fault",
             "jumps to 0x41800003, which is no word of the tile's memory"),
            ([(SENDER_CALL, "")], "exchange-fault", "tile 5 ends without jumping to a row, .* deadlock"),
            ([(SENDER_CALL, "sync 3\n")], "bad-instruction", "waits for other tiles"),
            ([after(".Lsent:\n", "br $row")], "exchange-fault", "a second call of a row would deadlock"),
            ([worker(""), before(PATCH_AND_CALL, "setzi $m8, work\nrunall $m8, $state, 0")], "exchange-fault",
             "jumps to a row while workers may be running"),
        ])

    def test_a_wrong_return(self):
        link = "    setzi $lr, .Lsent\n"
        self.assert_mutants([
            ([(link, "")], "bad-return", r"\$lr .* is still the vertex's own return address"),
            ([(link, "mov $lr, $row\n")], "bad-return", r"\$lr \(0x5c000\) is not the address of an instruction"),
            ([(link, "mov $lr, $m8\n")], "bad-return", "holds bits that nothing has written"),
            ([(SENDER_RETURN, ".Lsent:\n")], "bad-return", "still holds the address that the row returned to"),
            ([(SENDER_RETURN, ".Lsent: mov $lr, $base\n")], "exchange-fault",
             "jumps to 0x60040 after its row has returned; that is neither in its code nor"),
            ([(SENDER_RETURN, ".Lsent: ld32 $lr, $sp, $mzero, 1\n")], "uninitialised-read", "nothing had written"),
            ([("    put $OUTGOING_BASE, $old_base\n", "")], "bad-return",
             r"without restoring \$OUTGOING_BASE, which was 0 and is 0x60040"),
            ([("    put $INCOMING_BASE, $old_base\n", "")], "bad-return", r"without restoring \$INCOMING_BASE"),
            ([(link, ""), (SENDER_CALL, "br $row\n")], "bad-return", r"without restoring \$sp"),
        ])
