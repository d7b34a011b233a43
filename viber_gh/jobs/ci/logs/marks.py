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
MAY_MATTER = re.compile(
    r"err|fail|fatal|panic|exception|assert|expect|not ok|fault|abort|undefined|traceback|timed? ?out|killed"
    r"|denied|cannot|[✗✖✕×✘❌●]"
)
"""A quick test on a line in lower case, for logs that are too long to mark line by line."""

# What a wrapper puts before each line of a task: `[build] `, `web | `, `#12 3.4 `, `app:test: `.
_WRAPPER = re.compile(
    r"\[[^\]]{1,80}\] +\| ?|[\w.@/-]{1,40} +\| |#\d+ [\d.]+ |[\w@/.-]{1,60}:[a-z:-]{1,30}: "
)
_FILLER = re.compile(r"\W*+$|[.sxXFE]{8,}+(?: +[\[(\d].{0,20})?$|[A-Za-z0-9+/=]{40,}+$")
_PASS = re.compile(
    r"(?<!\S)(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|XPASS|SUCCESS|\[(?:OK|PASS|SUCCESS)\])(?![^\s:])|[✓✔√✅]"
    r"|^(?:ok\s|=== (?:RUN|PAUSE|CONT)|\[ +(?:OK|RUN) |Passed )"
    r"|\.\. *(?:ok|OK|[Pp]assed|[Ss]kipped|ignored|expected failure)\b|\sok$"
)
_VERDICT = re.compile(
    r"(?<![^\s\[])(?:FAIL(?:ED|URE)?|NOK)(?![^\s:\].!,])|[✗✖✕×✘❌●]|^\d{1,4}\) |^not ok\b|\((?:Failed|Timeout)\)"
    r"|(?:\*{3}|\.{3})(?:Failed|Exception|Timeout)|^#? *Fail(?:ed|ure)(?: tests?\b|:|$)|^_{3,} \S.* _{3,}$"
)
_NOTHING_WRONG = re.compile(
    r"\b(?:0|no) (?:\w+ )?(?:fail\w*|errors?)|(?:fail\w*|errors?)[:=]? *0\b|-W\S+|\S*-(?:on-)?(?:error|fail)\S*"
    r"|\bfail-\S+",
    re.IGNORECASE,
)
_TALLY = re.compile(
    r"(?<![\w:.#-])[1-9]\d*+['/]? ?(?:[a-z/\d]+ ){0,3}(?:failed|failing|failures?|errors?|problems?|offenses?)\b"
    r"(?![:=] *\S)|\b(?:fail(?:ed|ures)?|errors)(?:[:=] *| )[1-9]\d*+(?![\w.])",
    re.IGNORECASE,
)
_EXIT = re.compile(
    r"\bexit(?:ed|ing)?(?: with)?(?: non-zero)?(?: exit)? (?:code|status)\b|\*\*\* \[.*\] Error \d|not remade\b",
    re.IGNORECASE,
)
_ERROR = re.compile(
    r"(?<![\w/.-])(?:(?i:error|fatal|panic|exception)(?:[:!\[]| +[A-Z]+\d+|  +\S)|ERROR|FATAL|ERR!|CRITICAL)"
    r"|^(?:E  |E: |(?i:error|fatal) |Traceback \(|Caused by|\*\*\* )"
    r"|[a-z](?:Error|Exception|Failure|Fault)(?:[:(]|$| \[)|\b[Aa]ssert(?:ion)?\b.{0,200}\bfail"
    r"|(?i:segmentation fault|core dumped|undefined (?:reference|symbol)|timed out|out of memory|panicked at)"
    r"|\bSIG(?:SEGV|ABRT|BUS|KILL|FPE|ILL)\b|\bKilled\b|Sanitizer"
)
_WARNING = re.compile(r"\bwarn(?:ing)?\b|[a-z]Warning\b|\bdeprecat", re.IGNORECASE)
_COMPARISON = re.compile(
    r"^(?:[#+>-] *)?(?:expect(?:ed)?|actual|received|got|want(?:ed)?|left|right|but was)\b(?! = |[.(\[])|^> +\S"
    r"|\b(?:expected|want(?:ed)?)\b.{0,200}\b(?:got|actual|but|to|found)\b|\bgot\b.{0,200}\b(?:want|expected)",
    re.IGNORECASE,
)
_PLACE = re.compile(r"\w\.[A-Za-z]\w{0,5}(?:[:(]\[?|[\"']?,?(?: on)? line )\d+(?![\w/])")
_ADDRESS = re.compile(r"https?://\S+")
_COMPLAINT = re.compile(
    r"\b(?:fail(?:s|ed|ure|ures)?|errors?|cannot|can't|could not|couldn't|unable to|not found|no such|denied"
    r"|invalid|missing|unexpected|mismatch(?:ed)?|conflict(?:s|ing)?|refused|aborted|timeout|violations?"
    r"|(?:do|does|did) not|(?:is|are) not|no \w+ found|not (?:met|allowed|accessible)|must|please)\b",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"[A-Za-z]+[:,.!]?|\W{1,2}")
_TEMPLATE_WORDS = 8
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
    words = without_wrapper(text).split()[:_TEMPLATE_WORDS]
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else "*" for word in words)


def mark_of(text: str) -> Mark:
    body = without_wrapper(text)
    if _FILLER.match(body):
        return Mark.FILLER
    passed = _PASS.search(body)
    body = _NOTHING_WRONG.sub("", _ADDRESS.sub("", body))
    verdict = _VERDICT.search(body)
    # A passing test's name may hold any word, but its verdict comes first.
    if passed and not (verdict and verdict.start() < passed.start()) and not _is_tally_of_both(body):
        return Mark.PASS
    if _TALLY.search(body) and not _PLACE.search(body):
        return Mark.TALLY
    if verdict:
        return Mark.VERDICT
    if _EXIT.search(body):
        return Mark.EXIT
    return _mark_of_message(body)


def _is_tally_of_both(body: str) -> bool:
    return bool(re.search(r"\bPASS(?:ED)?[:=] *\d", body) and _TALLY.search(body))


def _mark_of_message(body: str) -> Mark:
    error, warning = _ERROR.search(body), _WARNING.search(body)
    if error and not (warning and warning.start() < error.start()):
        return Mark.ERROR
    if warning:
        return Mark.WARNING
    if LIBRARY_PATH.search(body):
        return Mark.LIBRARY_FRAME
    if _COMPARISON.search(body):
        return Mark.COMPARISON
    if _PLACE.search(body):
        return Mark.PLACE
    return Mark.COMPLAINT if _COMPLAINT.search(body) else Mark.PLAIN
