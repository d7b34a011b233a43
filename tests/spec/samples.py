"""Runs as people write them by hand, in both of viber's layouts."""

KEY, NEW_KEY = "2026-03-02-09-00-00_round-once", "2026-03-05-10-00-00_export-orders"
RUN, ARCHIVE = f"docs/_specs/{KEY}", f"docs/specs/{KEY}"
NEW_RUN, NEW_ARCHIVE = f"docs/_specs/{NEW_KEY}", f"docs/specs/{NEW_KEY}"

PLAN = """\
---
issue: #1
---

# Round once

## Goal

Totals are a cent off on large carts.

## Acceptance criteria

1. A total is rounded only
   after summing.
2. An empty cart totals 0.

## Tasks

<!-- TASK -->
### T1 - Round after summing
- TDD: required
- Covers: AC1
- Uses: none
- Depends-on: none
- Files: shop/cart.py, tests/test_cart.py
- Delivers: Totals rounded once.
- Verification: pytest tests/test_cart.py -> all pass
- DoD: three items total 1.01; `a; b` is kept
<!-- /TASK -->

```
### T9 - Only an example
```

<!-- TASK -->
### T2 - Handle the empty cart
- TDD: none
- Covers: AC2
- Uses: none
- Depends-on: T1
- Files: shop/cart.py
- Delivers: Zero for nothing.
- Verification: pytest -> all pass
- DoD: an empty cart totals 0
<!-- /TASK -->
"""

SPEC = """\
# Round once

See [the plan](plan.md#tasks), [the code](../../../shop/cart.py), [the guide](../../guide.md#totals)
and [the other run](../2026-03-05-10-00-00_export-orders/spec.md).

![before](attachments/the%20cart.png) ![sketch](work/sketch.png)

## Goal

Totals are a cent off on large carts.

## Attachments

docs/_specs/2026-03-02-09-00-00_round-once/attachments/the cart.png
"""

QA = """\
### QA-01 Three items
- Covers: AC1 A total is rounded only after summing. See #2.
- Assert: the total reads 1.01

## Automation
- QA-01: file e2e/tests/test_qa_01.py
"""

GUIDE = f"""\
# Totals

[Inline](_specs/{KEY}/spec.md#goal "the spec") and ![a picture](<./_specs/{KEY}/attachments/the cart.png>).
[By reference][spec], [the folder](_specs/{KEY}/) and [a task](_specs/{KEY}/tasks/T1.md).
<img alt="x" src="_specs/{KEY}/attachments/the%20cart.png">

[spec]: ../docs/_specs/{KEY}/spec.md

Not `[this](_specs/{KEY}/spec.md)`, nor

    [this](_specs/{KEY}/spec.md)
"""

NEW_PLAN = """\
Invoke the viber:spec-implementor skill to implement this plan.

# Export orders

Spec: spec.md
Issue: https://github.com/acme/shop/issues/7

## Order

- Wave 1: T1
- Wave 2: T2

## Tasks

### T1 - Write the rows
Delivers: Orders as CSV.
Covers: R1
Files: +shop/export.py, -shop/old_export.py
Blocked-by: none
TDD: none (shape)
DoD:
- header: one row
- quotes are doubled
Verify: pytest => passes

### T2 - Add the button
Delivers: A button.
Covers: R2
Files: shop/export.py
Blocked-by: none
TDD: required
DoD:
- it downloads
Verify: pytest => passes
"""
NEW_SPEC = f"""\
# Export orders

It builds on [rounding](../{KEY}/spec.md).

## Requirements

- R1: Orders export as CSV.
- R2: A button starts it.
"""


def status(done="T1 T2", skipped="none"):
    return f"# status\n\nprogress: 0/2\ndone: {done}\nskipped: {skipped}\ndecision: T2: zero, not null\n"


def state(second="done"):
    return f'{{"tasks": {{"1": {{"state": "done"}}, "2": {{"state": "{second}"}}}}}}'


def old_run(folder=RUN, **progress):
    pages = {"plan.md": PLAN, "status.md": status(**progress), "spec.md": SPEC, "qa.e2e.md": QA}
    pages |= {"tasks/T1.md": "# T1\n", "work/notes.md": "Notes.\n", "work/sketch.png": b"\x89PNG sketch"}
    pages |= {"attachments/the cart.png": b"\x89PNG\r\n\xff", "outcome.md": "It went well.\n\nDrift: none\n"}
    pages["rulings.md"] = "# Rulings\n\n- T1: keep floats | why: speed | cost if wrong: a cent\n"
    return {f"{folder}/{name}": content for name, content in pages.items()}


def new_run(second="done"):
    pages = {
        "plan.md": NEW_PLAN,
        "spec.md": NEW_SPEC,
        "work/state.json": state(second),
        "tasks/mine.md": "Mine\n",
    }
    return {f"{NEW_RUN}/{name}": content for name, content in pages.items()}
