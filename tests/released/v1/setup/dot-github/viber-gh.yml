# viber-gh's settings. Each line shows its default. The Action reads this file from the default branch.
version: 1

triage:
  # Triage each new issue, whoever opens it.
  # on-open: false
  # The labels that triage may add, such as [bug, enhancement, question].
  # labels: []

feedback:
  # Post the replies for commits that say `Addresses: KEY` without waiting for `/viber reply`.
  # reply-on-push: true
  # Fail a commit status while problems are unanswered. Then run `viber-gh setup` again, for its permission.
  # status: false
  # Logins whose feedback is never listed.
  # ignore: []
  # Labels for the issues that `/viber defer` opens.
  # defer-labels: []

pulls:
  # What `viber-gh pr-create` gives each pull request. A title is a pattern, like "[{issue-number}] {summary}".
  # title: ""
  # draft: false
  # labels: []
  # reviewers: []

plans:
  # The agent of `viber-gh plan run`: claude, codex, opencode or a command. Then the tests that end a run.
  # agent: ""
  # test: ""

specs:
  # How a finished run is archived when its pull request merges: pull-request, commit or off.
  # on-merge: pull-request
  # Fail a pull request that leaves a finished run unarchived. After either, run `viber-gh setup` again.
  # require-archived: false

e2e:
  # Where the app is, and the command that starts it.
  # base-url: ""
  # launch: ""

# The least role for each slash command: read, triage, write, maintain, admin or off.
commands:
  # triage: triage
  # feedback: triage
  # reply: write
  # defer: write
  # e2e: write
  # archive: write
  # help: read
  # Whoever opened an issue or a pull request may ask for its triage or its feedback list.
  # for-authors: true

# viber-gh:setup 9f4d5c77727a
