# Written by `viber-gh setup`. Run that again to upgrade this file; it shows a diff before it replaces your edits.
name: viber-gh e2e

on:
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: viber-gh-e2e-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  # This job runs the pull request's code, so it gets no secret and can write nothing.
  test:
    name: QA scenarios
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # the code
    outputs:
      results: ${{ steps.e2e.outputs.e2e-results }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Add here the steps that install what your app needs.
      - id: e2e
        uses: ./ # zizmor: ignore[self-repository]
        with:
          job: e2e
      - name: Upload the report
        if: ${{ !cancelled() }}
        # Enterprise Server does not take this version. The summary still has the results.
        continue-on-error: true
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: e2e-report
          path: ${{ runner.temp }}/viber-gh/e2e-report
          if-no-files-found: ignore
          overwrite: true

  # For a fork or Dependabot, the relay workflow posts the results.
  comment:
    name: Results comment
    needs: test
    if: >-
      !cancelled() && github.event.pull_request.head.repo.full_name == github.repository
      && github.event.sender.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read # the config and qa.md
      issues: write # qa.md, on its issue
      pull-requests: write # the results
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # zizmor prefers `$/`, which actionlint does not know yet.
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          job: e2e-comment
          e2e-results: ${{ needs.test.outputs.results }}

# viber-gh:setup 6340a9dc32bc
