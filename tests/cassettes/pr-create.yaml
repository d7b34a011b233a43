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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop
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
        true, "full_name": "acme/shop", "html_url": "http://127.0.0.1:45037/acme/shop",
        "size": 1, "default_branch": "main", "permissions": {"admin": false, "pull":
        true, "push": true}}'
    headers:
      content-length:
      - '1845'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/user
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
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/branches/main
  response:
    body:
      string: '{"name": "", "_links": {"html": "", "self": ""}, "protection": {},
        "protected": false, "protection_url": "", "commit": {"url": "", "node_id":
        "", "html_url": "", "comments_url": "", "commit": {"author": null, "committer":
        null, "comment_count": 0, "message": "", "tree": {"sha": "", "url": ""}, "url":
        ""}, "author": null, "committer": null, "parents": [], "sha": "d66b1d1a22b70b4d9721ad981e5cd77eeea73097"}}'
    headers:
      content-length:
      - '408'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls?state=open&head=acme%3Atotals&per_page=100
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls?state=open&head=acme%3Atotals&per_page=100
  response:
    body:
      string: '[]'
    headers:
      content-length:
      - '2'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: POST
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls
  response:
    body:
      string: '{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "additions":
        0, "changed_files": 0, "comments": 0, "commits": 0, "deletions": 0, "mergeable":
        null, "mergeable_state": "", "merged": false, "maintainer_can_modify": false,
        "merged_by": null, "review_comments": 0, "id": 1, "number": 1, "html_url":
        "http://127.0.0.1:45037/acme/shop/pull/1", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}, "title": "Add the cart", "body":
        "## Summary\n\nAdd the cart", "labels": [], "assignees": [], "state": "open",
        "head": {"label": "", "sha": "", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "login": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": ""}, "ref": "totals", "repo":
        {"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "html_url": "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url":
        "", "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "",
        "merges_url": "", "milestones_url": "", "name": "", "notifications_url": "",
        "owner": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "private": false, "pulls_url": "", "releases_url": "", "stargazers_url":
        "", "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null, "full_name":
        "acme/shop"}}, "base": {"label": "", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "full_name": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null}, "sha": "",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "ref": "main"}, "requested_reviewers": [], "requested_teams":
        []}'
    headers:
      content-length:
      - '5612'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls?state=open&head=acme%3Atotals&per_page=100
  response:
    body:
      string: '[{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "id":
        1, "number": 1, "html_url": "http://127.0.0.1:45037/acme/shop/pull/1", "user":
        {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd the cart",
        "labels": [], "assignees": [], "state": "open", "head": {"label": "", "sha":
        "", "user": null, "ref": "totals", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "git_commits_url": "", "git_refs_url":
        "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id": 0, "node_id":
        "", "issue_comment_url": "", "issue_events_url": "", "issues_url": "", "keys_url":
        "", "labels_url": "", "languages_url": "", "merges_url": "", "milestones_url":
        "", "name": "", "notifications_url": "", "owner": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "login": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": ""}, "private": false, "pulls_url":
        "", "releases_url": "", "stargazers_url": "", "statuses_url": "", "subscribers_url":
        "", "subscription_url": "", "tags_url": "", "teams_url": "", "trees_url":
        "", "url": "", "clone_url": "", "default_branch": "", "forks": 0, "forks_count":
        0, "git_url": "", "has_downloads": false, "has_issues": false, "has_projects":
        false, "has_wiki": false, "has_pages": false, "homepage": null, "language":
        null, "archived": false, "disabled": false, "mirror_url": null, "open_issues":
        0, "open_issues_count": 0, "license": null, "pushed_at": null, "size": 0,
        "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers": 0, "watchers_count":
        0, "created_at": null, "updated_at": null, "full_name": "acme/shop"}}, "base":
        {"label": "", "repo": {"archive_url": "", "assignees_url": "", "blobs_url":
        "", "branches_url": "", "collaborators_url": "", "comments_url": "", "commits_url":
        "", "compare_url": "", "contents_url": "", "contributors_url": "", "deployments_url":
        "", "description": null, "downloads_url": "", "events_url": "", "fork": false,
        "forks_url": "", "full_name": "", "git_commits_url": "", "git_refs_url": "",
        "git_tags_url": "", "hooks_url": "", "html_url": "", "id": 0, "node_id": "",
        "issue_comment_url": "", "issue_events_url": "", "issues_url": "", "keys_url":
        "", "labels_url": "", "languages_url": "", "merges_url": "", "milestones_url":
        "", "name": "", "notifications_url": "", "owner": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "login": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": ""}, "private": false, "pulls_url":
        "", "releases_url": "", "stargazers_url": "", "statuses_url": "", "subscribers_url":
        "", "subscription_url": "", "tags_url": "", "teams_url": "", "trees_url":
        "", "url": "", "clone_url": "", "default_branch": "", "forks": 0, "forks_count":
        0, "git_url": "", "has_downloads": false, "has_issues": false, "has_projects":
        false, "has_wiki": false, "has_pages": false, "homepage": null, "language":
        null, "archived": false, "disabled": false, "mirror_url": null, "open_issues":
        0, "open_issues_count": 0, "license": null, "pushed_at": null, "size": 0,
        "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers": 0, "watchers_count":
        0, "created_at": null, "updated_at": null}, "sha": "", "user": null, "ref":
        "main"}, "requested_reviewers": [], "requested_teams": []}]'
    headers:
      content-length:
      - '4757'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:27 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls/1
  response:
    body:
      string: '{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "additions":
        0, "changed_files": 0, "comments": 0, "commits": 0, "deletions": 0, "mergeable":
        null, "mergeable_state": "", "merged": false, "maintainer_can_modify": false,
        "merged_by": null, "review_comments": 0, "id": 1, "number": 1, "html_url":
        "http://127.0.0.1:45037/acme/shop/pull/1", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}, "title": "Add the cart", "body":
        "## Summary\n\nAdd the cart", "labels": [], "assignees": [], "state": "open",
        "head": {"label": "", "sha": "", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "login": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": ""}, "ref": "totals", "repo":
        {"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "html_url": "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url":
        "", "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "",
        "merges_url": "", "milestones_url": "", "name": "", "notifications_url": "",
        "owner": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "private": false, "pulls_url": "", "releases_url": "", "stargazers_url":
        "", "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null, "full_name":
        "acme/shop"}}, "base": {"label": "", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "full_name": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null}, "sha": "",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "ref": "main"}, "requested_reviewers": [], "requested_teams":
        []}'
    headers:
      content-length:
      - '5612'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:28 GMT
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
      - 127.0.0.1:45037
    method: POST
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/issues/1/assignees
  response:
    body:
      string: '{"assignee": null, "closed_at": null, "comments": 0, "comments_url":
        "", "events_url": "", "node_id": "", "labels_url": "", "milestone": null,
        "repository_url": "", "locked": false, "url": "", "created_at": "", "updated_at":
        "", "id": 1, "number": 1, "html_url": "http://127.0.0.1:45037/acme/shop/pull/1",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd the cart",
        "labels": [], "assignees": [{"avatar_url": "", "events_url": "", "followers_url":
        "", "following_url": "", "gists_url": "", "gravatar_id": null, "html_url":
        "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}], "type": null, "state": "open",
        "state_reason": null, "pull_request": {"diff_url": null, "patch_url": null,
        "url": null, "html_url": "http://127.0.0.1:45037/acme/shop/pull/1"}}'
    headers:
      content-length:
      - '1243'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:28 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls/1
  response:
    body:
      string: '{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "additions":
        0, "changed_files": 0, "comments": 0, "commits": 0, "deletions": 0, "mergeable":
        null, "mergeable_state": "", "merged": false, "maintainer_can_modify": false,
        "merged_by": null, "review_comments": 0, "id": 1, "number": 1, "html_url":
        "http://127.0.0.1:45037/acme/shop/pull/1", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}, "title": "Add the cart", "body":
        "## Summary\n\nAdd the cart", "labels": [], "assignees": [{"avatar_url": "",
        "events_url": "", "followers_url": "", "following_url": "", "gists_url": "",
        "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": "", "login": "ada"}], "state":
        "open", "head": {"label": "", "sha": "", "user": {"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "login": "", "organizations_url":
        "", "received_events_url": "", "repos_url": "", "site_admin": false, "starred_url":
        "", "subscriptions_url": "", "type": "", "url": ""}, "ref": "totals", "repo":
        {"archive_url": "", "assignees_url": "", "blobs_url": "", "branches_url":
        "", "collaborators_url": "", "comments_url": "", "commits_url": "", "compare_url":
        "", "contents_url": "", "contributors_url": "", "deployments_url": "", "description":
        null, "downloads_url": "", "events_url": "", "fork": false, "forks_url": "",
        "git_commits_url": "", "git_refs_url": "", "git_tags_url": "", "hooks_url":
        "", "html_url": "", "id": 0, "node_id": "", "issue_comment_url": "", "issue_events_url":
        "", "issues_url": "", "keys_url": "", "labels_url": "", "languages_url": "",
        "merges_url": "", "milestones_url": "", "name": "", "notifications_url": "",
        "owner": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "private": false, "pulls_url": "", "releases_url": "", "stargazers_url":
        "", "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null, "full_name":
        "acme/shop"}}, "base": {"label": "", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "full_name": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null}, "sha": "",
        "user": {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "login": "", "organizations_url": "", "received_events_url": "", "repos_url":
        "", "site_admin": false, "starred_url": "", "subscriptions_url": "", "type":
        "", "url": ""}, "ref": "main"}, "requested_reviewers": [], "requested_teams":
        []}'
    headers:
      content-length:
      - '5941'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:29 GMT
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
      - 127.0.0.1:45037
    method: POST
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls/1/requested_reviewers
  response:
    body:
      string: '{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "id":
        1, "number": 1, "html_url": "http://127.0.0.1:45037/acme/shop/pull/1", "user":
        {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd the cart",
        "labels": [], "assignees": [{"avatar_url": "", "events_url": "", "followers_url":
        "", "following_url": "", "gists_url": "", "gravatar_id": null, "html_url":
        "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}], "state": "open", "head": {"label":
        "", "sha": "", "user": null, "ref": "totals", "repo": {"archive_url": "",
        "assignees_url": "", "blobs_url": "", "branches_url": "", "collaborators_url":
        "", "comments_url": "", "commits_url": "", "compare_url": "", "contents_url":
        "", "contributors_url": "", "deployments_url": "", "description": null, "downloads_url":
        "", "events_url": "", "fork": false, "forks_url": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null, "full_name":
        "acme/shop"}}, "base": {"label": "", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "full_name": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null}, "sha": "",
        "user": null, "ref": "main"}, "requested_reviewers": [{"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "mira"}], "requested_teams": []}'
    headers:
      content-length:
      - '5414'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:29 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop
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
        true, "full_name": "acme/shop", "html_url": "http://127.0.0.1:45037/acme/shop",
        "size": 1, "default_branch": "main", "permissions": {"admin": false, "pull":
        true, "push": true}}'
    headers:
      content-length:
      - '1845'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:30 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/user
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
      - Wed, 30 Dec 2026 01:26:30 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/branches/main
  response:
    body:
      string: '{"name": "", "_links": {"html": "", "self": ""}, "protection": {},
        "protected": false, "protection_url": "", "commit": {"url": "", "node_id":
        "", "html_url": "", "comments_url": "", "commit": {"author": null, "committer":
        null, "comment_count": 0, "message": "", "tree": {"sha": "", "url": ""}, "url":
        ""}, "author": null, "committer": null, "parents": [], "sha": "d66b1d1a22b70b4d9721ad981e5cd77eeea73097"}}'
    headers:
      content-length:
      - '408'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:30 GMT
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
      - 127.0.0.1:45037
    method: GET
    uri: http://127.0.0.1:45037/api/v3/repos/acme/shop/pulls?state=open&head=acme%3Atotals&per_page=100
  response:
    body:
      string: '[{"_links": {"comments": {"href": ""}, "commits": {"href": ""}, "statuses":
        {"href": ""}, "html": {"href": ""}, "issue": {"href": ""}, "review_comments":
        {"href": ""}, "review_comment": {"href": ""}, "self": {"href": ""}}, "assignee":
        null, "closed_at": null, "comments_url": "", "commits_url": "", "created_at":
        "", "diff_url": "", "node_id": "", "issue_url": "", "merge_commit_sha": null,
        "merged_at": null, "milestone": null, "patch_url": "", "review_comment_url":
        "", "review_comments_url": "", "statuses_url": "", "locked": false, "updated_at":
        "", "url": "", "author_association": "COLLABORATOR", "auto_merge": null, "id":
        1, "number": 1, "html_url": "http://127.0.0.1:45037/acme/shop/pull/1", "user":
        {"avatar_url": "", "events_url": "", "followers_url": "", "following_url":
        "", "gists_url": "", "gravatar_id": null, "html_url": "", "id": 0, "node_id":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": "",
        "login": "ada"}, "title": "Add the cart", "body": "## Summary\n\nAdd the cart",
        "labels": [], "assignees": [{"avatar_url": "", "events_url": "", "followers_url":
        "", "following_url": "", "gists_url": "", "gravatar_id": null, "html_url":
        "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "ada"}], "state": "open", "head": {"label":
        "", "sha": "", "user": null, "ref": "totals", "repo": {"archive_url": "",
        "assignees_url": "", "blobs_url": "", "branches_url": "", "collaborators_url":
        "", "comments_url": "", "commits_url": "", "compare_url": "", "contents_url":
        "", "contributors_url": "", "deployments_url": "", "description": null, "downloads_url":
        "", "events_url": "", "fork": false, "forks_url": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null, "full_name":
        "acme/shop"}}, "base": {"label": "", "repo": {"archive_url": "", "assignees_url":
        "", "blobs_url": "", "branches_url": "", "collaborators_url": "", "comments_url":
        "", "commits_url": "", "compare_url": "", "contents_url": "", "contributors_url":
        "", "deployments_url": "", "description": null, "downloads_url": "", "events_url":
        "", "fork": false, "forks_url": "", "full_name": "", "git_commits_url": "",
        "git_refs_url": "", "git_tags_url": "", "hooks_url": "", "html_url": "", "id":
        0, "node_id": "", "issue_comment_url": "", "issue_events_url": "", "issues_url":
        "", "keys_url": "", "labels_url": "", "languages_url": "", "merges_url": "",
        "milestones_url": "", "name": "", "notifications_url": "", "owner": {"avatar_url":
        "", "events_url": "", "followers_url": "", "following_url": "", "gists_url":
        "", "gravatar_id": null, "html_url": "", "id": 0, "node_id": "", "login":
        "", "organizations_url": "", "received_events_url": "", "repos_url": "", "site_admin":
        false, "starred_url": "", "subscriptions_url": "", "type": "", "url": ""},
        "private": false, "pulls_url": "", "releases_url": "", "stargazers_url": "",
        "statuses_url": "", "subscribers_url": "", "subscription_url": "", "tags_url":
        "", "teams_url": "", "trees_url": "", "url": "", "clone_url": "", "default_branch":
        "", "forks": 0, "forks_count": 0, "git_url": "", "has_downloads": false, "has_issues":
        false, "has_projects": false, "has_wiki": false, "has_pages": false, "homepage":
        null, "language": null, "archived": false, "disabled": false, "mirror_url":
        null, "open_issues": 0, "open_issues_count": 0, "license": null, "pushed_at":
        null, "size": 0, "ssh_url": "", "stargazers_count": 0, "svn_url": "", "watchers":
        0, "watchers_count": 0, "created_at": null, "updated_at": null}, "sha": "",
        "user": null, "ref": "main"}, "requested_reviewers": [{"avatar_url": "", "events_url":
        "", "followers_url": "", "following_url": "", "gists_url": "", "gravatar_id":
        null, "html_url": "", "id": 0, "node_id": "", "organizations_url": "", "received_events_url":
        "", "repos_url": "", "site_admin": false, "starred_url": "", "subscriptions_url":
        "", "type": "", "url": "", "login": "mira"}], "requested_teams": []}]'
    headers:
      content-length:
      - '5416'
      content-type:
      - application/json
      date:
      - Wed, 30 Dec 2026 01:26:30 GMT
      server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
version: 1
