"""Drives headless Chromium over its DevTools pipe, which needs no port and no library."""

import base64
import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
         "--disable-lcd-text", "--host-resolver-rules=MAP * ~NOTFOUND"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowRight": 39, "ArrowDown": 40}


class Chromium:
    def __init__(self, profile: Path) -> None:
        flags = FLAGS + [f"--user-data-dir={profile}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec timeout 900 chromium "$@" 3<&0 4>&1 >/dev/null', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.unread = b""
        self.n_calls = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.n_calls += 1
        request = {"id": self.n_calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.n_calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        """The parameters of each such event since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path, scheme: str = "light", width: int = 1400, height: int = 900,
             fragment: str = "") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=width < 600)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.load("about:blank")
        self.load(page.resolve().as_uri() + fragment)
        self.settle()

    def load(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map((it) => it.textContent)"))

    def settle(self) -> None:
        self.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")

    def of(self, selector: str, text: str, expression: str) -> Any:
        """Evaluates with `it` as the first such element that holds the text."""
        return self.evaluate(f"""{{
            const it = [...document.querySelectorAll({json.dumps(selector)})]
                .find((it) => it.textContent.includes({json.dumps(text)}));
            {expression} }}""")

    def find_on_screen(self, selector: str, text: str = "") -> list[float] | None:
        """A point at which a finger would touch it, if there is one without scrolling."""
        point: list[float] | None = self.of(selector, text, """
            const box = it.getClientRects()[0];
            const point = box && [box.x + box.width / 2, box.y + Math.min(box.height / 2, 10)];
            point && it.contains(document.elementFromPoint(...point)) ? point : null""")
        return point

    def scroll_to(self, selector: str, text: str = "") -> None:
        self.of(selector, text, 'it.scrollIntoView({block: "center"})')

    def click(self, selector: str, text: str = "") -> None:
        if not self.find_on_screen(selector, text):
            self.scroll_to(selector, text)
        point = self.find_on_screen(selector, text)
        assert point, f"{selector} {text} is hidden"
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], button="left",
                      clickCount=1)
        self.settle()

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key],
                      text="\r" if key == "Enter" and kind == "keyDown" else "")
        self.settle()

    def type(self, selector: str, *texts: str) -> None:
        self.click(selector)
        for text in texts:
            self.call("Input.insertText", text=text)
            self.settle()

    def back(self) -> None:
        self.evaluate("new Promise((go) => { onpopstate = () => go(); history.back(); })")
        self.settle()

    def paste(self, selector: str) -> str:
        self.click(selector)
        self.call("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        return str(self.of(selector, "", "it.value"))

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
