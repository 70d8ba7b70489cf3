"""From the top of the page to a cause, and to any case."""

import re

import pages
from page_test import PageTest, on_a_phone_too
from pages import FLOAT_TO_HALF, HOSTILE, shell


@on_a_phone_too
class OverviewTest(PageTest):
    def test_the_first_screen_says_when_where_how_many_and_why(self):
        self.open(pages.night() / "page.html")
        commit = shell(pages.night(), "git rev-parse --short=12 HEAD").strip()
        self.assert_on_screen("h1", "✗ Failed: 11 failed, 220 passed")
        self.assert_on_screen("header p", "The failures have 2 causes.")
        self.assert_on_screen("header p", f"Z, at commit {commit}.")
        self.assert_on_screen("#causes h3", "out-of-bounds-write")
        self.assert_on_screen("#causes p", "to=half")
        background = self.browser.evaluate("getComputedStyle(document.body).backgroundColor")
        self.assertEqual(int(re.search(r"\d+", background)[0]) < 128, self.scheme == "dark")

    def test_a_cause_gives_its_source_and_lists_its_cases(self):
        self.open(pages.night() / "page.html")
        self.assert_can_be_seen("#causes .excerpt .faulty", "tc_convert(v->dst")
        self.assertEqual(self.texts("#causes .excerpt th"), ["18", "19", "20", "21", "✗ 22", "23", "24"])
        self.assertEqual(len(self.texts("#causes .examples a.id")), 3 + 1)
        self.click("#causes a", "List all 10")
        self.assertEqual(len(self.texts("#list a")), 10)
        self.assert_on_screen("#list a", "to=half")

    def test_totals_lead_to_what_they_count(self):
        self.open(pages.night() / "page.html")
        self.click("h1 a", "11 failed")
        self.assertEqual(self.texts("#list .tag"), ["✗ fail"] * 11)
        self.assert_on_screen("#matches", "11 cases")
        self.click("h1 a", "220 passed")
        self.assert_on_screen("#matches", "220 cases")
        self.click("header a", "2 causes")
        self.assert_on_screen("#causes h2")
        listed = self.texts("#matches")
        self.browser.back()
        self.assertEqual(self.texts("#matches"), listed)
        self.click("#tests summary")
        self.click("#tests a", "10 failed")
        self.assert_on_screen("#matches", "10 cases in cast/mine")

    def test_every_cell_of_the_grid_shows_and_lists_its_casts(self):
        self.open(pages.night() / "page.html")
        self.assertEqual((len(self.texts("#casts td")), len(self.texts("#casts button"))), (169, 115))
        self.browser.scroll_to("#casts table")
        for title in "float → half", "bool → half", "half → float":
            self.assert_on_screen(f'#casts button[title^="{title}"]')
        self.click('#casts button.bad[title^="float → half"]')
        self.assertEqual(self.texts("#list .tag"), ["✗ fail", "✓ pass"])
        self.assert_on_screen("#list a", FLOAT_TO_HALF)

    def test_a_search_takes_words_in_any_case(self):
        self.open(pages.night() / "page.html")
        self.browser.type("#search", "FROM=bool to=float")
        self.assertEqual(self.texts("#list .tag"), ["✓ pass"] * 2)

    def test_every_shipped_case_is_listed_and_its_notes_are_shown(self):
        self.open(pages.shipped() / "page.html")
        ids = shell(pages.ROOT, "tilecheck list spec").splitlines()
        ids = [id for id in ids if " " not in id]
        self.assertGreater(len(ids), 20000)
        self.assertEqual(set(self.browser.evaluate("cases.map((it) => it.id)")), set(ids))
        self.assertEqual(self.texts("#left-out p"), [])
        self.open_case(ids[-1])
        self.click("#case button", "Close")
        self.open(self.page, "#case=axpy/sizes/n=25")
        self.assert_can_be_seen("#case .hex .byte:not(.guard)")
        self.click("#case button", "Close")
        noted = self.browser.of("header a", " cases", "it.textContent")
        self.click("header a", " cases")
        self.assert_on_screen("#matches", f"{noted} with notes")
        note, count = re.fullmatch(r"(.*) \(([\d,]+) cases\)", self.texts("#notes li")[0]).groups()
        self.assertIn(f"{note} ({count.replace(',', '')} cases", shell(pages.shipped(), "tilecheck show run --notes"))
        self.click("#notes a")
        self.assert_on_screen("#matches", f"{count} cases with the note")
        self.click("#list li:last-child a")
        self.assert_can_be_seen("#case .findings li", note)

    def test_a_run_that_is_too_large_says_what_is_left_out_and_how_to_find_it(self):
        self.open(pages.huge() / "page.html")
        self.assertLess(self.page.stat().st_size, 10_000_000)
        self.assertEqual(self.texts("#list .tag")[:6], ["✗ fail"] * 5 + ["✓ pass"])
        self.browser.type("#search", "seed=299999")
        self.assertRegex(self.texts("#left-out p")[0], r"lists 2\d\d,\d+ of 300,005 cases. It has no room for [\d,]+ passed")
        self.assert_on_screen("#left-out button", "Copy")
        self.assertIn("s/many/seed=299999", shell(pages.huge(), self.texts("#left-out pre")[0]))
        for seed in 100000, 299999:
            self.open(self.page, f"#case=s/many/seed={seed}")
            self.assertIn(f"s/many/seed={seed}", shell(pages.huge(), self.texts("#case pre")[0]))

    def test_users_text_stays_text(self):
        self.open(pages.others() / "page.html")
        self.assertEqual(self.texts("header code"), [HOSTILE])
        self.click("#list a", "idle")
        self.assertIn(HOSTILE, self.texts("#case .findings li")[0])
        self.click("#case button", "Close")
        self.browser.type("#search", HOSTILE)
        self.click("#list a")
        self.assert_on_screen("#case h2 .id", "others/%3C%2Fscript%3E")

    def test_covered_sources_are_marked(self):
        self.open(pages.assembly() / "covered.html")
        self.assertEqual(self.texts("#sources a"), [f"spec/{pages.MARKED_UP_SOURCE}", "spec/gain_reference.c"])
        self.click("#sources a")
        self.assertEqual([text.split()[0] for text in self.texts(".covered .missed td:last-child")],
                         ["ld32step", "add", "f32mul", "st32step", "brpos"])
        self.assert_can_be_seen(".covered .partial td", "1 of 2 ways")
