interactions:
- request:
    body: '{"query":"# uses: pull_facts\nquery PullRequest(\n  $owner: String!, $name:
      String!, $number: Int!, $threadsPerPage: Int!\n  $reviewThreads: Boolean!, $reviewThreadsAfter:
      String\n  $comments: Boolean!, $commentsAfter: String\n  $reviews: Boolean!,
      $reviewsAfter: String\n  $commits: Boolean!, $commitsAfter: String\n) {\n  viewer
      { login }\n  repository(owner: $owner, name: $name) {\n    nameWithOwner\n    parent
      { nameWithOwner }\n    pullRequest(number: $number) { ...PullFacts }\n  }\n}\n\n#
      uses: thread_facts thread_comments\n# The four lists page side by side, and
      each drops out of the query when it ends.\nfragment PullFacts on PullRequest
      {\n  url\n  title\n  state\n  author { __typename login }\n  baseRefName\n  headRefName\n  headRefOid\n  mergeCommit
      { oid }\n  checksSummary: statusCheckRollup { state } # not on older servers\n  headRepository
      { nameWithOwner }\n  drafts: reviews(states: [PENDING], first: 10) {\n    nodes
      { state author { __typename login } }\n  }\n  reviewThreads(first: $threadsPerPage,
      after: $reviewThreadsAfter) @include(if: $reviewThreads) {\n    pageInfo { hasNextPage
      endCursor }\n    nodes {\n      ...ThreadFacts\n      comments(first: 100) {
      ...ThreadComments }\n    }\n  }\n  comments(first: 100, after: $commentsAfter)
      @include(if: $comments) {\n    pageInfo { hasNextPage endCursor }\n    nodes
      { fullDatabaseId author { __typename login } body createdAt lastEditedAt url
      isMinimized }\n  }\n  reviews(first: 100, after: $reviewsAfter) @include(if:
      $reviews) {\n    pageInfo { hasNextPage endCursor }\n    nodes {\n      fullDatabaseId
      author { __typename login } body createdAt submittedAt lastEditedAt url state
      isMinimized\n      commit { oid }\n    }\n  }\n  commits(first: 100, after:
      $commitsAfter) @include(if: $commits) {\n    pageInfo { hasNextPage endCursor
      }\n    nodes { commit { oid message authoredDate committedDate changedFilesIfAvailable
      } }\n  }\n}\n\nfragment ThreadFacts on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"owner":"acme","name":"shop","number":9,"threadsPerPage":100,"reviewThreads":true,"comments":true,"reviews":true,"commits":true,"reviewThreadsAfter":null,"commentsAfter":null,"reviewsAfter":null,"commitsAfter":null}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '2852'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"nameWithOwner":
        "acme/shop", "parent": null, "pullRequest": {"url": "http://127.0.0.1:46235/acme/shop/pull/9",
        "title": "Round cart totals once", "state": "OPEN", "author": {"__typename":
        "User", "login": "ada"}, "baseRefName": "main", "headRefName": "totals", "headRefOid":
        "750fe7d9c676f2091f558a9403e014948e473262", "mergeCommit": null, "checksSummary":
        null, "headRepository": {"nameWithOwner": "acme/shop"}, "drafts": {"nodes":
        []}, "reviewThreads": {"pageInfo": {"hasNextPage": false, "endCursor": "1"},
        "nodes": [{"id": "PRRT_4300000001", "isResolved": false, "isOutdated": false,
        "viewerCanResolve": true, "path": "shop/cart.py", "subjectType": "FILE", "diffSide":
        "RIGHT", "startDiffSide": null, "line": null, "startLine": null, "originalLine":
        null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk": "", "originalCommit":
        {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]}, "comments": {"pageInfo":
        {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"fullDatabaseId": "4300000001",
        "author": {"__typename": "User", "login": "ada"}, "body": "Please split this
        file.", "createdAt": "2026-12-31T21:03:33Z", "publishedAt": "2026-12-31T21:03:33Z",
        "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}]}}]}, "comments": {"pageInfo":
        {"hasNextPage": false, "endCursor": null}, "nodes": []}, "reviews": {"pageInfo":
        {"hasNextPage": false, "endCursor": null}, "nodes": []}, "commits": {"pageInfo":
        {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"commit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262",
        "message": "Add the cart", "authoredDate": "2026-12-31T21:03:33+00:00", "committedDate":
        "2026-12-31T21:03:33+00:00", "changedFilesIfAvailable": 1}}]}}}}}'
    headers:
      content-length:
      - '1831'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: pull_facts\nquery PullRequest(\n  $owner: String!, $name:
      String!, $number: Int!, $threadsPerPage: Int!\n  $reviewThreads: Boolean!, $reviewThreadsAfter:
      String\n  $comments: Boolean!, $commentsAfter: String\n  $reviews: Boolean!,
      $reviewsAfter: String\n  $commits: Boolean!, $commitsAfter: String\n) {\n  viewer
      { login }\n  repository(owner: $owner, name: $name) {\n    nameWithOwner\n    parent
      { nameWithOwner }\n    pullRequest(number: $number) { ...PullFacts }\n  }\n}\n\n#
      uses: thread_facts thread_comments\n# The four lists page side by side, and
      each drops out of the query when it ends.\nfragment PullFacts on PullRequest
      {\n  url\n  title\n  state\n  author { __typename login }\n  baseRefName\n  headRefName\n  headRefOid\n  mergeCommit
      { oid }\n  checksSummary: statusCheckRollup { state } # not on older servers\n  headRepository
      { nameWithOwner }\n  drafts: reviews(states: [PENDING], first: 10) {\n    nodes
      { state author { __typename login } }\n  }\n  reviewThreads(first: $threadsPerPage,
      after: $reviewThreadsAfter) @include(if: $reviewThreads) {\n    pageInfo { hasNextPage
      endCursor }\n    nodes {\n      ...ThreadFacts\n      comments(first: 100) {
      ...ThreadComments }\n    }\n  }\n  comments(first: 100, after: $commentsAfter)
      @include(if: $comments) {\n    pageInfo { hasNextPage endCursor }\n    nodes
      { fullDatabaseId author { __typename login } body createdAt lastEditedAt url
      isMinimized }\n  }\n  reviews(first: 100, after: $reviewsAfter) @include(if:
      $reviews) {\n    pageInfo { hasNextPage endCursor }\n    nodes {\n      fullDatabaseId
      author { __typename login } body createdAt submittedAt lastEditedAt url state
      isMinimized\n      commit { oid }\n    }\n  }\n  commits(first: 100, after:
      $commitsAfter) @include(if: $commits) {\n    pageInfo { hasNextPage endCursor
      }\n    nodes { commit { oid message authoredDate committedDate changedFilesIfAvailable
      } }\n  }\n}\n\nfragment ThreadFacts on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"owner":"acme","name":"shop","number":9,"threadsPerPage":100,"reviewThreads":true,"comments":true,"reviews":true,"commits":true,"reviewThreadsAfter":null,"commentsAfter":null,"reviewsAfter":null,"commitsAfter":null}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '2852'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"nameWithOwner":
        "acme/shop", "parent": null, "pullRequest": {"url": "http://127.0.0.1:46235/acme/shop/pull/9",
        "title": "Round cart totals once", "state": "OPEN", "author": {"__typename":
        "User", "login": "ada"}, "baseRefName": "main", "headRefName": "totals", "headRefOid":
        "750fe7d9c676f2091f558a9403e014948e473262", "mergeCommit": null, "checksSummary":
        null, "headRepository": {"nameWithOwner": "acme/shop"}, "drafts": {"nodes":
        []}, "reviewThreads": {"pageInfo": {"hasNextPage": false, "endCursor": "1"},
        "nodes": [{"id": "PRRT_4300000001", "isResolved": false, "isOutdated": false,
        "viewerCanResolve": true, "path": "shop/cart.py", "subjectType": "FILE", "diffSide":
        "RIGHT", "startDiffSide": null, "line": null, "startLine": null, "originalLine":
        null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk": "", "originalCommit":
        {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]}, "comments": {"pageInfo":
        {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"fullDatabaseId": "4300000001",
        "author": {"__typename": "User", "login": "ada"}, "body": "Please split this
        file.", "createdAt": "2026-12-31T21:03:33Z", "publishedAt": "2026-12-31T21:03:33Z",
        "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}]}}]}, "comments": {"pageInfo":
        {"hasNextPage": false, "endCursor": null}, "nodes": []}, "reviews": {"pageInfo":
        {"hasNextPage": false, "endCursor": null}, "nodes": []}, "commits": {"pageInfo":
        {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"commit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262",
        "message": "Add the cart", "authoredDate": "2026-12-31T21:03:33+00:00", "committedDate":
        "2026-12-31T21:03:33+00:00", "changedFilesIfAvailable": 1}}]}}}}}'
    headers:
      content-length:
      - '1831'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: thread_facts thread_comments\nquery Thread($id: ID!,
      $after: String) {\n  node(id: $id) {\n    ... on PullRequestReviewThread {\n      ...ThreadFacts\n      comments(first:
      100, after: $after) { ...ThreadComments }\n    }\n  }\n}\n\nfragment ThreadFacts
      on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"id":"PRRT_4300000001"}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '989'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"node": {"id": "PRRT_4300000001", "isResolved": false, "isOutdated":
        false, "viewerCanResolve": true, "path": "shop/cart.py", "subjectType": "FILE",
        "diffSide": "RIGHT", "startDiffSide": null, "line": null, "startLine": null,
        "originalLine": null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk":
        "", "originalCommit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]},
        "comments": {"pageInfo": {"hasNextPage": false, "endCursor": "1"}, "nodes":
        [{"fullDatabaseId": "4300000001", "author": {"__typename": "User", "login":
        "ada"}, "body": "Please split this file.", "createdAt": "2026-12-31T21:03:33Z",
        "publishedAt": "2026-12-31T21:03:33Z", "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}]}}}}'
    headers:
      content-length:
      - '817'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"body":"<!-- viber:pr-feedback 4300000001 -->\n<!-- viber-gh:read cf357fa3
      -->\n\nIt stays one file for now."}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '111'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/v3/repos/acme/shop/pulls/9/comments/4300000001/replies
  response:
    body:
      string: '{"url": "", "node_id": "", "pull_request_review_id": null, "diff_hunk":
        "", "path": "", "commit_id": "", "original_commit_id": "", "user": null, "created_at":
        "", "updated_at": "", "pull_request_url": "", "author_association": "COLLABORATOR",
        "_links": {"self": {"href": ""}, "html": {"href": ""}, "pull_request": {"href":
        ""}}, "id": 4300000002, "html_url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000002",
        "body": "<!-- viber:pr-feedback 4300000001 -->\n<!-- viber-gh:read cf357fa3
        -->\n\nIt stays one file for now."}'
    headers:
      content-length:
      - '536'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 201
      message: Created
- request:
    body: '{"query":"# uses: thread_facts thread_comments\nquery Thread($id: ID!,
      $after: String) {\n  node(id: $id) {\n    ... on PullRequestReviewThread {\n      ...ThreadFacts\n      comments(first:
      100, after: $after) { ...ThreadComments }\n    }\n  }\n}\n\nfragment ThreadFacts
      on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"id":"PRRT_4300000001"}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '989'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"node": {"id": "PRRT_4300000001", "isResolved": false, "isOutdated":
        false, "viewerCanResolve": true, "path": "shop/cart.py", "subjectType": "FILE",
        "diffSide": "RIGHT", "startDiffSide": null, "line": null, "startLine": null,
        "originalLine": null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk":
        "", "originalCommit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]},
        "comments": {"pageInfo": {"hasNextPage": false, "endCursor": "2"}, "nodes":
        [{"fullDatabaseId": "4300000001", "author": {"__typename": "User", "login":
        "ada"}, "body": "Please split this file.", "createdAt": "2026-12-31T21:03:33Z",
        "publishedAt": "2026-12-31T21:03:33Z", "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}, {"fullDatabaseId": "4300000002",
        "author": {"__typename": "User", "login": "ada"}, "body": "<!-- viber:pr-feedback
        4300000001 -->\n<!-- viber-gh:read cf357fa3 -->\n\nIt stays one file for now.",
        "createdAt": "2026-12-31T21:03:33Z", "publishedAt": "2026-12-31T21:03:33Z",
        "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000002",
        "state": "SUBMITTED", "pullRequestReview": null}]}}}}'
    headers:
      content-length:
      - '1233'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: thread_facts thread_comments\nquery Thread($id: ID!,
      $after: String) {\n  node(id: $id) {\n    ... on PullRequestReviewThread {\n      ...ThreadFacts\n      comments(first:
      100, after: $after) { ...ThreadComments }\n    }\n  }\n}\n\nfragment ThreadFacts
      on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"id":"PRRT_4300000001"}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '989'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"node": {"id": "PRRT_4300000001", "isResolved": false, "isOutdated":
        false, "viewerCanResolve": true, "path": "shop/cart.py", "subjectType": "FILE",
        "diffSide": "RIGHT", "startDiffSide": null, "line": null, "startLine": null,
        "originalLine": null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk":
        "", "originalCommit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]},
        "comments": {"pageInfo": {"hasNextPage": false, "endCursor": "2"}, "nodes":
        [{"fullDatabaseId": "4300000001", "author": {"__typename": "User", "login":
        "ada"}, "body": "Please split this file.", "createdAt": "2026-12-31T21:03:33Z",
        "publishedAt": "2026-12-31T21:03:33Z", "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}, {"fullDatabaseId": "4300000002",
        "author": {"__typename": "User", "login": "ada"}, "body": "<!-- viber:pr-feedback
        4300000001 -->\n<!-- viber-gh:read cf357fa3 -->\n\nIt stays one file for now.",
        "createdAt": "2026-12-31T21:03:33Z", "publishedAt": "2026-12-31T21:03:33Z",
        "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000002",
        "state": "SUBMITTED", "pullRequestReview": null}]}}}}'
    headers:
      content-length:
      - '1233'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:34 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"mutation ResolveThread($id: ID!) {\n  resolveReviewThread(input:
      { threadId: $id }) {\n    thread { isResolved }\n  }\n}\n","variables":{"id":"PRRT_4300000001"}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"resolveReviewThread": {"thread": {"isResolved": true}}}}'
    headers:
      content-length:
      - '67'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:34 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: pull_facts\nquery PullRequest(\n  $owner: String!, $name:
      String!, $number: Int!, $threadsPerPage: Int!\n  $reviewThreads: Boolean!, $reviewThreadsAfter:
      String\n  $comments: Boolean!, $commentsAfter: String\n  $reviews: Boolean!,
      $reviewsAfter: String\n  $commits: Boolean!, $commitsAfter: String\n) {\n  viewer
      { login }\n  repository(owner: $owner, name: $name) {\n    nameWithOwner\n    parent
      { nameWithOwner }\n    pullRequest(number: $number) { ...PullFacts }\n  }\n}\n\n#
      uses: thread_facts thread_comments\n# The four lists page side by side, and
      each drops out of the query when it ends.\nfragment PullFacts on PullRequest
      {\n  url\n  title\n  state\n  author { __typename login }\n  baseRefName\n  headRefName\n  headRefOid\n  mergeCommit
      { oid }\n  checksSummary: statusCheckRollup { state } # not on older servers\n  headRepository
      { nameWithOwner }\n  drafts: reviews(states: [PENDING], first: 10) {\n    nodes
      { state author { __typename login } }\n  }\n  reviewThreads(first: $threadsPerPage,
      after: $reviewThreadsAfter) @include(if: $reviewThreads) {\n    pageInfo { hasNextPage
      endCursor }\n    nodes {\n      ...ThreadFacts\n      comments(first: 100) {
      ...ThreadComments }\n    }\n  }\n  comments(first: 100, after: $commentsAfter)
      @include(if: $comments) {\n    pageInfo { hasNextPage endCursor }\n    nodes
      { fullDatabaseId author { __typename login } body createdAt lastEditedAt url
      isMinimized }\n  }\n  reviews(first: 100, after: $reviewsAfter) @include(if:
      $reviews) {\n    pageInfo { hasNextPage endCursor }\n    nodes {\n      fullDatabaseId
      author { __typename login } body createdAt submittedAt lastEditedAt url state
      isMinimized\n      commit { oid }\n    }\n  }\n  commits(first: 100, after:
      $commitsAfter) @include(if: $commits) {\n    pageInfo { hasNextPage endCursor
      }\n    nodes { commit { oid message authoredDate committedDate changedFilesIfAvailable
      } }\n  }\n}\n\nfragment ThreadFacts on PullRequestReviewThread {\n  id\n  isResolved\n  isOutdated\n  viewerCanResolve\n  path\n  subjectType\n  diffSide\n  startDiffSide\n  line\n  startLine\n  originalLine\n  originalStartLine\n  #
      Every reply repeats the hunk, which can be a whole file, so only the first is
      asked for it.\n  opening: comments(first: 1) {\n    nodes { diffHunk originalCommit
      { oid } }\n  }\n}\n\nfragment ThreadComments on PullRequestReviewCommentConnection
      {\n  pageInfo { hasNextPage endCursor }\n  nodes {\n    fullDatabaseId\n    author
      { __typename login }\n    body\n    createdAt\n    publishedAt\n    lastEditedAt\n    url\n    state\n    pullRequestReview
      { fullDatabaseId }\n  }\n}\n","variables":{"owner":"acme","name":"shop","number":9,"threadsPerPage":100,"reviewThreads":true,"comments":true,"reviews":true,"commits":true,"reviewThreadsAfter":null,"commentsAfter":null,"reviewsAfter":null,"commitsAfter":null}}'
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      content-length:
      - '2852'
      content-type:
      - application/json
      host:
      - 127.0.0.1:46235
    method: POST
    uri: http://127.0.0.1:46235/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"nameWithOwner":
        "acme/shop", "parent": null, "pullRequest": {"url": "http://127.0.0.1:46235/acme/shop/pull/9",
        "title": "Round cart totals once", "state": "OPEN", "author": {"__typename":
        "User", "login": "ada"}, "baseRefName": "main", "headRefName": "totals", "headRefOid":
        "750fe7d9c676f2091f558a9403e014948e473262", "mergeCommit": null, "checksSummary":
        null, "headRepository": {"nameWithOwner": "acme/shop"}, "drafts": {"nodes":
        []}, "reviewThreads": {"pageInfo": {"hasNextPage": false, "endCursor": "1"},
        "nodes": [{"id": "PRRT_4300000001", "isResolved": true, "isOutdated": false,
        "viewerCanResolve": false, "path": "shop/cart.py", "subjectType": "FILE",
        "diffSide": "RIGHT", "startDiffSide": null, "line": null, "startLine": null,
        "originalLine": null, "originalStartLine": null, "opening": {"nodes": [{"diffHunk":
        "", "originalCommit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]},
        "comments": {"pageInfo": {"hasNextPage": false, "endCursor": "2"}, "nodes":
        [{"fullDatabaseId": "4300000001", "author": {"__typename": "User", "login":
        "ada"}, "body": "Please split this file.", "createdAt": "2026-12-31T21:03:33Z",
        "publishedAt": "2026-12-31T21:03:33Z", "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000001",
        "state": "SUBMITTED", "pullRequestReview": null}, {"fullDatabaseId": "4300000002",
        "author": {"__typename": "User", "login": "ada"}, "body": "<!-- viber:pr-feedback
        4300000001 -->\n<!-- viber-gh:read cf357fa3 -->\n\nIt stays one file for now.",
        "createdAt": "2026-12-31T21:03:33Z", "publishedAt": "2026-12-31T21:03:33Z",
        "lastEditedAt": null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#discussion_r4300000002",
        "state": "SUBMITTED", "pullRequestReview": null}]}}]}, "comments": {"pageInfo":
        {"hasNextPage": false, "endCursor": null}, "nodes": []}, "reviews": {"pageInfo":
        {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"fullDatabaseId": "4300000003",
        "author": {"__typename": "User", "login": "ada"}, "body": "", "createdAt":
        "2026-12-31T21:03:33Z", "submittedAt": "2026-12-31T21:03:33Z", "lastEditedAt":
        null, "url": "http://127.0.0.1:46235/acme/shop/pull/9#pullrequestreview-4300000003",
        "state": "COMMENTED", "isMinimized": false, "commit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262"}}]},
        "commits": {"pageInfo": {"hasNextPage": false, "endCursor": "1"}, "nodes":
        [{"commit": {"oid": "750fe7d9c676f2091f558a9403e014948e473262", "message":
        "Add the cart", "authoredDate": "2026-12-31T21:03:33+00:00", "committedDate":
        "2026-12-31T21:03:33+00:00", "changedFilesIfAvailable": 1}}]}}}}}'
    headers:
      content-length:
      - '2624'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 21:03:35 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.17
    status:
      code: 200
      message: OK
version: 1
