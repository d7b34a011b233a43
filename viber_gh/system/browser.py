"""Finds a Chromium, without starting Playwright."""

import os
import shutil
import sys
from pathlib import Path

from viber_gh.errors import ViberError

VARIABLE = "CHROMIUM_PATH"
_HEADLESS = "chromium-headless-shell"
# A person who runs the tests by hand may want a window, so there it comes last.
PROGRAMS = ("chromium", "chromium-browser", "google-chrome", _HEADLESS)
REMEDY = f"Run `playwright install chromium`, install your system's Chromium, or set {VARIABLE}."


def system_chromium() -> str | None:
    """Find an installed Chromium. The headless shell comes first, since it builds no window for a test."""
    if (named := os.environ.get(VARIABLE)) and not shutil.which(named):
        raise ViberError(f"{VARIABLE} is {named}, which is no program.", "Mend it, or unset it.")
    return next(filter(None, map(shutil.which, [named] if named else (_HEADLESS, *PROGRAMS))), None)


def find() -> str:
    """Return the system's Chromium, else the folder of Playwright's own."""
    import platformdirs

    caches = Path(os.environ["LOCALAPPDATA"]) if sys.platform == "win32" else platformdirs.user_cache_path()
    downloads = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or caches / "ms-playwright")
    if not (found := system_chromium() or next(iter(sorted(downloads.glob("chromium*"))), None)):
        raise ViberError("No Chromium was found.", REMEDY)
    return str(found)
