# Written by `viber-gh setup`. Run that again to upgrade this file; it shows a diff before it replaces your edits.
# A run for a fork's pull request cannot post. This workflow follows it, from the default branch, and posts for it.
# It is a file of its own, since a workflow cannot follow itself.
name: Relay for viber-gh

on:
  # Safe here: none of the fork's code is checked out or run, and the pull request is read from GitHub again.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    types: [completed]
    workflows: ["viber-gh", "viber-gh e2e"]

permissions: {}

# No job is in a concurrency group, because a group drops waiting runs.
jobs:
  relay:
    name: Relay
    # A review's run may name this repository as its head, even for a fork. It then lacks its pull request.
    if: >-
      github.event.workflow_run.name == 'viber-gh' && github.event.workflow_run.conclusion != 'skipped'
      && startsWith(github.event.workflow_run.event, 'pull_request')
      && github.event.workflow_run.event != 'pull_request_target'
      && (github.event.workflow_run.head_repository.full_name != github.repository
      || github.event.workflow_run.actor.login == 'dependabot[bot]'
      || github.event.workflow_run.event != 'pull_request'
      && github.event.workflow_run.pull_requests[0].head.sha != github.event.workflow_run.head_sha)
    permissions:
      actions: write # /viber e2e, and failed jobs' logs
      checks: read # failed checks
      contents: write # the archive's commit
      issues: write # /viber defer
      pull-requests: write # the list, replies and reactions
      statuses: write # feedback.status in the config
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # zizmor prefers `$/`, which actionlint does not know yet.
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          job: relay

  # This job reads a file that the fork made, so it may neither push nor set a status.
  results:
    name: Test results
    if: >-
      github.event.workflow_run.name != 'viber-gh' && github.event.workflow_run.event == 'pull_request'
      && (github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure')
      && (github.event.workflow_run.head_repository.full_name != github.repository
      || github.event.workflow_run.actor.login == 'dependabot[bot]')
    permissions:
      actions: read # the artifact, and failed jobs' logs
      checks: read # failed checks
      contents: read # the config and the commits
      pull-requests: write # the results
      statuses: read # failed checks of other services
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # zizmor prefers `$/`, which actionlint does not know yet.
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          job: relay-results

# viber-gh:setup d72b222a878b
