"""Tells what one line of a log says. The patterns are habits that many tools share, not any one's format."""

import re
from enum import Enum, auto


class Mark(Enum):
    """What a line says."""

    VERDICT = auto()
    """A test or a task failed."""
    ERROR = auto()
    TALLY = auto()
    """It counts failures."""
    COMPARISON = auto()
    """It gives what was expected, or what came instead."""
    PLACE = auto()
    """It names a line of a file that may be the repository's."""
    COMPLAINT = auto()
    """It has a word such as "cannot", which harmless lines have too."""
    WARNING = auto()
    EXIT = auto()
    """It only passes on that something else failed."""
    PLAIN = auto()
    LIBRARY_FRAME = auto()
    PASS = auto()
    FILLER = auto()
    """A rule, a row of dots or encoded data."""


LIBRARY_PATH = re.compile(
    r"[/\\](?:site-packages|dist-packages|node_modules|gems|rustc|\.cargo|\.rustup|hostedtoolcache|pkg/mod)[/\\]"
    r"|(?<![\w./-])(?:/usr/(?:local/)?(?:lib|include|share|go)|node:|<frozen |vendor/|node_modules/)"
    r"|/lib/python\d|/src/(?:runtime|testing)/"
    r"|\bat (?:\S+/)?(?:java|javax|jdk|sun|kotlin|scala|System|org\.(?:junit|apache\.maven|gradle))\."
)

# What a wrapper puts before each line: `[ci/test] | `, `[javac] `, `web | `, `#12 3.4 `, `app:test: `.
_WRAPPER = re.compile(
    r"\[[^\]]{1,80}\] +\| ?| *\[(?!error|warn|fatal)[a-z][a-z\d-]{1,20}\](?: |$)|[\w.@/-]{1,40} +\| "
    r"|#\d+ [\d.]+ |[\w@/.-]{1,60}:(?!error)[a-z:-]{1,30}: "
)
_FILLER = re.compile(r"\W*+$|[.sxXFE]{8,}+(?: +[\[(\d].{0,20})?$|[A-Za-z0-9+/=]{40,}+$")
_PASS = re.compile(
    r"(?<![^\s(])(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|XPASS|PENDING|SUCCESS|\[(?:OK|PASS|SUCCESS)\])(?![^\s:])"
    r"|[✓✔√✅]|^(?:ok\s|=== (?:RUN|PAUSE|CONT)|\[ +(?:OK|RUN) |Passed )"
    r"|\.\. *(?:ok|OK|[Pp]assed|[Ss]kipped|ignored|expected failure)\b|\sok$"
)
_COUNT_OF_PASSES = re.compile(r"\bPASS(?:ED)?[:=] *\d")
_MAY_FAIL = re.compile(r"^not ok .*# TODO|\(TODO\)")
_VERDICT = re.compile(
    r"(?<![^\s\[(])(?:FAIL(?:ED|URE)?|NOK)(?![^\s:\].!,])|[✗✖✕×✘❌●]|^not ok\b"
    r"|^\d{1,4}\) |^\d{1,4} - \S+ \([A-Z][\w ]+\)|^\w+ \S+:\d+ # |^_{3,} \S.* _{3,}$"
    r"|(?:\*{3}|\.{3})(?:Failed|Exception|Timeout)|^#? *Fail(?:ed|ure)(?: tests?\b|:|$| \S+ \[)"
)
_NO_FAILURES = re.compile(
    r"\b(?:0|no) (?:\w+ )?(?:fail\w*|errors?)|(?:fail\w*|errors?)[:=]? *0\b", re.IGNORECASE
)
_OPTION_OR_ADDRESS = re.compile(r"(?<![^\s\[])--?[A-Za-z]\S*|https?://\S+|\bfail-\S+")
_TALLY = re.compile(
    r"(?<![\w:.#-])[1-9]\d*+['/]? ?(?:[a-z/\d]+ ){0,3}"
    r"(?:failed|failing|failures?|errors?|problems?|offenses?)\b(?![:=] *\S)"
    r"|\b(?:fail(?:ed|ures)?|errors)(?:[:=] *| )[1-9]\d*+(?![\w.])",
    re.IGNORECASE,
)
_EXIT = re.compile(
    r"\bexit(?:ed|ing)?(?: with)?(?: non-zero)?(?: exit)? (?:code|status)\b"
    r"|\*\*\* \[.*\] Error \d|not remade\b",
    re.IGNORECASE,
)
_NAMES_WHAT_FAILED = re.compile(r"[\d)]: +[\w./]")
_ERROR = re.compile(
    r"(?<![\w/.-])(?:(?i:error|fatal|panic|exception)(?:[:!\[]| +[A-Z]+\d+|  +\S)|ERROR|FATAL|ERR!|CRITICAL)"
    r"|^(?:E  |E: |(?i:error|fatal) |Traceback \(|Caused by|\*\*\* )"
    r"|[a-z](?:Error|Exception|Failure|Fault)(?:[:(]|$| \[)|\b[Aa]ssert(?:ion)?\b.{0,200}\bfail"
    r"|(?i:segmentation fault|core dumped|undefined (?:reference|symbol)|timed out|out of memory|panicked at)"
    r"|\bSIG(?:SEGV|ABRT|BUS|KILL|FPE|ILL)\b|\bKilled\b|Sanitizer"
)
_WARNING = re.compile(r"\bwarn(?:ing)?\b|[a-z]Warning\b|\bdeprecat", re.IGNORECASE)
# These only add to the message before or after them, which is often a warning.
_ASIDE = re.compile(r": note: |^(?:In file included )?from \S+:\d+[,:]$")
# The form that compilers and linters share, with or without the word "error".
_DIAGNOSTIC = re.compile(r"\S+\.\w+:\d+:\d+:? +[^\s(]")
_COMPARISON = re.compile(
    r"^(?:[#+>-] *)?(?:expect(?:ed)?|actual|received|got|want(?:ed)?|left|right|but was)\b(?! = |[.(\[])"
    r"|^> {2,}\S|\b(?:expected|want(?:ed)?)\b.{0,200}\b(?:got|actual|but|to|found)\b"
    r"|\bgot\b.{0,200}\b(?:want|expected)|:\d+: .{0,200}\b(?:want|expected)\b",
    re.IGNORECASE,
)
_PLACE = re.compile(r"\w\.[A-Za-z]\w{0,5}(?:[:(]\[?|[\"']?,?(?: on)? line )\d+(?![\w/])")
_REASON = (
    r"cannot|can't|could not|couldn't|unable to|not found|no such|denied|invalid|missing|unexpected"
    r"|mismatch(?:ed)?|conflict(?:s|ing)?|refused|aborted|timeout|violations?|(?:do|does|did|is|are) not"
    r"|no \w+ found|not (?:met|allowed|accessible)|must|please"
)
_GIVES_A_REASON = re.compile(rf"\b(?:{_REASON})\b", re.IGNORECASE)
_COMPLAINT = re.compile(
    rf"(?<![\w/.-])(?:fail(?:s|ed|ure|ures)?|errors?|{_REASON})(?![\w/-]|\.\w)", re.IGNORECASE
)
_PLAIN_WORD = re.compile(r"[A-Za-z]+[:,.!]?|\W{1,2}")
_TEMPLATE_WORDS = 8
_TREE = re.compile("[\\u2500-\\u257f]")
_NUMBER = re.compile(r"\b(?:0x)?[0-9a-f]{7,}\b|\d*[1-9]\d*")


