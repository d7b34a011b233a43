name: Feature request
description: Something is missing.
labels: [enhancement]
body:
  - type: textarea
    id: need
    attributes:
      label: What are you trying to do?
    validations:
      required: true
  - type: textarea
    id: proposal
    attributes:
      label: What would help?
  - type: textarea
    id: acceptance
    attributes:
      label: Acceptance criteria
      description: How would you know that it works? One to a line.
