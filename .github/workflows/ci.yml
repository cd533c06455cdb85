name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  CODEKEEP_SHARED: /tmp/test-data

jobs:
  test:
    name: Lint and test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 2 # the gate compares with the parent commit
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make test-data
      - run: make lint lint-workflows gate
      - run: make test
      - run: make accuracy
      - run: make fuzz

  audit:
    name: Audit, and rehearse the release
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      security-events: write # to upload the audit's SARIF
      actions: read # for that upload, in a private repository
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make test-data
      - run: make rehearse
      - run: make test-shipped
      - if: ${{ !cancelled() && hashFiles('dist/audit/audit.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
        with:
          sarif_file: dist/audit/audit.sarif
          category: audit

  agents:
    name: Inside the coding agents
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make test-agents

  arm64:
    name: Build and audit on arm64
    runs-on: ubuntu-24.04-arm
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make unsigned

  wheel:
    name: Wheel
    uses: ./.github/workflows/wheel.yml
    permissions:
      contents: read
