# Written by `viber-gh setup`. Run that again to upgrade this file; it shows a diff before it replaces your edits.
# No job runs a pull request's code.
name: viber-gh

on:
  issues:
    types: [opened, edited]
  # Safe here: a comment is never put into a shell line, and no pull request is checked out.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created, edited]
  pull_request:
    types: [opened, reopened, synchronize, closed]
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]
  merge_group:
    types: [checks_requested]
  # Safe here: only the run's log is read, as text. After adding or renaming a workflow, run setup again.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    types: [completed]
    workflows: ["Release", "Test", "viber-gh e2e"]

permissions: {}

jobs:
  triage:
    name: Triage
    # A group would drop waiting commands. Runs that overlap leave one comment, about the latest text.
    if: >-
      github.event.issue && !github.event.issue.pull_request && github.event.sender.type != 'Bot'
      && (contains(github.event.comment.body, '/viber') || github.event.issue.state != 'closed'
      && (github.event_name == 'issues' || github.event.sender.login == github.event.issue.user.login))
    permissions:
      contents: read # the config and the code
      issues: write # the comment, labels and reactions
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

  feedback:
    name: Review feedback
    # A new comment in a thread always comes with a review, whose run reads it.
    if: >-
      github.event.merge_group || (github.event.pull_request || github.event.issue.pull_request) && github.event.action != 'closed' && (github.event.sender.type == 'Bot'
      || !contains(github.event.comment.body || github.event.review.body, '/viber'))
      && (github.event_name != 'pull_request_review_comment' || github.event.action != 'created')
    # Only pushes queue. A group cancels the runs that wait in it, which leaves their commit marked as failed.
    concurrency:
      group: viber-gh-feedback-${{ github.event.action == 'synchronize' && github.event.pull_request.number || github.run_id }}
      cancel-in-progress: false
    permissions:
      actions: read # failed jobs' logs
      checks: read # failed checks
      contents: read # the config and the commits
      pull-requests: write # the list and the replies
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

  # It runs after a success too, which takes a failure out of the list.
  checks:
    name: Failed checks
    if: >-
      startsWith(github.event.workflow_run.event, 'pull_request')
      || github.event.workflow_run.event == 'push' && github.event.workflow_run.pull_requests[0]
    permissions:
      actions: read # failed jobs' logs
      checks: read # failed checks
      contents: read # the config and the commits
      pull-requests: write # the list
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

  # Commands are in no concurrency group, because a group drops waiting runs.
  command:
    name: Command
    # On a fork's pull request, the relay finds the commands in new thread comments after their review's run.
    if: >-
      (github.event.pull_request || github.event.issue.pull_request) && github.event.sender.type != 'Bot'
      && contains(github.event.comment.body || github.event.review.body, '/viber')
      && (github.event_name != 'pull_request_review_comment' || github.event.action != 'created'
      || github.event.pull_request.head.repo.full_name == github.repository)
    permissions:
      actions: write # /viber e2e and /viber ci
      checks: read # /viber ci
      contents: write # /viber archive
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

  # Two merges at once need no group either: GitHub refuses the later commit, which is then made again.
  archive:
    name: Archive
    if: github.event.action == 'closed' && github.event.pull_request.merged
    permissions:
      contents: write # the archive's commit
      issues: write # its link on the issue
      pull-requests: write # its pull request, and its link
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # zizmor prefers `$/`, which actionlint does not know yet.
      - uses: ./ # zizmor: ignore[self-repository]

# viber-gh:setup 0ef7225e1a29
