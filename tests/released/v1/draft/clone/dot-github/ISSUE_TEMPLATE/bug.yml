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
