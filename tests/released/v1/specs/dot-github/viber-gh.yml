version: 1
feedback:
  ignore: [linty]
  verify: git diff --check HEAD
  defer-labels: [follow-up]
  reply-on-push: false
  status: true
triage:
  labels: bug, enhancement
  on-open: true
issues:
  title: "{summary}"
pulls:
  title: "[{issue-number}] {summary}"
  draft: true
  labels: [review]
  reviewers: [mira, acme/finance]
branching:
  mode: allowed
  work:
    fix: {name: "fix/{slug}", base: main, target: main}
plans:
  agent: codex
  models: {fast: small, default: medium, smart: large}
  tries: 2
  test: git diff --check HEAD
  agent-timeout: 900
  verify-timeout: 300
specs:
  runs: design/open
  archive: design/done
  on-merge: commit
  require-archived: true
e2e:
  base-url: http://127.0.0.1:9
  launch: make serve
  health: /health
  start-timeout: 30
  reset: make reset
  throwaway-passwords: [SHOP_PASSWORD]
  scenarios: qa
  phrases: qa/phrases.yml
  tests: qa/tests
  lang: python
  workers: 1
commands:
  triage: read
  feedback: read
  reply: maintain
  defer: maintain
  e2e: off
  archive: admin
  help: read
  for-authors: false
