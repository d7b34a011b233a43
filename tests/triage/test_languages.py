import random

import pytest

from tests.triage.conftest import triage
from viber_gh.jobs.triage import clues
from viber_gh.text import symbols, traces

# The file, its code (the fault is on line 4), a trace, and a file that imports it.
LANGUAGES = {
    "web/pay.ts": (
        "export const fee = 1\n\nexport async function charge(card: Card) {\n  return card.id\n}\n",
        "TypeError: x\n    at async Object.charge (C:\\app\\web\\pay.js:4:9)\n    at node:internal/main:12:1",
        ("web/app.ts", "import {\n  charge,\n} from './pay'\n"),
    ),
    "src/main/java/com/example/Pay.java": (
        "public class Pay {\n    public static Map<String, Long> charge(Card card)\n"
        "            throws IOException {\n        return null;\n",
        "java.lang.NullPointerException\n\tat com.example.Pay.charge(Pay.java:4)\n"
        "\tat java.base/java.lang.Thread.run(Thread.java:8)",
        ("src/main/java/com/other/App.java", "import com.example.Pay;\n"),
    ),
    "billing/pay.go": (
        "package billing\n\nfunc (p *Pay) charge(card Card) error {\n\treturn nil\n}\n",
        "goroutine 1 [running]:\nacme.dev/shop/billing.(*Pay).charge(0x0)\n"
        "\t/home/kim/shop/billing/pay.go:4 +0x1d",
        ("cmd/main.go", 'package main\n\nimport (\n\t"fmt"\n\t"acme.dev/shop/billing"\n)\n'),
    ),
    "src/pay.rs": (
        "use std::io;\n\npub(crate) fn charge(card: &Card) {\n    card.id.unwrap();\n}\n",
        "stack backtrace:\n   3: shop::pay::charge\n             at ./src/pay.rs:4:13",
        ("src/main.rs", "use crate::pay::charge;\n"),
    ),
    "core/pay.cpp": (
        "static int\nPay::charge(const Card *card)\n{\n    return card->id;\n}\n",
        "==1==ERROR: AddressSanitizer\n    #0 0x4f5a in Pay::charge(Card const*) /build/core/pay.cpp:4:12",
        ("core/main.cpp", '#include "pay.h"\n'),
    ),
    "Shop/Pay.cs": (
        "public class Pay {\n    public async Task<int> charge(Card card)\n    {\n        return card.Id;\n",
        "System.NullReferenceException: x\n"
        "   at Shop.Pay.charge(Card card) in C:\\My Code\\Shop\\Pay.cs:line 4",
        None,
    ),
    "lib/shop/pay.rb": (
        "class Pay\n\n  def self.charge(card)\n    card.id\n  end\nend\n",
        "/app/lib/shop/pay.rb:4:in 'Pay.charge': undefined method (NoMethodError)\n"
        "\tfrom bin/run:3:in '<main>'",
        ("lib/shop/app.rb", "require_relative 'pay'\n"),
    ),
}


@pytest.mark.parametrize("path", LANGUAGES)
def test_a_stack_trace_leads_to_its_line_and_function(mira, path):
    code, trace, importer = LANGUAGES[path]
    mira.commit("Add", dict(filter(None, [(path, code), importer])))

    report = triage(mira, f"It stops\n\n```\n{trace}\n```")

    best = report["files"][0]
    assert (best["path"], best["line"], best["symbol"].rpartition(".")[2]) == (path, 4, "charge")
    assert best["evidence"][0].endswith(":4` in `charge`")
    assert best["imported_by"] == ([importer[0]] if importer else [])


def test_frames_are_found_among_any_noise_innermost_first():
    dice = random.Random(1)
    noise = ["", "at", "File", "see 1.2:3", "12:00:01 INFO ok", "https://example.invalid", "谢谢", "((("]
    for _ in range(300):
        expected = [
            (f"pkg/m{n}.py", dice.randrange(1, 9999), f"call_{n}") for n in range(dice.randrange(1, 5))
        ]
        lines = []
        for path, line, function in reversed(expected):
            lines += [
                dice.choice(noise),
                f'{dice.choice(["", "  ", "> "])}File "{path}", line {line}, in {function}',
            ]

        assert [tuple(vars(frame).values()) for frame in traces.frames("\n".join(lines))] == expected


def test_any_mixture_of_code_reads_without_a_crash_and_definitions_are_on_their_lines():
    dice = random.Random(1)
    pieces = [word for code, trace, _ in LANGUAGES.values() for word in f"{code} {trace}".split(" ")] + [
        "\n",
        "\r\n",
        "é",
    ]
    found = 0
    for _ in range(500):
        text = " ".join(dice.choices(pieces, k=30))
        clues.read(text[:20], text)
        for ending in ("py", "ts", "go", "c"):
            content = text.encode()
            symbols.imports(content, ending)
            definitions = symbols.definitions(content, ending)
            assert {each.name for each in definitions} <= symbols.defined_names(content, ending)
            for each in definitions:
                found += 1
                assert each.name.encode() in content[each.offset :].partition(b"\n")[0]
    assert found
