interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop
  response:
    body:
      string: '{"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url": "",
        "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url":
        "", "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "pulls_url": "", "releases_url": "", "stargazers_url": "", "statuses_url":
        "", "subscribers_url": "", "subscription_url": "", "tags_url": "", "teams_url":
        "", "trees_url": "", "url": "", "clone_url": "", "forks": 0, "forks_count":
        0, "git_url": "", "has_projects": false, "has_wiki": false, "has_pages": false,
        "has_discussions": false, "homepage": null, "language": null, "disabled":
        false, "mirror_url": null, "open_issues": 0, "open_issues_count": 0, "license":
        null, "pushed_at": "", "ssh_url": "", "stargazers_count": 0, "svn_url": "",
        "watchers": 0, "watchers_count": 0, "created_at": "", "updated_at": "", "network_count":
        0, "subscribers_count": 0, "private": false, "archived": false, "has_issues":
        true, "full_name": "acme/shop", "html_url": "http://127.0.0.1:40011/acme/shop",
        "size": 1, "default_branch": "main", "permissions": {"admin": false, "pull":
        true, "push": true}}'
    headers:
      content-length:
      - '1845'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/user
  response:
    body:
      string: '{"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "bio": null, "blog": null, "company": null, "email": null, "followers": 0,
        "following": 0, "hireable": null, "location": null, "name": null, "public_gists":
        0, "public_repos": 0, "created_at": "", "updated_at": "", "collaborators":
        0, "disk_usage": 0, "owned_private_repos": 0, "private_gists": 0, "total_private_repos":
        0, "two_factor_authentication": false, "login": "ada"}'
    headers:
      content-length:
      - '689'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/labels?per_page=100
  response:
    body:
      string: '[{"id": 0, "node_id": "", "url": "", "description": null, "color":
        "", "default": false, "archived_at": null, "archived_by": null, "name": "bug"},
        {"id": 0, "node_id": "", "url": "", "description": null, "color": "", "default":
        false, "archived_at": null, "archived_by": null, "name": "triage"}, {"id":
        0, "node_id": "", "url": "", "description": null, "color": "", "default":
        false, "archived_at": null, "archived_by": null, "name": "later"}]'
    headers:
      content-length:
      - '443'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery IssuePage(\n  $owner: String!, $name:
      String!, $size: Int!, $after: String\n  $states: [IssueState!], $since: DateTime,
      $order: IssueOrder!\n) {\n  viewer { login }\n  repository(owner: $owner, name:
      $name) {\n    all: issues(first: 1, orderBy: { field: UPDATED_AT, direction:
      DESC }) { totalCount nodes { updatedAt } }\n    labels(first: 100) { nodes {
      name } }\n    issues(first: $size, after: $after, states: $states, filterBy:
      { since: $since }, orderBy: $order) {\n      totalCount\n      pageInfo { hasNextPage
      endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment OtherIssue
      on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n  createdAt\n  closedAt\n  author
      { __typename login }\n  authorAssociation\n  duplicateOf { url } # not on older
      servers\n  issueType { name } # not on older servers\n  labels(first: 20) {
      nodes { name } }\n  comments(last: 2) { nodes { author { __typename login }
      authorAssociation createdAt body } }\n  timelineItems(last: 30, itemTypes: [LABELED_EVENT,
      CLOSED_EVENT, REOPENED_EVENT, MARKED_AS_DUPLICATE_EVENT]) {\n    nodes {\n      __typename\n      ...
      on LabeledEvent { createdAt actor { __typename login } label { name } }\n      ...
      on ClosedEvent { closer { ... on Commit { oid } ... on PullRequest { mergeCommit
      { oid } } } }\n      ... on ReopenedEvent { createdAt }\n      ... on MarkedAsDuplicateEvent
      { canonical { ... on Issue { url } } }\n    }\n  }\n  references: timelineItems(last:
      10, itemTypes: [CROSS_REFERENCED_EVENT]) {\n    nodes {\n      ... on CrossReferencedEvent
      {\n        isCrossRepository\n        source { ... on PullRequest { number mergedAt
      mergeCommit { oid } } }\n      }\n    }\n  }\n}\n","variables":{"owner":"acme","name":"shop","size":100,"after":null,"states":["OPEN"],"since":null,"order":{"field":"CREATED_AT","direction":"DESC"}}}'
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
      - '1881'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40011
    method: POST
    uri: http://127.0.0.1:40011/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"all": {"totalCount":
        0, "nodes": []}, "labels": {"nodes": [{"name": "bug"}, {"name": "triage"},
        {"name": "later"}]}, "issues": {"totalCount": 0, "pageInfo": {"hasNextPage":
        false, "endCursor": null}, "nodes": []}}}}'
    headers:
      content-length:
      - '269'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery IssuePage(\n  $owner: String!, $name:
      String!, $size: Int!, $after: String\n  $states: [IssueState!], $since: DateTime,
      $order: IssueOrder!\n) {\n  viewer { login }\n  repository(owner: $owner, name:
      $name) {\n    all: issues(first: 1, orderBy: { field: UPDATED_AT, direction:
      DESC }) { totalCount nodes { updatedAt } }\n    labels(first: 100) { nodes {
      name } }\n    issues(first: $size, after: $after, states: $states, filterBy:
      { since: $since }, orderBy: $order) {\n      totalCount\n      pageInfo { hasNextPage
      endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment OtherIssue
      on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n  createdAt\n  closedAt\n  author
      { __typename login }\n  authorAssociation\n  duplicateOf { url } # not on older
      servers\n  issueType { name } # not on older servers\n  labels(first: 20) {
      nodes { name } }\n  comments(last: 2) { nodes { author { __typename login }
      authorAssociation createdAt body } }\n  timelineItems(last: 30, itemTypes: [LABELED_EVENT,
      CLOSED_EVENT, REOPENED_EVENT, MARKED_AS_DUPLICATE_EVENT]) {\n    nodes {\n      __typename\n      ...
      on LabeledEvent { createdAt actor { __typename login } label { name } }\n      ...
      on ClosedEvent { closer { ... on Commit { oid } ... on PullRequest { mergeCommit
      { oid } } } }\n      ... on ReopenedEvent { createdAt }\n      ... on MarkedAsDuplicateEvent
      { canonical { ... on Issue { url } } }\n    }\n  }\n  references: timelineItems(last:
      10, itemTypes: [CROSS_REFERENCED_EVENT]) {\n    nodes {\n      ... on CrossReferencedEvent
      {\n        isCrossRepository\n        source { ... on PullRequest { number mergedAt
      mergeCommit { oid } } }\n      }\n    }\n  }\n}\n","variables":{"owner":"acme","name":"shop","size":100,"after":null,"states":["CLOSED"],"since":null,"order":{"field":"CREATED_AT","direction":"DESC"}}}'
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
      - '1883'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40011
    method: POST
    uri: http://127.0.0.1:40011/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"all": {"totalCount":
        0, "nodes": []}, "labels": {"nodes": [{"name": "bug"}, {"name": "triage"},
        {"name": "later"}]}, "issues": {"totalCount": 0, "pageInfo": {"hasNextPage":
        false, "endCursor": null}, "nodes": []}}}}'
    headers:
      content-length:
      - '269'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&per_page=5
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/1
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&creator=ada&per_page=100
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: "{\"title\":\"[Bug]: Totals are off\",\"body\":\"### What happened?\\n\\nThe
      total is a cent off.\\n\\n### Caf\xE9 version\\n\\n_No response_\\n\\n### Python\\n\\n3.10\\n\\n###
      Systems\\n\\nNone\\n\\n### Logs\\n\\n```shell\\n\\n```\\n\\n### Before you send\\n\\n-
      [x] I have read the [guide](https://example.invalid/guide).\\n- [ ] I can send
      a fix.\",\"labels\":[\"bug\",\"triage\"]}"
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
      - '342'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40011
    method: POST
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues
  response:
    body:
      string: '{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}'
    headers:
      content-length:
      - '1097'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 201
      message: Created
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '1099'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/4
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&creator=ada&per_page=100
  response:
    body:
      string: '[{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '1099'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop
  response:
    body:
      string: '{"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url": "",
        "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url":
        "", "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "pulls_url": "", "releases_url": "", "stargazers_url": "", "statuses_url":
        "", "subscribers_url": "", "subscription_url": "", "tags_url": "", "teams_url":
        "", "trees_url": "", "url": "", "clone_url": "", "forks": 0, "forks_count":
        0, "git_url": "", "has_projects": false, "has_wiki": false, "has_pages": false,
        "has_discussions": false, "homepage": null, "language": null, "disabled":
        false, "mirror_url": null, "open_issues": 0, "open_issues_count": 0, "license":
        null, "pushed_at": "", "ssh_url": "", "stargazers_count": 0, "svn_url": "",
        "watchers": 0, "watchers_count": 0, "created_at": "", "updated_at": "", "network_count":
        0, "subscribers_count": 0, "private": false, "archived": false, "has_issues":
        true, "full_name": "acme/shop", "html_url": "http://127.0.0.1:40011/acme/shop",
        "size": 1, "default_branch": "main", "permissions": {"admin": false, "pull":
        true, "push": true}}'
    headers:
      content-length:
      - '1845'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/user
  response:
    body:
      string: '{"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "bio": null, "blog": null, "company": null, "email": null, "followers": 0,
        "following": 0, "hireable": null, "location": null, "name": null, "public_gists":
        0, "public_repos": 0, "created_at": "", "updated_at": "", "collaborators":
        0, "disk_usage": 0, "owned_private_repos": 0, "private_gists": 0, "total_private_repos":
        0, "two_factor_authentication": false, "login": "ada"}'
    headers:
      content-length:
      - '689'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/labels?per_page=100
  response:
    body:
      string: '[{"id": 0, "node_id": "", "url": "", "description": null, "color":
        "", "default": false, "archived_at": null, "archived_by": null, "name": "bug"},
        {"id": 0, "node_id": "", "url": "", "description": null, "color": "", "default":
        false, "archived_at": null, "archived_by": null, "name": "triage"}, {"id":
        0, "node_id": "", "url": "", "description": null, "color": "", "default":
        false, "archived_at": null, "archived_by": null, "name": "later"}]'
    headers:
      content-length:
      - '443'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery IssuePage(\n  $owner: String!, $name:
      String!, $size: Int!, $after: String\n  $states: [IssueState!], $since: DateTime,
      $order: IssueOrder!\n) {\n  viewer { login }\n  repository(owner: $owner, name:
      $name) {\n    all: issues(first: 1, orderBy: { field: UPDATED_AT, direction:
      DESC }) { totalCount nodes { updatedAt } }\n    labels(first: 100) { nodes {
      name } }\n    issues(first: $size, after: $after, states: $states, filterBy:
      { since: $since }, orderBy: $order) {\n      totalCount\n      pageInfo { hasNextPage
      endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment OtherIssue
      on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n  createdAt\n  closedAt\n  author
      { __typename login }\n  authorAssociation\n  duplicateOf { url } # not on older
      servers\n  issueType { name } # not on older servers\n  labels(first: 20) {
      nodes { name } }\n  comments(last: 2) { nodes { author { __typename login }
      authorAssociation createdAt body } }\n  timelineItems(last: 30, itemTypes: [LABELED_EVENT,
      CLOSED_EVENT, REOPENED_EVENT, MARKED_AS_DUPLICATE_EVENT]) {\n    nodes {\n      __typename\n      ...
      on LabeledEvent { createdAt actor { __typename login } label { name } }\n      ...
      on ClosedEvent { closer { ... on Commit { oid } ... on PullRequest { mergeCommit
      { oid } } } }\n      ... on ReopenedEvent { createdAt }\n      ... on MarkedAsDuplicateEvent
      { canonical { ... on Issue { url } } }\n    }\n  }\n  references: timelineItems(last:
      10, itemTypes: [CROSS_REFERENCED_EVENT]) {\n    nodes {\n      ... on CrossReferencedEvent
      {\n        isCrossRepository\n        source { ... on PullRequest { number mergedAt
      mergeCommit { oid } } }\n      }\n    }\n  }\n}\n","variables":{"owner":"acme","name":"shop","size":100,"after":null,"states":["OPEN"],"since":null,"order":{"field":"CREATED_AT","direction":"DESC"}}}'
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
      - '1881'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40011
    method: POST
    uri: http://127.0.0.1:40011/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"all": {"totalCount":
        1, "nodes": [{"updatedAt": "2026-12-31T09:40:33Z"}]}, "labels": {"nodes":
        [{"name": "bug"}, {"name": "triage"}, {"name": "later"}]}, "issues": {"totalCount":
        1, "pageInfo": {"hasNextPage": false, "endCursor": "1"}, "nodes": [{"number":
        1, "url": "http://127.0.0.1:40011/acme/shop/issues/1", "title": "[Bug]: Totals
        are off", "body": "### What happened?\n\nThe total is a cent off.\n\n### Caf\u00e9
        version\n\n_No response_\n\n### Python\n\n3.10\n\n### Systems\n\nNone\n\n###
        Logs\n\n```shell\n\n```\n\n### Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "state": "OPEN", "stateReason": null, "createdAt":
        "2026-12-31T09:40:33Z", "closedAt": null, "author": {"__typename": "User",
        "login": "ada"}, "authorAssociation": "COLLABORATOR", "duplicateOf": null,
        "issueType": null, "labels": {"nodes": [{"name": "bug"}, {"name": "triage"}]},
        "comments": {"nodes": []}, "timelineItems": {"nodes": []}, "references": {"nodes":
        []}}]}}}}'
    headers:
      content-length:
      - '1061'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery IssuePage(\n  $owner: String!, $name:
      String!, $size: Int!, $after: String\n  $states: [IssueState!], $since: DateTime,
      $order: IssueOrder!\n) {\n  viewer { login }\n  repository(owner: $owner, name:
      $name) {\n    all: issues(first: 1, orderBy: { field: UPDATED_AT, direction:
      DESC }) { totalCount nodes { updatedAt } }\n    labels(first: 100) { nodes {
      name } }\n    issues(first: $size, after: $after, states: $states, filterBy:
      { since: $since }, orderBy: $order) {\n      totalCount\n      pageInfo { hasNextPage
      endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment OtherIssue
      on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n  createdAt\n  closedAt\n  author
      { __typename login }\n  authorAssociation\n  duplicateOf { url } # not on older
      servers\n  issueType { name } # not on older servers\n  labels(first: 20) {
      nodes { name } }\n  comments(last: 2) { nodes { author { __typename login }
      authorAssociation createdAt body } }\n  timelineItems(last: 30, itemTypes: [LABELED_EVENT,
      CLOSED_EVENT, REOPENED_EVENT, MARKED_AS_DUPLICATE_EVENT]) {\n    nodes {\n      __typename\n      ...
      on LabeledEvent { createdAt actor { __typename login } label { name } }\n      ...
      on ClosedEvent { closer { ... on Commit { oid } ... on PullRequest { mergeCommit
      { oid } } } }\n      ... on ReopenedEvent { createdAt }\n      ... on MarkedAsDuplicateEvent
      { canonical { ... on Issue { url } } }\n    }\n  }\n  references: timelineItems(last:
      10, itemTypes: [CROSS_REFERENCED_EVENT]) {\n    nodes {\n      ... on CrossReferencedEvent
      {\n        isCrossRepository\n        source { ... on PullRequest { number mergedAt
      mergeCommit { oid } } }\n      }\n    }\n  }\n}\n","variables":{"owner":"acme","name":"shop","size":100,"after":null,"states":["CLOSED"],"since":null,"order":{"field":"CREATED_AT","direction":"DESC"}}}'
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
      - '1883'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40011
    method: POST
    uri: http://127.0.0.1:40011/api/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "ada"}, "repository": {"all": {"totalCount":
        1, "nodes": [{"updatedAt": "2026-12-31T09:40:33Z"}]}, "labels": {"nodes":
        [{"name": "bug"}, {"name": "triage"}, {"name": "later"}]}, "issues": {"totalCount":
        0, "pageInfo": {"hasNextPage": false, "endCursor": null}, "nodes": []}}}}'
    headers:
      content-length:
      - '306'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&per_page=5
  response:
    body:
      string: '[{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '1099'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '1099'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/4
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues?state=all&creator=ada&per_page=100
  response:
    body:
      string: '[{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '1099'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop
  response:
    body:
      string: '{"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url": "",
        "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url":
        "", "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "pulls_url": "", "releases_url": "", "stargazers_url": "", "statuses_url":
        "", "subscribers_url": "", "subscription_url": "", "tags_url": "", "teams_url":
        "", "trees_url": "", "url": "", "clone_url": "", "forks": 0, "forks_count":
        0, "git_url": "", "has_projects": false, "has_wiki": false, "has_pages": false,
        "has_discussions": false, "homepage": null, "language": null, "disabled":
        false, "mirror_url": null, "open_issues": 0, "open_issues_count": 0, "license":
        null, "pushed_at": "", "ssh_url": "", "stargazers_count": 0, "svn_url": "",
        "watchers": 0, "watchers_count": 0, "created_at": "", "updated_at": "", "network_count":
        0, "subscribers_count": 0, "private": false, "archived": false, "has_issues":
        true, "full_name": "acme/shop", "html_url": "http://127.0.0.1:40011/acme/shop",
        "size": 1, "default_branch": "main", "permissions": {"admin": false, "pull":
        true, "push": true}}'
    headers:
      content-length:
      - '1845'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      accept-encoding:
      - gzip, deflate
      cache-control:
      - no-cache
      connection:
      - keep-alive
      host:
      - 127.0.0.1:40011
    method: GET
    uri: http://127.0.0.1:40011/api/v3/repos/acme/shop/issues/1
  response:
    body:
      string: '{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:40011/acme/shop/issues/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe
        total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees": [],
        "type": null, "state": "open", "state_reason": null}'
    headers:
      content-length:
      - '1097'
      content-type:
      - application/json
      date:
      - Thu, 31 Dec 2026 09:40:33 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
version: 1
