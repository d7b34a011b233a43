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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop
  response:
    body:
      string: '{"private": false, "archived": false, "has_issues": true, "full_name":
        "acme/shop", "html_url": "http://127.0.0.1:40255/acme/shop", "default_branch":
        "main", "permissions": {"pull": true, "push": true}}'
    headers:
      content-length:
      - '202'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/user
  response:
    body:
      string: '{"login": "ada"}'
    headers:
      content-length:
      - '16'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/branches/main
  response:
    body:
      string: '{"commit": {"sha": "5060290c5dea1a109de6954e2e95e482578da7d0"}}'
    headers:
      content-length:
      - '63'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls?head=acme%3Atotals&state=open&per_page=100&page=1
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls?head=acme%3Atotals&state=open&per_page=100&page=1
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"title":"Add the cart","body":"## Summary\n\nAdd the cart","head":"totals","base":"main","draft":false}'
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
      - '104'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40255
    method: POST
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls
  response:
    body:
      string: '{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [], "type": null, "state": "open", "state_reason":
        null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [], "requested_teams": []}'
    headers:
      content-length:
      - '461'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls?head=acme%3Atotals&state=open&per_page=100&page=1
  response:
    body:
      string: '[{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [], "type": null, "state": "open", "state_reason":
        null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [], "requested_teams": []}]'
    headers:
      content-length:
      - '463'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:12 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls/1
  response:
    body:
      string: '{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [], "type": null, "state": "open", "state_reason":
        null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [], "requested_teams": []}'
    headers:
      content-length:
      - '461'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:13 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"assignees":["ada"]}'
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
      - '21'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40255
    method: POST
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/issues/1/assignees
  response:
    body:
      string: '{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [{"login": "ada"}], "type": null, "state":
        "open", "state_reason": null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"}}'
    headers:
      content-length:
      - '339'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:13 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls/1
  response:
    body:
      string: '{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [{"login": "ada"}], "type": null, "state":
        "open", "state_reason": null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [], "requested_teams": []}'
    headers:
      content-length:
      - '477'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"reviewers":["mira"],"team_reviewers":[]}'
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
      - '42'
      content-type:
      - application/json
      host:
      - 127.0.0.1:40255
    method: POST
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls/1/requested_reviewers
  response:
    body:
      string: '{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [{"login": "ada"}], "type": null, "state":
        "open", "state_reason": null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [{"login": "mira"}], "requested_teams": []}'
    headers:
      content-length:
      - '494'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop
  response:
    body:
      string: '{"private": false, "archived": false, "has_issues": true, "full_name":
        "acme/shop", "html_url": "http://127.0.0.1:40255/acme/shop", "default_branch":
        "main", "permissions": {"pull": true, "push": true}}'
    headers:
      content-length:
      - '202'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/user
  response:
    body:
      string: '{"login": "ada"}'
    headers:
      content-length:
      - '16'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/branches/main
  response:
    body:
      string: '{"commit": {"sha": "5060290c5dea1a109de6954e2e95e482578da7d0"}}'
    headers:
      content-length:
      - '63'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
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
      - 127.0.0.1:40255
    method: GET
    uri: http://127.0.0.1:40255/api/v3/repos/acme/shop/pulls?head=acme%3Atotals&state=open&per_page=100&page=1
  response:
    body:
      string: '[{"id": 1, "number": 1, "html_url": "http://127.0.0.1:40255/acme/shop/pull/1",
        "user": {"login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd
        the cart", "labels": [], "assignees": [{"login": "ada"}], "type": null, "state":
        "open", "state_reason": null, "pull_request": {"html_url": "http://127.0.0.1:40255/acme/shop/pull/1"},
        "head": {"ref": "totals", "repo": {"full_name": "acme/shop"}}, "base": {"ref":
        "main"}, "requested_reviewers": [{"login": "mira"}], "requested_teams": []}]'
    headers:
      content-length:
      - '496'
      content-type:
      - application/json
      date:
      - Tue, 29 Dec 2026 13:57:14 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
version: 1
