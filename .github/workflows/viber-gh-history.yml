# Written by `viber-gh setup`. Run that again to upgrade this file; it shows a diff before it replaces your edits.
# Keeps a copy of the issues in the Actions cache, for triage to learn from.
# It has a workflow of its own, since GitHub turns off all of a scheduled workflow in a quiet public repository.
name: Issue history for viber-gh

on:
  # A cache expires after 7 days without use. GitHub delays or drops runs on the hour.
  schedule:
    - cron: "23 4 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  history:
    name: Issue history
    permissions:
      contents: read # the repository
      issues: read # the issues
      pull-requests: read # those that closed or mention an issue
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # zizmor prefers `$/`, which actionlint does not know yet.
      - uses: ./ # zizmor: ignore[self-repository]

# viber-gh:setup 795a186e7fa4
