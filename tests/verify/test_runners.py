"""The same change under each runner: one test proves it, one does not, and others are weakened."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.action import tools
from tests.verify.conftest import kinds, on_main

JS_TESTS = """\
{imports}
describe("half", () => {{
  it("keeps zero", () => {{ {equal}(cart.half(0), 0); }});
  it{skip}("halves four", () => {{ {equal}(cart.half(4), 2); }});
  it("halves six", () => {{ {six} }});
{more}}});
"""
JS_MORE = """\
  for (const [n, half] of [[3, 1.5]]) it(`halves ${{n}}`, () => {{ {equal}(cart.half(n), half); }});
  it("halves two", () => {{ {equal}(cart.half(2), 1); }});
  it("doubles", () => {{ {equal}(cart.double(2), 4); }});
"""
EXPECT = "const assertEqual = (a, b) => expect(a).toBe(b);\n"
IN_COMMONJS = 'const cart = require("cart");\nconst assert = require("node:assert");\n'
JAVASCRIPT = {
    "jest": ("jest --bail", f'const cart = require("cart");\n{EXPECT}', "assertEqual"),
    "vitest": ("vitest --globals", f'import cart from "cart";\n{EXPECT}', "assertEqual"),
    "mocha": ("mocha --bail", IN_COMMONJS, "assert.equal"),
    "node": (
        "node --test",
        f'const {{ describe, it }} = require("node:test");\n{IN_COMMONJS}',
        "assert.equal",
    ),
}
SNAPSHOT_HEADERS = {
    "jest": "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing",
    "vitest": "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html",
}
GO_TESTS = """\
package cart

import "testing"

func TestFour(t *testing.T) {{ {skip} if Half(4) != 2 {{ t.Error("four") }} }}

func TestSix(t *testing.T) {{ if Half(6) != 3 {{ t.{six}("six") }} }}
"""
GO_MORE = """
func TestCrash(t *testing.T) { if First(nil) != 0 { t.Error("nil") } }

func TestTwo(t *testing.T) { if Half(2) != 1 { t.Error("two") } }

func TestOdd(t *testing.T) { t.Run("three", func(t *testing.T) { if Half(3) != 1.5 { t.Fatal("three") } }) }
"""
RUST = """\
pub fn half(n: i32) -> f32 {{ {half} }}

#[cfg(test)]
mod tests {{
    use super::*;
    #[test] {skip} fn four() {{ assert_eq!(half(4), 2.0); }}
    #[test] fn six() {{ {six} }}
{more}}}
"""
RUST_MORE = """\
    #[test] fn odd() { assert!(half(3) == 1.5, "three"); }
    #[test] fn two() { assert_eq!(half(2), 1.0); }
