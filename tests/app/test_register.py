import json
import re

import httpx
from playwright.sync_api import expect, sync_playwright

from tests.standin.app import SECRET
from viber_gh.system import browser


def test_the_page_registers_an_app_that_then_serves(new_server, github):
    server = new_server()
    server.environment = {
        name: value for name, value in server.environment.items() if not re.search("APP_ID|KEY|SECRET", name)
    }
    command = (
        "app",
        "register",
        "--org",
        "acme",
        "--url",
        "https://viber.example.test/",
        "--name",
        'The "<b>" App',
    )
    process = server.start(*command)
    try:
        url = process.stderr.readline().split()[-1]
        for forged in (url.replace("state=", "state=x"), url.partition("/?")[0] + "/created?code=x"):
            assert httpx.get(forged, trust_env=False).status_code == 403
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=browser.find()).new_page()
            page.goto(url)
            page.screenshot(path=server.root / "start.png")
            page.get_by_role("button", name="Continue on GitHub").click()
            expect(page.get_by_role("link", name="Install it")).to_have_attribute(
                "href", f"{github.url}/apps/shopkeeper/installations/new"
            )
            assert SECRET not in page.content()
        out, err = process.communicate(timeout=30)
    finally:
        process.kill()

    manifest, saved = github.app.manifest, server.data / "app.json"
    assert (process.returncode, SECRET in out + err, saved.stat().st_mode & 0o777) == (0, False, 0o600)
    assert github.writes[0].path == "/organizations/acme/settings/apps/new"
    assert (manifest["name"], manifest["public"]) == ('The "<b>" App', False)
    assert manifest["hook_attributes"] == {"url": "https://viber.example.test/webhook"}
    assert {"issues", "issue_comment", "pull_request_review_thread"} <= set(manifest["default_events"])
    assert not {"schedule", "workflow_dispatch"} & set(manifest["default_events"])
    assert "holds an App already" in server.run(*command, code=2).err
    assert json.loads(saved.read_bytes())["webhook_secret"] == SECRET
    server.launch().ready()
    assert github.app.deliver(("ping", {})) == 200
