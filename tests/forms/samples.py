FOLDER = ".github/ISSUE_TEMPLATE"
BUG = """\
name: Bug report
description: Something is broken.
title: "[Bug]: "
labels: [bug, triage]
body:
  - type: markdown
    attributes:
      value: Thanks for telling us.
  - type: textarea
    id: what
    attributes:
      label: What happened?
    validations:
      required: true
  - type: input
    attributes:
      label: Café version
  - type: dropdown
    id: python
    attributes:
      label: Python
      options: ["3.9", "3.10", "No"]
    validations:
      required: true
  - type: dropdown
    id: systems
    attributes:
      label: Systems
      multiple: true
      options: [Linux, "BSD, any", Windows]
  - type: textarea
    id: logs
    attributes:
      label: Logs
      render: shell
  - type: checkboxes
    id: terms
    attributes:
      label: Before you send
      options:
        - label: I have read the [guide](https://example.invalid/guide).
          required: true
        - label: I can send a fix.
"""
GUIDE = "I have read the [guide](https://example.invalid/guide)."
BODY = f"""\
### What happened?

The total is a cent off.

### Café version

_No response_

### Python

3.10

### Systems

None

### Logs

```shell

```

### Before you send

- [x] {GUIDE}
- [ ] I can send a fix."""
ANSWERS = {
    "what": "The total is a cent off.",
    "Café version": "",
    "python": "3.10",
    "systems": [],
    "logs": "",
    "terms": [GUIDE],
}
FIELDS = ("-f", "what=The total is a cent off.", "-f", "python=3.10", "-f", "terms=1")
IDEA = "---\nname: Idea\nabout: Suggest something.\nlabels: enhancement, triage\ntitle: ''\n---\n\n**Why?**\n"


def form_with(*elements, header="name: Sample\ndescription: A sample.\n"):
    return f"{header}body:\n" + "".join(f"  - {each}\n" for each in elements)
