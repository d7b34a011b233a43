"""What `generate` does with files, with the app, and with words that try to be code."""

import ast
import base64
import io
import json
import random
import re
import signal
import zipfile
from xml.etree import ElementTree

import pytest

from tests.app.servers import wait_until
from tests.e2e.conftest import plan
from tests.released.stored import restore
from tests.standin.ports import is_listening, reserve_port
from viber_gh.jobs.e2e.code import fingerprints
from viber_gh.jobs.e2e.code.literals import string

HELLO = "<h1>Hello</h1><button onclick=\"this.textContent = 'Done'\">Go</button>"
GO = ["Click Go", '="Done" is shown']
TEST = "e2e/tests/test_case_0.py"


def test_check_finds_new_changed_and_removed_scenarios_and_changed_phrases(site, tester):
    tester.write("e2e/phrases.yml", "set off: Click Go\nunused: Click Stop\n")
    site(HELLO, ["Set off", GO[1]], GO)
    tester.write(
        "e2e/plan.md", "\ufeff# Moved down\r\n\r\n" + tester.read("e2e/plan.md").replace("\n", "\r\n")
    )
    tester.write("e2e/phrases.yml", "set off: Click Go\nunused: Click Halt\n")
    tester.run("e2e", "check")

    tester.write("e2e/phrases.yml", "set off: Press Go\n")
    tester.write("e2e/plan.md", tester.read("e2e/plan.md").replace("Case 1", "Case 2"))
    found = tester.run("e2e", "check", "--json", code=1).json

    assert ([each["title"] for each in found["stale"]], found["orphans"]) == (
        ["Case 0", "Case 2"],
        ["e2e/tests/test_case_1.py"],
    )
    assert [each["status"] for each in tester.run("e2e", "run", "--json", code=1).json["scenarios"]] == [
        "unresolved"
    ] * 2
    tester.run("e2e", "generate", "--no-confirm")
    tester.run("e2e", "check")


def test_an_edited_test_is_never_overwritten_and_a_formatter_is_no_editor(site, tester):
    site(HELLO, GO)
    tester.write(TEST, tester.read(TEST).replace('"', "'").replace("\n", "\r\n"))
    assert site(HELLO, GO)[0]["change"] == "unchanged"
    tester.write(TEST, edited := tester.read(TEST).replace(".click()", ".click(delay=1)"))

    [same], [changed] = (
        site(HELLO, GO, arguments=("--no-confirm", "--force")),
        site(HELLO, [*GO, '="Hello" is shown']),
    )

    assert (same["change"], changed["status"], tester.read(TEST)) == ("edited", "unresolved", edited)
    tester.run("e2e", "generate", "--no-confirm", "--accept-edits")
    tester.run("e2e", "check")
    site(HELLO, [*GO, '="Go" is gone'], arguments=("--no-confirm", "--force"))
    assert "delay=1" in tester.read(TEST)


def test_a_space_in_a_text_is_an_edit_also_under_a_stamp_of_the_first_release(site, tester, github):
    page = "<button onclick=\"this.textContent = 'Thank you'\">Pay</button>"
    old = restore("e2e", tester, github)[path := "e2e/tests/test_paying.py"]
    tester.write("site/index.html", page)
    renew = ("e2e", "generate", "--force", "--no-confirm", "--json", "--base-url", f"127.0.0.1:{tester.port}")
    tester.write(
        ".github/viber-gh.yml", f"e2e:\n  launch: python3 -m http.server {tester.port} -b 127.0.0.1 -d site"
    )
    assert f"{path}\nTo renew them" in tester.run("e2e", "check").err
    assert "add --force" in tester.run("e2e", "generate", "--repair", "--no-confirm", code=1).out

    def is_kept(text):
        tester.write(
            path,
            edited := text.replace('text("Thank you"', 'text("Thankyou"').replace(
                ', "Thank you"', ', "Thankyou"'
            ),
        )
        change = tester.run(*renew, code=None).json["scenarios"][0]["change"]
        return (change, tester.read(path)) == ("edited", edited)

    assert is_kept(old)
    tester.write(path, old)
    assert tester.run(*renew).err.count("To renew them") == 0
    assert [each.read_text() for each in (tester.root / ".temp/viber/e2e/replaced").iterdir()] == [old]
    assert is_kept(tester.read(path))