"""


def examined(dev, *folders):
    """Run `verify` with the command that it finds by itself."""
    dev.environment["PATH"] = os.pathsep.join([*map(str, folders), dev.environment["PATH"]])
    report = dev.run("verify", "--json", code=1).json
    assert report["new_failures"] == []
    return {each["id"]: each["outcome"] for each in report["tests"]}, kinds(report)


@pytest.mark.parametrize(
    "runner", [each if each == "node" else pytest.param(each, marks=pytest.mark.slow) for each in JAVASCRIPT]
)
def test_javascript_in_a_workspace(dev, runner):
    script, imports, equal = JAVASCRIPT[runner]
    manifest = json.dumps({"scripts": {"test": "npm run unit", "unit": f"NODE_ENV=test {script}"}})
    before = JS_TESTS.format(imports=imports, equal=equal, skip="", six=f"{equal}(cart.half(6), 3);", more="")
    code = "exports.half = (n) => Math.floor(n / 2);\n"
    files = {"package.json": manifest, "lib/cart/index.js": code, ".gitignore": "node_modules\n"}
    snapshots = "test/__snapshots__/look.test.js.snap"
    if runner in SNAPSHOT_HEADERS:
        files["test/look.test.js"] = 'it("looks", () => { expect(String(1)).toMatchSnapshot(); });\n'
        files[snapshots] = f'{SNAPSHOT_HEADERS[runner]}\n\nexports[`looks 1`] = `"1"`;\n'
    on_main(dev, files | {"test/cart.test.js": before})
    dev.git("rm", "-q", "--ignore-unmatch", snapshots)
    more = JS_MORE.format(equal=equal)
    after = JS_TESTS.format(imports=imports, equal=equal, skip=".skip", six="cart.half(6);", more=more)
    code = "exports.half = (n) => n / 2;\nexports.double = (n) => n * 2;\n"
    dev.commit("Keep the half", {"lib/cart/index.js": code, "test/cart.test.js": after})
    if runner != "node":
        shutil.copytree(tools.javascript_runners(), dev.root / "node_modules", symlinks=True)
    (dev.root / "node_modules").mkdir(exist_ok=True)
    (dev.root / "node_modules/cart").symlink_to("../lib/cart")

    tests, weakened = examined(dev, tools.program("node").parent)

    assert {name.rpartition(" > ")[2]: outcome for name, outcome in tests.items()} == {
        "halves 3": "proves",
        "doubles": "needs a new name",
        "halves two": "passes either way",
        "halves six": "passes either way",
        "halves four": "skipped",
    }
    assert weakened.pop("looks", None) == ("stripped" if runner in SNAPSHOT_HEADERS else None)
    assert weakened == {"half > halves four": "skipped", "half > halves six": "stripped"}


@pytest.mark.slow
def test_go(dev):
    code = "package cart\n\nfunc Half(n int) float64 {{ return {} }}\n\n"
    code += "func First(all []int) int {{ {} return all[0] }}\n"
    files = {"go.mod": "module example.com/shop\n\ngo 1.21\n", "tax/tax.go": "package tax\n"}
    tests = GO_TESTS.format(skip="", six="Error")
    on_main(dev, files | {"cart/cart.go": code.format("float64(n / 2)", ""), "cart/cart_test.go": tests})
    of_tax = 'package tax\n\nimport "testing"\n\nfunc TestRate(t *testing.T) { if Rate != 2 { t.Fail() } }\n'
    changed = {
        "cart/cart.go": code.format("float64(n) / 2", "if all == nil { return 0 };"),
        "cart/cart_test.go": GO_TESTS.format(skip="t.Skip();", six="Log") + GO_MORE,
    }
    dev.commit(
        "Keep the half",
        changed | {"tax/tax.go": "package tax\n\nconst Rate = 2\n", "tax/tax_test.go": of_tax},
    )
    dev.environment |= {
        "GOTOOLCHAIN": "local",
        "GOPROXY": "off",
        "GOCACHE": str(tools.PROJECT / ".cache/go-build"),
    }

    tests, weakened = examined(dev, tools.toolchain("go-nocgo=1.26", "go"))

    assert tests == {
        "cart::TestCrash": "proves",
        "cart::TestOdd": "proves",
        "tax::TestRate": "needs a new name",
        "cart::TestTwo": "passes either way",
        "cart::TestSix": "passes either way",
        "cart::TestFour": "skipped",
    }
    assert weakened == {"TestFour": "skipped", "TestSix": "stripped"}


@pytest.mark.slow
def test_cargo_with_its_tests_in_the_source_file(dev):
    manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    before = RUST.format(half="(n / 2) as f32", skip="", six="assert_eq!(half(6), 3.0);", more="")
    on_main(dev, {"Cargo.toml": manifest, "src/lib.rs": "pub mod cart;\n", "src/cart.rs": before})
    after = RUST.format(half="n as f32 / 2.0", skip="#[ignore]", six="half(6);", more=RUST_MORE)
    outside = "#[test]\nfn five() { assert_eq!(shop::cart::half(5), 2.5); }\n"
    dev.commit("Keep the half", {"src/cart.rs": after, "tests/whole.rs": outside})
    dev.environment["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))

    tests, weakened = examined(dev, tools.toolchain("rust", "cargo"))

    assert tests == {
        "src/lib.rs::cart::tests::odd": "proves",
        "tests/whole.rs::five": "proves",
        "src/lib.rs::cart::tests::two": "passes either way",
        "src/lib.rs::cart::tests::six": "passes either way",
        "src/lib.rs::cart::tests::four": "skipped",
    }
    assert weakened == {"four": "skipped", "six": "stripped"}
