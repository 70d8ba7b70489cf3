"""A test case that uses pages in Chromium. Each runs at a desk's width and at a phone's."""

import atexit
import functools
import os
import sys
import unittest
from pathlib import Path

import pages
from chromium import Chromium

TROUBLES = "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"


@functools.cache
def shared_browser():
    browser = Chromium(pages.TOP / "profile")
    atexit.register(browser.close)
    return browser


class PageTest(unittest.TestCase):
    width, height, scheme = 1400, 900, "light"

    def setUp(self):
        self.browser = shared_browser()
        self.texts, self.click = self.browser.texts, self.browser.click

    def open(self, page, fragment=""):
        self.page = page
        self.browser.open(page, self.scheme, self.width, self.height, fragment)

    def open_case(self, id):
        self.browser.type("#search", id)
        self.click("#list a")
        self.assert_on_screen("#case h2 .id", id)

    def assert_on_screen(self, selector, text=""):
        self.assertTrue(self.browser.find_on_screen(selector, text), f"{selector} {text}")

    def assert_can_be_seen(self, selector, text=""):
        self.browser.scroll_to(selector, text)
        self.assert_on_screen(selector, text)

    def focused(self, expression="textContent"):
        return self.browser.evaluate(f"document.activeElement.{expression}")

    def tearDown(self):
        """What must hold wherever a test ends."""
        if os.environ.get("SCREENSHOTS"):
            os.makedirs(os.environ["SCREENSHOTS"], exist_ok=True)
            self.browser.screenshot(Path(os.environ["SCREENSHOTS"], f"{self._testMethodName}-{self.width}.png"))
        self.assertEqual(self.browser.evaluate("innerWidth"), self.width)
        for selector in "html", "#case":
            self.assertLessEqual(self.browser.of(selector, "", "it.scrollWidth - it.clientWidth"), 0, selector)
        fetched = [it["request"]["url"] for it in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual(fetched, [self.page.as_uri()])
        self.assertEqual([it for trouble in TROUBLES for it in self.browser.seen(trouble)], [])
        self.assertEqual(self.texts("img"), [])
        self.assertNotRegex(self.browser.evaluate("document.body.innerText"), r"undefined\b(?!-)|\[object|\bnull\b")


def on_a_phone_too(desk):
    """Adds a twin of the class to its module."""
    name = f"{desk.__name__}OnPhone"
    phone = type(name, (desk,), dict(width=390, height=760, scheme="dark", __module__=desk.__module__))
    setattr(sys.modules[desk.__module__], name, phone)
    return desk
