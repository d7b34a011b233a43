name: viber-gh
description: Triages issues against the code, lists a pull request's review feedback, and answers each reviewer once.
branding:
  icon: message-circle
  color: purple

inputs:
  token:
    description: The token that reads and posts.
    default: ${{ github.token }}
  config:
    description: The config file's path on the default branch, if it is not .github/viber-gh.yml.
    default: ""
  dry-run:
    description: With `true`, the job summary shows what would be sent, and nothing is.
    default: "false"
  extras:
    description: Optional parts to install. `llm` is needed for a model.
    default: ""
  cache:
    description: With `false`, runs share neither their downloads nor triage's copy of the issues.
    default: "true"
  job:
    description: "`event` handles the event. `specs` only checks the changed plans and runs. `e2e` checks and runs the QA scenarios' tests, and `e2e-comment` posts their results. `verify` runs the project's tests with and without a pull request's change, and `verify-comment` posts its result. After a fork's run, `relay` posts what that run could not, and `relay-results` its test results."
    default: event
  e2e-results:
    description: For `e2e-comment`, the output of the same name.
    default: ""
  verify-results:
    description: For `verify-comment`, the output of the same name.
    default: ""

outputs:
  e2e-results:
    description: After `e2e`, the results, for `e2e-comment`.
    value: ${{ steps.e2e.outputs.e2e-results }}
  verify-results:
    description: After `verify`, the report as JSON, for `verify-comment`.
    value: ${{ steps.verify.outputs.verify-results }}
  jobs:
    description: The jobs and commands that ran, as a JSON list.
    value: ${{ steps.event.outputs.jobs }}
  writes:
    description: How many writes GitHub accepted.
    value: ${{ steps.event.outputs.writes }}
  read-only:
    description: "`true` when the token could post nothing."
    value: ${{ steps.event.outputs.read-only }}
  comment-url:
    description: The triage comment or the feedback list, if this run posted or changed it.
    value: ${{ steps.event.outputs.comment-url }}
  open:
    description: How many items of review feedback are on the author's turn.
    value: ${{ steps.event.outputs.open }}
  problems:
    description: How many blocking problems are unanswered.
    value: ${{ steps.event.outputs.problems }}
  kind:
    description: The triaged issue's kind.
    value: ${{ steps.event.outputs.kind }}
  size:
    description: Its size, S, M or L.
    value: ${{ steps.event.outputs.size }}
  confidence:
    description: How sure its placing is, high, medium or low.
    value: ${{ steps.event.outputs.confidence }}
  files:
    description: The files that it points at, as a JSON list.
    value: ${{ steps.event.outputs.files }}
  template:
    description: The file name of the form that the issue came from.
    value: ${{ steps.event.outputs.template }}
  answers:
    description: Its answers, as a JSON object by field key.
    value: ${{ steps.event.outputs.answers }}
  missing:
    description: The keys of the required answers that it lacks, as a JSON list.
    value: ${{ steps.event.outputs.missing }}

runs:
  using: composite
  steps:
    - name: Name the cache
      id: cache
      shell: bash
      env:
        VIBER_GH_EXTRAS: ${{ inputs.extras }}
        VIBER_GH_JOB: ${{ inputs.job }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" cache-key

    - name: Cache the dependencies
      # A run for a pull request looks in that pull request's cache first, which its code can write.
      if: >-
        inputs.cache == 'true' && inputs.job == 'event'
        && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/viber-gh/cache
        key: viber-gh-${{ runner.os }}-${{ runner.arch }}-${{ steps.cache.outputs.key }}

    # The scheduled run saves them. A command on a pull request can push, so it does without.
    - name: Restore the dependencies
      if: inputs.cache == 'true' && inputs.job == 'event' && github.event.issue && !github.event.issue.pull_request
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/viber-gh/cache
        key: viber-gh-${{ runner.os }}-${{ runner.arch }}-${{ steps.cache.outputs.key }}

    - name: Restore the copy of the issues
      if: >-
        inputs.cache == 'true' && inputs.job == 'event'
        && (github.event.issue && !github.event.issue.pull_request
        || github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/viber-gh/state/viber-gh/issues
        key: viber-gh-issues-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: viber-gh-issues-

    - name: Install
      shell: bash
      env:
        VIBER_GH_EXTRAS: ${{ inputs.extras }}
        VIBER_GH_JOB: ${{ inputs.job }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" install

    # This step runs the checkout's code, so it is given no token.
    - name: Check and run the QA scenarios
      id: e2e
      if: inputs.job == 'e2e'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action" e2e

    # So does this one.
    - name: Run the tests with and without the change
      id: verify
      if: inputs.job == 'verify'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action" verify

    # A fork's token cannot post, and a job's outputs do not reach another workflow.
    - name: Write the results for the relay
      id: hand-over
      if: >-
        !cancelled() && (inputs.job == 'e2e' || inputs.job == 'verify') && github.event_name == 'pull_request'
        && (github.event.pull_request.head.repo.full_name != github.repository
        || github.event.sender.login == 'dependabot[bot]')
      shell: bash
      env:
        VIBER_GH_COMMIT: ${{ github.event.pull_request.head.sha }}
        VIBER_GH_RESULTS: ${{ steps.e2e.outputs.e2e-results || steps.verify.outputs.verify-results }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" hand-over

    - name: Upload the results for the relay
      if: ${{ !cancelled() && steps.hand-over.outcome == 'success' }}
      # Enterprise Server does not take this version. The summary still has the results.
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: viber-gh-${{ inputs.job }}-results
        path: ${{ runner.temp }}/viber-gh/results
        retention-days: 7
        overwrite: true

    - name: Handle the event
      id: event
      if: inputs.job != 'e2e' && inputs.job != 'verify'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        VIBER_GH_CONFIG: ${{ inputs.config }}
        VIBER_GH_JOB: ${{ inputs.job }}
        VIBER_GH_E2E_RESULTS: ${{ inputs.e2e-results }}
        VIBER_GH_VERIFY_RESULTS: ${{ inputs.verify-results }}
        VIBER_GH_DRY_RUN: ${{ inputs.dry-run }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" event

    # An entry cannot be changed, so each run has its own key. What a failed run has read is kept too.
    - name: Save the copy of the issues
      if: >-
        !cancelled() && steps.event.outcome != 'skipped'
        && inputs.cache == 'true' && inputs.job == 'event' && inputs.dry-run != 'true'
        && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/viber-gh/state/viber-gh/issues
        key: viber-gh-issues-${{ github.run_id }}-${{ github.run_attempt }}
