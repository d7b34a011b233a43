"""Lets the tests find Chromium. Run them with: pytest --base-url http://localhost:8000"""

import os
import shutil
import sys
from pathlib import Path

import pytest

# For the functions that phrases name.
sys.path.insert(0, str(Path(__file__).parent / ".."))


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    """The system's Chromium if there is one, else Playwright's own."""
    named = os.environ.get("CHROMIUM_PATH")
    programs = [named] if named else ["chromium", "chromium-browser", "google-chrome", "chromium-headless-shell"]
    found = next(filter(None, map(shutil.which, programs)), None)
    return {**browser_type_launch_args, "executable_path": found}
