"""Uses the report and diff pages as a person would: check.py TILECHECK [SCREENSHOT_DIR]"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from chromium import Chromium

HOSTILE = "</script><img onerror=alert(1) src=x>"
CASTS = """
tests:
  - {name: mine, codelet: cast, vertex: Cast1D, source: my_cast.c, entry: my_cast, golden: false,
     matrix: {from: all, to: all, size: [24, 45]}}
"""
OTHERS = f"""
defaults: {{golden: false}}
tests:
  - {{name: lookup, codelet: exchange, sender: 0, receiver: 1286, count: 70}}
  - {{name: gather, codelet: multi-slice, tiles: 4, shape: [64, 48], offsets: [3, 60, 7]}}
  - {{name: {json.dumps(HOSTILE)}, codelet: cast, vertex: Cast1D, from: int, to: short,
     inputs: {{src: [1, 2]}}, expect: {{dst: [1, 3]}}}}
  - {{name: idle, codelet: cast, vertex: Cast1D, from: int, to: short, size: 1,
     skip: {json.dumps(HOSTILE)}}}
"""
MARKED_UP_SOURCE = "<img src=x>.S"
FLOAT_TO_HALF = "cast/mine/from=float,size=45,to=half"


def make_pages(tilecheck: Path, folder: Path) -> None:
    def fails(*words: str) -> bool:
        done = subprocess.run([tilecheck, *words], cwd=folder, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return done.returncode == 1

    kernel = Path(__file__).with_name("my_cast.c").read_text()
    (folder / "cast.yaml").write_text(CASTS)
    (folder / "others.yaml").write_text(OTHERS)
    (folder / "my_cast.c").write_text(kernel)
    assert not fails("run", "cast.yaml", "--out", "traces/before")
    (folder / "my_cast.c").write_text("#define OVERRUN\n" + kernel)
    assert fails("run", "cast.yaml", "--out", "traces/after", "--html", "report.html")
    assert fails("diff", "traces/before", "traces/after", "--html", "diff.html")
    assert fails("run", "others.yaml", "--out", HOSTILE, "--html", "others.html")

    assert not fails("init", "--assembly")
    assert not fails("run", "spec", "-k", "n=25", "--out", "traces/right")
    spec, source = folder / "spec/gain.yaml", folder / "spec" / MARKED_UP_SOURCE
    source.write_text((folder / "spec/gain.S").read_text().replace("brnz", "brpos"))
    spec.write_text(spec.read_text().replace("gain.S", json.dumps(MARKED_UP_SOURCE)))
    assert fails("run", "spec", "-k", "n=25", "--out", "traces/wrong", "--html", "assembly.html")
    assert fails("diff", "traces/right", "traces/wrong", "--html", "assembly-diff.html")
    assert not fails("run", "spec", "-k", "n=0", "--coverage", "c.info", "--html", "covered.html")


def check_report(browser: Chromium) -> None:
    assert browser.texts("h1")[0].startswith("✗ Failed")
    assert "to=half" in browser.texts("#groups li")[0]
    assert (len(browser.texts("#map td")), len(browser.texts("#map button"))) == (169, 115)
    assert browser.texts("#case h2 .id") != [FLOAT_TO_HALF]

    browser.click('#map button[title^="float → half"]')
    assert browser.texts("#case h2 .id") == [FLOAT_TO_HALF]
    assert browser.texts("#list .tag") == ["✗ fail", "✓ pass"]
    # Elements 44 to 47 are worker 5's, and three of them lie in the guard.
    assert browser.texts("#case td.guard.wrong sub") == ["5"] * 6
    assert FLOAT_TO_HALF in browser.texts("#case pre")[0]
    assert browser.texts("#case .memory b") == ["src", "dst"]
    assert len(browser.texts("#case .chart rect")) == 6

    browser.click("#clear")
    browser.type("#search", "FROM=bool to=float")
    assert browser.texts("#list .tag") == ["✓ pass"] * 2
    browser.evaluate("location.hash = 'status=fail'")
    browser.settle()
    assert set(browser.texts("#list .tag")) == {"✗ fail"}


def check_diff(browser: Chromium) -> None:
    assert browser.texts("h1")[0].startswith("≠ The runs differ")
    assert "my_cast.c" in browser.texts("#manifest th")
    browser.type("#search", FLOAT_TO_HALF)
    browser.click("#list a")
    assert browser.texts("#case h2 .id") == [FLOAT_TO_HALF]
    assert len(browser.texts(".sides > :first-child td.guard.wrong")) == 6
    assert browser.texts(".sides > :last-child td.guard.wrong sub") == ["5"] * 6


def check_others(browser: Chromium) -> None:
    assert browser.texts("header code") == [HOSTILE]
    browser.type("#search", HOSTILE)
    browser.click("#list a")
    assert browser.texts("#list .tag") == ["✗ fail"]
    assert browser.texts("#case h2 .id")[0].startswith("others/%3C%2Fscript%3E")
    browser.click("#clear")
    browser.click('#list a[href$="idle"]')
    assert HOSTILE in browser.texts("#case .findings li")[0]
    assert not browser.texts("img")
    browser.click('#list a[href$="gather"]')
    assert len(browser.texts("#case .chart line.flow")) == 3
    browser.click('#list a[href$="lookup"]')
    assert "from tile 0, 70 words" in browser.texts("#case .chart text")


def check_assembly(browser: Chromium) -> None:
    assert len(browser.texts("#case .history tr")) == 1 + 64
    assert "exitz $mzero" in browser.texts("#case .history td")
    assert f"spec/{MARKED_UP_SOURCE}:16" in browser.texts("#case .profile td")
    assert not browser.texts("img")
    assert any("simulated cycles" in text for text in browser.texts("#case .chart text"))


def check_assembly_diff(browser: Chromium) -> None:
    assert any("brpos" in text for text in browser.texts("#case .findings .listing td"))
    assert len(browser.texts(".sides .profile")) == 2
    assert not browser.texts("img")


def check_covered(browser: Chromium) -> None:
    assert browser.texts("#sources a") == [f"spec/{MARKED_UP_SOURCE}", "spec/gain_reference.c"]
    browser.click("#sources a")
    assert [text.split()[0] for text in browser.texts(".covered .missed td:last-child")] == [
        "ld32step", "add", "f32mul", "st32step", "brpos"]
    assert "1 of 2 ways" in browser.texts(".covered .partial td")
    assert not browser.texts("img")
    browser.click("#list a")
    assert not browser.texts(".covered")


def check_nothing_else_happened(browser: Chromium, page: Path) -> None:
    fetched = [it["request"]["url"] for it in browser.seen("Network.requestWillBeSent")]
    assert fetched == [page.as_uri()], fetched
    for trouble in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
        assert not browser.seen(trouble), browser.seen(trouble)


def main(tilecheck: str, screenshots: str = "") -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        make_pages(Path(tilecheck).resolve(), folder)
        browser = Chromium(folder / "profile")
        try:
            backgrounds = set()
            for scheme in ("light", "dark"):
                for stem, check in [("report", check_report), ("diff", check_diff),
                                    ("others", check_others), ("assembly", check_assembly),
                                    ("assembly-diff", check_assembly_diff), ("covered", check_covered)]:
                    page = folder / f"{stem}.html"
                    browser.open(page, scheme)
                    if screenshots:
                        browser.screenshot(Path(screenshots, f"{stem}-{scheme}.png"))
                    check(browser)
                    check_nothing_else_happened(browser, page)
                    backgrounds.add(browser.evaluate("getComputedStyle(document.body).background"))
            assert len(backgrounds) == 2
        finally:
            browser.close()
    print("the pages work in Chromium")


if __name__ == "__main__":
    main(*sys.argv[1:])