def without_wrapper(text: str) -> str:
    """Return a line as its own program printed it, without indentation."""
    wrapper = _WRAPPER.match(text)
    return (text[wrapper.end() :] if wrapper else text).strip()


def shape_of(text: str) -> str:
    """Return what two runs' copies of a line share. Zero stays apart, since "0 failed" is not "3 failed"."""
    return _NUMBER.sub("1", " ".join(text.split()))


def template_of(text: str) -> str:
    """Return what a tool's messages of one kind share: their words, without names, paths or values."""
    words = without_wrapper(_TREE.sub("", text)).split()[:_TEMPLATE_WORDS]
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else "*" for word in words)


def mark_of(text: str) -> Mark:
    body = without_wrapper(text)
    if _FILLER.match(body):
        return Mark.FILLER
    body, counts_of_none = _NO_FAILURES.subn("", _OPTION_OR_ADDRESS.sub("", body))
    passed, verdict = _PASS.search(body), _VERDICT.search(body)
    # A passing test's name may hold any word, but its result comes first.
    has_passed = passed and not (verdict and verdict.start() < passed.start())
    if (has_passed and not _COUNT_OF_PASSES.search(body)) or _MAY_FAIL.search(body):
        return Mark.PASS
    if _TALLY.search(body) and not _PLACE.search(body):
        return Mark.TALLY
    if verdict:
        return Mark.VERDICT
    if exit_ := _EXIT.search(body):
        says_more = _GIVES_A_REASON.search(body) or _NAMES_WHAT_FAILED.search(body, exit_.end())
        return Mark.ERROR if says_more else Mark.EXIT
    mark = _mark_of_message(body)
    return Mark.PASS if counts_of_none and mark is Mark.PLAIN and "," in body else mark


def start_of_failure(text: str) -> int:
    """Return where in a long line its verdict or its error is, or 0."""
    return min((found.start() for each in (_VERDICT, _ERROR) if (found := each.search(text))), default=0)


def _mark_of_message(body: str) -> Mark:
    error, warning = _ERROR.search(body), _WARNING.search(body)
    if error and not (warning and warning.start() < error.start()):
        return Mark.ERROR
    if warning:
        return Mark.WARNING
    if LIBRARY_PATH.search(body):
        return Mark.LIBRARY_FRAME
    if _ASIDE.search(body):
        return Mark.PLAIN
    if _DIAGNOSTIC.match(body):
        return Mark.ERROR
    if _COMPARISON.search(body):
        return Mark.COMPARISON
    if _PLACE.search(body):
        return Mark.PLACE
    return Mark.COMPLAINT if _COMPLAINT.search(body) else Mark.PLAIN
