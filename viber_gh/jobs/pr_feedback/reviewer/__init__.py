"""The reviewer's side of a pull request: their threads, the answers, and what changed since they looked."""
