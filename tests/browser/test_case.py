"""An open case shows where its fault lies."""

import re

import pages
from page_test import PageTest, on_a_phone_too
from pages import FLOAT_TO_HALF, shell


@on_a_phone_too
class CaseTest(PageTest):
    def open_first(self, page):
        self.open(page)
        self.click(".shortcut")

    def centre(self, selector, text=""):
        return self.browser.of(selector, text, "const box = it.getBoundingClientRect(); box.x + box.width / 2")

    def test_a_failure_has_its_counts_bytes_memory_and_workers(self):
        self.open(pages.night() / "page.html")
        self.open_case(FLOAT_TO_HALF)
        # Elements 44 to 47 are worker 5's, and three of them lie in the guard.
        self.assertEqual(self.texts("#case .hex .guard.wrong sub"), ["5"] * 6)
        self.assertEqual(self.texts("#case .memory b"), ["src", "dst"])
        self.assertEqual(len(self.texts("#case .chart rect")), 6)
        printed = shell(pages.night(), self.texts("#case pre")[0], 1)
        findings = re.findall(r"^    ([a-z-]+): (.*)$", printed, re.M)
        for kind, message in findings[:findings.index(next(it for it in findings if it[0] == "rerun"))]:
            self.assert_can_be_seen("#case .findings li", kind + message)
        self.assert_can_be_seen("#case .hex .wrong")

    def test_a_repeated_fault_says_how_often(self):
        (pages.program() / "spec/many.yaml").write_text("""tests: [{name: t, codelet: custom, source: k.c, entry: copy,
            fields: [{name: from, role: in, type: float, shape: 9}, {name: to, role: out, type: float, shape: 4},
                     {name: n, type: uint, value: 9}]}]""")
        self.assertIn("[5 in all]", shell(pages.program(), "tilecheck run spec/many.yaml --html many.html", 1))
        self.open_first(pages.program() / "many.html")
        self.assert_on_screen("#case .findings li", "[5 in all]")

    def test_a_pass_shows_its_bytes(self):
        self.open(pages.night() / "page.html")
        self.open_case("cast/mine/from=int,size=45,to=float")
        self.assertEqual([text.split()[0] for text in self.texts("#case h4")][:2], ["dst", "src"])
        self.assertEqual(self.texts("#case .hex .wrong"), [])
        self.assertGreater(len(self.texts("#case .hex .byte:not(.guard)")), 32)
        self.assert_can_be_seen("#case .hex .byte:not(.guard)")

    def test_an_exchange_fault_is_marked_on_a_numbered_axis(self):
        self.open_first(pages.exchange() / "page.html")
        message = self.browser.of("#case .findings li", "exchange-fault", "it.textContent")
        cycle = int(re.search(r"reaches the mux of tile 1286 on cycle (\d+)", message)[1])
        self.click("#case .findings button", f"Show cycle {cycle} on the timeline")
        self.assert_on_screen("#case .fault-caption", f"cycle {cycle}, tile 1286: ")
        self.assertEqual(self.texts("#case .fault-cycle"), [str(cycle)] * 2)
        self.assert_on_screen("#case .fault-cycle")
        self.assertIn(f"cycle {cycle + 2}: tile 1286 sets its mux to tile 0", self.texts("#case .events li"))
        self.assertIn("is 2 too short", self.texts("#causes p")[1])
        for chart in range(2):
            ticks, mark = self.browser.evaluate(f"""{{
                const chart = [...document.querySelectorAll(".chart:has(.fault)")][{chart}];
                const x = (it) => {{ const box = it.getBoundingClientRect(); return box.x + box.width / 2; }};
                [[...chart.querySelectorAll(".ticks span")].map((it) => [Number(it.textContent), x(it)]),
                 x(chart.querySelector(".fault"))] }}""")
            (first, left), (last, right) = ticks[0], ticks[-1]
            self.assertAlmostEqual(first + (mark - left) * (last - first) / (right - left), cycle, delta=0.5)
        self.click("#case .fault-caption .mark")
        self.assertEqual(self.focused(), message)
        self.click("#case .findings button", "on the timeline")

    def test_a_timeline_joins_sends_to_receives(self):
        self.open(pages.others() / "page.html", "#case=others/gather")
        self.assertEqual(len(self.texts("#case .chart line.flow")), 3)
        self.open(self.page, "#case=others/lookup")
        self.assertIn("from tile 0, 70 words", self.texts("#case .chart text"))
        self.assert_can_be_seen("#case .ticks span", "100")

    def test_the_faulty_instruction_is_marked_among_the_last_ones(self):
        self.open_first(pages.assembly() / "page.html")
        message = self.browser.of("#case .findings li", "ld32step", "it.textContent")
        cycle = re.search(r"at cycle (\d+)", message)[1]
        self.assertEqual(len(self.texts("#case .history tr")), 1 + 64)
        rows = self.texts("#case .history .faulty")
        self.assertEqual([cycle in row for row in rows if "ld32step" in row], [True])
        self.assertIn("ld32step", self.texts("#case .profile .faulty")[0])
        self.assertIn(f"spec/{pages.MARKED_UP_SOURCE}:16", self.texts("#case .profile td"))
        self.assertTrue(any("simulated cycles" in text for text in self.texts("#case .chart text")))
        self.click("#case .history button", "earlier instructions")
        self.assert_can_be_seen("#case .history tr:nth-child(2) td")
        self.click("#case .findings button", "Show the instruction")
        self.assert_on_screen("#case .history .faulty td", "ld32step")
        if self.width < 700:
            self.assert_on_screen("#case .history .faulty td", ".S:16")
            self.assertEqual(self.browser.of("#case .profile .scroll", "", "it.scrollWidth - it.clientWidth"), 0)

    def test_a_source_that_has_changed_is_not_shown(self):
        self.open_first(pages.assembly() / "edited.html")
        self.assertEqual(self.texts(".excerpt"), [])
        self.assert_can_be_seen("#case .findings p", "has changed since the run")
        self.assert_can_be_seen("#case p", "These commands use the present ones")

    def test_a_program_shows_its_steps_and_tiles_however_late_the_fault(self):
        self.open_first(pages.program() / "page.html")
        self.click("#case .findings button", "Show the step")
        (step,) = self.texts("#case .steps .faulty")
        self.assertRegex(step, r"^step 50: .*runs copy.*changes s.*4 tiles: 2–5.*out-of-bounds-\w+ on tile 5")
        self.assertIn("10 tiles: 0–9", self.texts("#case .steps li")[0])
        self.assertIn("⋮ 10 steps not shown", self.texts("#case .steps li"))
        self.assertIn("step 50", " ".join(self.texts("#case h4")))
        self.assert_on_screen("#case .steps .faulty .tiles")
        self.assertAlmostEqual(self.centre(".faulty .tiles .bad") - self.centre(".faulty .tiles"),
                               self.browser.of(".faulty .tiles", "", "it.clientWidth") / 20, delta=1)

    def test_each_side_of_a_diff_reruns_its_own_version(self):
        self.open(pages.night() / "diff.html")
        self.assert_on_screen("h1", "≠ The runs differ")
        self.assertIn("spec/my_cast.c", self.texts("#manifest th"))
        self.open_case(FLOAT_TO_HALF)
        self.assertEqual(len(self.texts(".sides > :first-child .hex .guard.wrong")), 6)
        self.assertEqual(self.texts(".sides > :last-child .hex .guard.wrong sub"), ["5"] * 6)
        for side, status, totals in ("first", 0, "1 passed, 0 failed"), ("last", 1, "0 passed, 1 failed"):
            self.assertIn(totals, shell(pages.night(), self.texts(f".sides > :{side}-child pre")[0], status))
        self.assert_can_be_seen(".sides pre", "--revision")

    def test_a_side_that_cannot_be_rerun_says_so(self):
        self.open_first(pages.assembly() / "diff.html")
        self.assertTrue(any("brpos" in text for text in self.texts("#case .findings .listing td")))
        self.assertEqual(len(self.texts(".sides .profile")), 2)
        self.assertEqual(self.texts(".sides > :first-child pre"), [])
        self.assert_can_be_seen(".sides > :first-child p", "cannot be run again")
        self.assertIn("tilecheck run", self.texts(".sides > :last-child pre")[0])
