# This workflow has not been run. docs/setup.md says what it needs first.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

jobs:
  build:
    name: Build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read # the code
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the package
        run: |
          python3 -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/bin/pip" install --quiet --only-binary :all: --require-hashes --requirement locks/uv.txt
          "$RUNNER_TEMP/tools/bin/uv" build
      - name: Check that the tag names the package's version
        run: test -f "dist/viber_gh-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # This job can publish, so it runs none of the project's code.
  publish:
    name: Publish
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write # trusted publishing
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@cef221092ed1bacb1cc03d23a2d87d1d172e277b # v1.14.0

  tag:
    name: Move the Action's tag
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the tag
    steps:
      - name: Point the major version's tag at this release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          git="repos/$GITHUB_REPOSITORY/git"
          if gh api --silent "$git/ref/tags/$major"; then
            gh api --silent --method PATCH "$git/refs/tags/$major" --raw-field "sha=$GITHUB_SHA" --field force=true
          else
            gh api --silent --method POST "$git/refs" --raw-field "ref=refs/tags/$major" --raw-field "sha=$GITHUB_SHA"
          fi
