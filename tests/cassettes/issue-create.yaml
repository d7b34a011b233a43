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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop
  response:
    body:
      string: '{"private": false, "archived": false, "has_issues": true, "full_name":
        "acme/shop", "html_url": "http://127.0.0.1:35559/acme/shop", "size": 1, "default_branch":
        "main", "permissions": {"pull": true, "push": true}}'
    headers:
      content-length:
      - '213'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/user
  response:
    body:
      string: '{"login": "ada"}'
    headers:
      content-length:
      - '16'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/labels?per_page=100&page=1
  response:
    body:
      string: '[{"name": "bug"}, {"name": "triage"}, {"name": "later"}]'
    headers:
      content-length:
      - '56'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery RecentIssues($owner: String!, $name:
      String!, $after: String) {\n  repository(owner: $owner, name: $name) {\n    issues(first:
      100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {\n      pageInfo
      { hasNextPage endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment
      OtherIssue on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n}\n","variables":{"owner":"acme","name":"shop","after":null}}'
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
      - '477'
      content-type:
      - application/json
      host:
      - 127.0.0.1:35559
    method: POST
    uri: http://127.0.0.1:35559/api/graphql
  response:
    body:
      string: '{"data": {"repository": {"issues": {"pageInfo": {"hasNextPage": false,
        "endCursor": null}, "nodes": []}}}}'
    headers:
      content-length:
      - '106'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?state=all&per_page=5
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/1
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?creator=ada&state=all&per_page=100&page=1
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: POST
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues
  response:
    body:
      string: '{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}'
    headers:
      content-length:
      - '556'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '558'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/4
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?creator=ada&state=all&per_page=100&page=1
  response:
    body:
      string: '[{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '558'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:41 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop
  response:
    body:
      string: '{"private": false, "archived": false, "has_issues": true, "full_name":
        "acme/shop", "html_url": "http://127.0.0.1:35559/acme/shop", "size": 1, "default_branch":
        "main", "permissions": {"pull": true, "push": true}}'
    headers:
      content-length:
      - '213'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/user
  response:
    body:
      string: '{"login": "ada"}'
    headers:
      content-length:
      - '16'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/labels?per_page=100&page=1
  response:
    body:
      string: '[{"name": "bug"}, {"name": "triage"}, {"name": "later"}]'
    headers:
      content-length:
      - '56'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"# uses: other_issue\nquery RecentIssues($owner: String!, $name:
      String!, $after: String) {\n  repository(owner: $owner, name: $name) {\n    issues(first:
      100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {\n      pageInfo
      { hasNextPage endCursor }\n      nodes { ...OtherIssue }\n    }\n  }\n}\n\nfragment
      OtherIssue on Issue {\n  number\n  url\n  title\n  body\n  state\n  stateReason\n}\n","variables":{"owner":"acme","name":"shop","after":null}}'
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
      - '477'
      content-type:
      - application/json
      host:
      - 127.0.0.1:35559
    method: POST
    uri: http://127.0.0.1:35559/api/graphql
  response:
    body:
      string: '{"data": {"repository": {"issues": {"pageInfo": {"hasNextPage": false,
        "endCursor": "1"}, "nodes": [{"number": 1, "url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "title": "[Bug]: Totals are off", "body": "### What happened?\n\nThe total
        is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n### Python\n\n3.10\n\n###
        Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n### Before you send\n\n-
        [x] I have read the [guide](https://example.invalid/guide).\n- [ ] I can send
        a fix.", "state": "OPEN", "stateReason": null}]}}}}'
    headers:
      content-length:
      - '531'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?state=all&per_page=5
  response:
    body:
      string: '[{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '558'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?state=all&per_page=30
  response:
    body:
      string: '[{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '558'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/2
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/3
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/4
  response:
    body:
      string: '{"message": "Not Found"}'
    headers:
      content-length:
      - '24'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues?creator=ada&state=all&per_page=100&page=1
  response:
    body:
      string: '[{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}]'
    headers:
      content-length:
      - '558'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop
  response:
    body:
      string: '{"private": false, "archived": false, "has_issues": true, "full_name":
        "acme/shop", "html_url": "http://127.0.0.1:35559/acme/shop", "size": 1, "default_branch":
        "main", "permissions": {"pull": true, "push": true}}'
    headers:
      content-length:
      - '213'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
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
      - 127.0.0.1:35559
    method: GET
    uri: http://127.0.0.1:35559/api/v3/repos/acme/shop/issues/1
  response:
    body:
      string: '{"id": 5000000001, "number": 1, "html_url": "http://127.0.0.1:35559/acme/shop/issues/1",
        "user": {"login": "ada"}, "title": "[Bug]: Totals are off", "body": "### What
        happened?\n\nThe total is a cent off.\n\n### Caf\u00e9 version\n\n_No response_\n\n###
        Python\n\n3.10\n\n### Systems\n\nNone\n\n### Logs\n\n```shell\n\n```\n\n###
        Before you send\n\n- [x] I have read the [guide](https://example.invalid/guide).\n-
        [ ] I can send a fix.", "labels": [{"name": "bug"}, {"name": "triage"}], "assignees":
        [], "type": null, "state": "open", "state_reason": null}'
    headers:
      content-length:
      - '556'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 22:38:42 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
version: 1
