version: 1
triage:
  on-open: true
  labels: [bug, enhancement, question]
feedback:
  verify: scripts/test
  status: true
