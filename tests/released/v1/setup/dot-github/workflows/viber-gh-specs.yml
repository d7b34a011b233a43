# Written by `viber-gh setup`. Run that again to upgrade this file; it shows a diff before it replaces your edits.
# Make Specs a required check. It has a workflow of its own, since GitHub counts a skipped job as passed.
name: viber-gh spec check

on:
  pull_request:
  merge_group:

permissions: {}

jobs:
  specs:
    name: Specs
    permissions:
      contents: read # the runs
      pull-requests: read # the changed files
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: acme/viber-gh@5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a
        with:
          job: specs

# viber-gh:setup ed8b9417eafa
