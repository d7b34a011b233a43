name: Bug report
description: Something does not work as it should.
labels: [bug]
body:
  - type: textarea
    id: what-happened
    attributes:
      label: What happened?
      description: Say what you expected, too.
    validations:
      required: true
  - type: textarea
    id: steps
    attributes:
      label: Steps to reproduce
    validations:
      required: true
  - type: textarea
    id: error
    attributes:
      label: Error message or stack trace
      description: Paste it as text, without passwords or tokens.
      render: text
  - type: input
    id: version
    attributes:
      label: Version
    validations:
      required: true