@pytest.mark.parametrize(
    ("reduce", "code"),
    [(fingerprints.python, "go({}, name={})\n"), (fingerprints.typescript, "go({}, {{ name: {} }});\n")],
)
def test_a_fingerprint_follows_the_texts_of_a_test_and_not_its_layout(reduce, code):
    chance = random.Random(1)
    texts = {"".join(chance.choices("a ,;()'\"\\/#", k=chance.randrange(5))) for _ in range(300)}
    found = {reduce(code.format(string(each), 1)): each for each in texts}

    assert len(found) == len(texts)
    for each in texts:
        assert found[reduce(code.format(f"\n  {json.dumps(each)}", "1,\n"))] == each


def test_a_test_is_not_healed_unasked_and_a_dry_run_writes_nothing(site, tester):
    site(HELLO, GO, arguments=("--dry-run",))
    assert not (tester.root / "e2e/tests").exists()
    site(HELLO, GO)
    before = tester.read(TEST)

    site(HELLO.replace("button", "a").replace("<a ", '<a href="#" '), GO)

    assert tester.read(TEST) == before
    assert (
        tester.run("e2e", "generate", "--no-confirm", "--force", "--json").json["scenarios"][0]["change"]
        == "updated"
    )


def test_steps_beyond_a_failure_keep_the_test_from_passing(site, tester):
    [result] = site(HELLO, ['="Welcome" is shown', "Click Continue", '="Hello" is shown'])

    assert (result["status"], tester.read(TEST).count("pytest.fail(")) == ("failed", 2)
    assert "unfinished" in tester.run("e2e", "check", code=1).out


@pytest.mark.parametrize("language", ["python", "ts"])
def test_quotes_backslashes_and_newlines_stay_text(site, tester, language):
    nasty = "a\\'); import os #\"; `${process.exit(1)}` */ \\u0041 \u2028 {x} \\"
    site("<textarea aria-label=Note></textarea>", GO)
    tester.write(
        "e2e/plan.feature",
        f'Feature: F\n Scenario: coding: rot13 """ */ {nasty}\n'
        f'  When I fill in Note with:\n   ```\n   {nasty}\n   """\n   ```\n'
        f'  Then the Note field contains "import os #"\n',
    )

    [result] = tester.run(
        "e2e", "generate", "e2e/plan.feature", "--lang", language, "--no-confirm", "--json"
    ).json["scenarios"]

    code = tester.read(result["file"])
    assert "\u2028" not in code
    [literal] = re.findall(r"\.fill\((.*)\);?\n", code)
    assert ast.literal_eval(literal) == f'{nasty}\n"""'
    if language == "python":
        *imports, function = ast.parse(code.encode()).body
        assert (len(imports), len(function.body)) == (3, 5)


LOG_IN = """<meta name=csrf content=LEAK1><form><input type=hidden name=t value=LEAK2LEAK2LEAK2LEAK2>
<label>Password <input name=p type=password></label><button>Go</button></form><p>Try again</p><script>
document.cookie = "sid=LEAK3LEAK3";
document.forms[0].onsubmit = () => {
  const typed = document.forms[0].p.value;
  const headers = { Authorization: "Basic LEAK4" + btoa(typed), "X-Key": "LEAK5" };
  const url = `/reset/LEAK8f3a9c27e51b04d6/${encodeURIComponent(typed)}?k=LEAK6`;
  fetch(url, { method: "PUT", headers, body: "LEAK7" + encodeURIComponent(typed) });
  console.error(document.cookie, encodeURIComponent(typed));
}</script>"""


