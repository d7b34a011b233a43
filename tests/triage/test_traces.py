from pathlib import Path

import pytest

from tests.standin.developer import Developer
from tests.triage.conftest import triage

EXAMPLES = Path(__file__).parent / "traces"


@pytest.mark.parametrize(
    ("example", "path", "line", "function"),
    [
        ("localised-dotnet-frames", "Shop/Storage/Ledger.cs", 10, "Append"),
        ("rich-traceback", "shop/rates.py", 5, "lookup"),
        ("trace-in-json-log", "lib/shop/labels.ex", 4, "badge"),
        ("dart-frames", "lib/pages/cart/summary.dart", 6, "build"),
    ],
)
def test_the_innermost_frame_leads(github, shop, tmp_path, example, path, line, function):
    code = EXAMPLES / example / "repo"
    files = {file.relative_to(code).as_posix(): file.read_text() for file in code.rglob("*.*")}
    mira = Developer(github, tmp_path / "mira", "mira").clone(shop)
    mira.commit("Add the code", files)

    best = triage(mira, (EXAMPLES / example / "issue.md").read_text(encoding="utf-8"))["files"][0]

    assert (best["path"], best["line"], best["shown"]) == (path, line, True)
    assert best["evidence"][0] == f"stack frame `{Path(path).name}:{line}` in `{function}`"


@pytest.mark.parametrize(
    ("ending", "trace"),
    [
        (
            "cs",
            "場所 A.Go() 場所 C:\\My Code\\app\\inner.cs:行 3\n場所 B.Go() 場所 C:\\app\\outer.cs:行 2",
        ),
        ("cs", "в App.Inner.Go() в /app/inner.cs:строка 3\nв App.Outer.Go() в /app/outer.cs:строка 2"),
        ("php", "Fatal error: x in /srv/app/inner.php on line 3\n#0 /srv/app/outer.php(2): go()"),
        ("pm", "Died at app/inner.pm line 3.\n\tgo() called at app/outer.pm line 2"),
        ("erl", '[{a,go,0,[{file,"app/inner.erl"},{line,3}]},\n {b,go,0,[{file,"app/outer.erl"},{line,2}]}]'),
        ("dart", "package:app/inner.dart 3:5  Inner.go\npackage:app/outer.dart 2:1  Outer.go"),
        ("lua", "stack traceback:\n\tapp/inner.lua:3: in function 'go'\n\tapp/outer.lua:2: in main chunk"),
        ("nim", "Traceback (most recent call last)\n/app/outer.nim(2) main\n/app/inner.nim(3) go"),
        ("js", r'msg="Error: x\n    at go (C:\\app\\inner.js:3:1)\n    at run (C:\\app\\outer.js:2:1)"'),
        ("py", r'{"e": "x\n  File \"/app/outer.py\", line 2, in a\n  File \"/app/inner.py\", line 3, in b"}'),
    ],
)
def test_a_path_with_a_line_is_a_frame_in_any_language(mira, ending, trace):
    mira.commit("Add", {f"app/{name}.{ending}": "one\ntwo\nthree\nfour\n" for name in ("inner", "outer")})

    files = triage(mira, f"It stops\n\n```\n{trace}\n```")["files"][:2]

    assert [(file["path"], file["line"]) for file in files] == [
        (f"app/inner.{ending}", 3),
        (f"app/outer.{ending}", 2),
    ]
    assert all(file["evidence"][0].startswith("stack frame") for file in files)


def test_a_compilers_place_leads_and_not_the_file_that_includes_it(mira):
    code = {"src/main.c": '#include "field.h"\nint unused_warning(void) {\n}\n', "src/field.h": "\nint x;\n"}
    mira.commit("Add", code)
    log = "In file included from src/main.c:1:\nsrc/field.h:2:5: warning: unused variable"

    best = triage(mira, f"Unused warning\n\n```\n{log}\n```")["files"][0]

    assert (best["path"], best["line"]) == ("src/field.h", 2)
