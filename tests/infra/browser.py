"""Where Chromium is."""

import os
import shutil
import subprocess
import sys

from tests.infra.errors import InfraError

SETTING = "HUNCHWORK_TEST_CHROMIUM"
USUAL_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
ASK_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path, end="")
"""


def find_chromium() -> str:
    """The browser that the setting names, else an installed one, else Playwright's own."""
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(chosen):
            return path
        raise InfraError(f"{SETTING} is {chosen!r}, which is not a program.")
    if path := next(filter(None, map(shutil.which, USUAL_NAMES)), None) or _playwrights_own():
        return path
    raise InfraError(f"Chromium was not found. scripts/test installs it, or set {SETTING} to its path.")


def _playwrights_own() -> str | None:
    # In a process of its own, as Playwright's synchronous API refuses to run beside an event loop.
    return shutil.which(subprocess.check_output([sys.executable, "-c", ASK_PLAYWRIGHT], text=True))