def test_the_report_has_the_failing_step_a_screenshot_and_a_trace_but_no_credential(site, tester):
    tester.environment["SITE_PASSWORD"] = 'p@ss! "w\\rd" & <more>'
    site(
        LOG_IN,
        [
            "Type $SITE_PASSWORD into Password and click Go",
            '="Try again" is shown',
            '=The URL contains "<script>x</script>" within 1 second',
        ],
    )

    run = tester.run("e2e", "run", "--report", "out", code=1)

    page = tester.read("out/report.html")
    assert "Failing step: <strong>The URL contains &#34;&lt;script&gt;" in page
    assert (
        "<script" in page,
        "data:image/png;base64,iVBOR" in page,
        re.search(r'(?:src|href)="(?!data:)', page),
    ) == (False, True, None)
    trace = zipfile.ZipFile(
        io.BytesIO(base64.b64decode(re.search(r'application/zip;base64,([^"]+)', page)[1]))
    )
    inside = b"".join(map(trace.read, trace.namelist())).decode(errors="replace")
    assert ("[redacted]" in inside, '"BUTTON"' in inside, '"PUT"' in inside) == (True, True, True)
    for text in (inside, page, run.out + run.err, tester.read("out/junit.xml"), tester.read(TEST)):
        assert not re.search(r"p(?:@|%40|%2540)ss|LEAK\d", text)
    assert ElementTree.parse(tester.root / "out/junit.xml").find("*/testcase/failure") is not None


def test_a_flaky_test_and_a_skipped_one_are_no_passes(site, tester):
    site(HELLO, GO, GO)
    once = "    import pathlib\n    mark = pathlib.Path('ran')\n    assert mark.exists() or mark.touch()\n"
    for name, lines in ((TEST, once), (TEST.replace("0", "1"), "    import pytest\n    pytest.skip()\n")):
        tester.write(name, tester.read(name).replace("-> None:\n", f"-> None:\n{lines}"))
    outputs = tester.root / "outputs"

    run = tester.run(
        "e2e", "run", "--json", code=1, env={"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": str(outputs)}
    )

    assert [(each["status"], each["flaky"]) for each in run.json["scenarios"]] == [
        ("failed", True),
        ("failed", False),
    ]
    assert json.loads(outputs.read_text().partition("=")[2])["counts"] == {"flaky": 1, "failed": 1}


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        ("echo no database; exit 3", "ended with exit code 3. It said: no database"),
        (
            "trap '' TERM; python3 -m http.server {other} --bind 127.0.0.1 & wait",
            "still did not answer, so the app was stopped",
        ),
        ("", "Nothing answers at"),
    ],
)
def test_an_app_that_never_starts_is_named_and_leaves_no_process(tester, launch, message):
    other = reserve_port()
    config = {
        "e2e": {
            "base-url": f"127.0.0.1:{tester.port}",
            "launch": launch.format(other=other),
            "start-timeout": 2,
        }
    }
    tester.write(".github/viber-gh.yml", json.dumps(config))
    tester.write("e2e/plan.md", plan(GO))

    assert message in tester.run("e2e", "generate", code=1).err
    assert not is_listening(other)


def test_a_missing_browser_is_named_before_the_app_starts(site, tester):
    tester.write("e2e/plan.md", plan(GO))

    run = tester.run("e2e", "generate", code=1, env={"CHROMIUM_PATH": None, "PATH": str(tester.programs)})

    assert "No Chromium was found.\nRun `playwright install chromium`" in run.err
    assert "Starting" not in run.err


def test_being_stopped_stops_the_app(site, tester):
    config = ".github/viber-gh.yml"
    tester.write(config, tester.read(config).replace("-d site", "-d site 2>>requests"))
    tester.write("requests", "")
    tester.write("site/opened.css", "")
    tester.write("site/index.html", "<link rel=stylesheet href=opened.css>")
    tester.write("e2e/plan.md", plan(['="Never" is shown within 100 seconds']))
    process = tester.start("e2e", "generate")
    wait_until(lambda: "opened.css" in tester.read("requests"))

    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=60)

    assert (process.returncode, is_listening(tester.port)) == (130, False)
