"""Closing, Back, Copy and the keyboard."""

import pages
from page_test import PageTest, on_a_phone_too
from pages import FLOAT_TO_HALF


@on_a_phone_too
class GettingAboutTest(PageTest):
    def choose(self, selector, value):
        self.browser.of(selector, "", f"it.value = '{value}'; it.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def test_closing_a_case_returns_to_the_same_place(self):
        row = "#list li:nth-child(180) a"
        closers = lambda: self.click("#case button", "Close"), self.browser.back, lambda: self.browser.press("Escape")
        for page in "page.html", "diff.html":
            self.open(pages.night() / page)
            self.click("#more")
            self.browser.scroll_to(row)
            place, (id,) = self.browser.find_on_screen(row), self.texts(row)
            for close in closers:
                self.click(row)
                self.assert_on_screen("#case h2 .id", id)
                close()
                self.assertEqual((self.browser.find_on_screen(row), self.focused()), (place, id))

    def test_back_undoes_each_change_of_filter(self):
        self.open(pages.night() / "page.html")
        counts = [self.texts("#matches")]
        for change in (lambda: self.browser.type("#search", "size", "=4", "5"), lambda: self.choose("#status", "fail"),
                       lambda: self.click("#clear"), lambda: self.choose("#kind", "mismatch"),
                       lambda: self.click("h1 a", "passed")):
            change()
            counts.append(self.texts("#matches"))
        self.assertEqual([text for text, in counts],
                         ["231 cases", "115 cases", "10 cases", "231 cases", "1 case", "220 cases"])
        for count, search in zip(reversed(counts[:-1]), ["", "", "size=45", "size=45", ""]):
            self.browser.back()
            self.assertEqual((self.texts("#matches"), self.browser.of("#search", "", "it.value")), (count, search))

    def test_back_from_a_list_returns_to_the_link_that_led_there(self):
        self.open(pages.night() / "page.html")
        self.browser.scroll_to("#causes a", "List all")
        place = self.browser.find_on_screen("#causes a", "List all")
        self.click("#causes a", "List all")
        self.browser.back()
        self.assertEqual(self.browser.find_on_screen("#causes a", "List all"), place)

    def test_a_link_can_name_a_case(self):
        self.open(pages.night() / "page.html")
        self.open_case(FLOAT_TO_HALF)
        self.open(self.page, self.browser.evaluate("location.hash"))
        self.assert_on_screen("#case h2 .id", FLOAT_TO_HALF)
        self.open(self.page, "#case=nonesuch&cause=9&note=7")
        self.assert_on_screen("#case p", "no case with this id")

    def test_a_command_can_be_copied(self):
        self.open(pages.night() / "page.html")
        self.click(".shortcut")
        command = self.browser.of("#case pre", "shrink", "it.textContent")
        self.click("#case .command:nth-of-type(2) button")
        self.assertEqual(self.focused(), "Copied")
        self.click("#case button", "Close")
        self.assertEqual(self.browser.paste("#search").strip(), command)

    def test_one_tab_reaches_the_first_failure_and_focus_shows(self):
        self.open(pages.night() / "page.html")
        self.browser.press("Tab")
        self.assertEqual(self.focused(), "Open the first failure")
        self.browser.press("Enter")
        self.assert_on_screen("#case h2", "✗ fail")
        self.browser.press("Tab")
        self.assertEqual(self.focused(), "✕ Close")
        self.browser.press("Enter")
        self.assertEqual(self.focused(), "Open the first failure")
        stops = []
        while not self.focused("matches('#list a')"):
            self.browser.press("Tab")
            stops.append(self.focused())
            self.assertEqual(self.browser.evaluate("getComputedStyle(document.activeElement).outlineWidth"), "3px")
        self.assertLessEqual(next(i for i, text in enumerate(stops, 2) if text.startswith("cast/mine/")), 7)
        self.assertLessEqual(len(stops), 22, stops)

    def test_the_arrow_keys_move_in_the_grid(self):
        self.open(pages.night() / "page.html")
        self.browser.of('#casts [tabindex="0"]', "", "it.focus()")
        self.assertRegex(self.focused("title"), "^bool → half: 1 failed")
        for key in "ArrowDown", "ArrowRight", "Enter":
            self.browser.press(key)
        self.assert_on_screen("#matches", "2 cases of char → float")
