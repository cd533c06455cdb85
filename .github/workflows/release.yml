name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: release

jobs:
  test:
    name: Lint and test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    env:
      CODEKEEP_SHARED: /tmp/test-data
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make test-data lint test

  build:
    name: Build and audit on ${{ matrix.runner }}
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: make advisories
      - run: make unsigned ADVISORIES=dist/advisories
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: unsigned-${{ matrix.runner }}
          path: dist/unsigned

  rebuild:
    name: Rebuild and compare on ${{ matrix.runner }}
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: unsigned-${{ matrix.runner }}
          path: dist/unsigned
      - run: make reproduce RELEASE=dist/unsigned

  wheel:
    name: Wheel
    uses: ./.github/workflows/wheel.yml
    permissions:
      contents: read

  sign:
    name: Sign
    needs: [test, rebuild, wheel]
    uses: ./.github/workflows/sign.yml
    permissions:
      contents: read
      id-token: write # for the keyless certificate

  draft:
    name: Draft the release, and fetch it back
    needs: sign
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to create a draft, and to see one
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist/release
      - run: make draft RELEASE=dist/release FETCHED=dist/draft
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: draft
          path: dist/draft

  verify:
    name: Verify and scan the draft
    environment: scan
    needs: draft
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    env:
      RELEASE: dist/draft
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: draft
          path: dist/draft
      - run: make venv
      - run: unshare --user --map-current-user --net make verify
        env:
          IDENTITY: ${{ github.server_url }}/${{ github.repository }}/.github/workflows/sign.yml@${{ github.ref }}
          ISSUER: https://token.actions.githubusercontent.com
          VERSION: ${{ github.ref_name }}
          COMMIT: ${{ github.sha }}
      - name: Install ClamAV
        run: |
          sudo apt-get install -y -qq clamav
          sudo systemctl stop clamav-freshclam
          sudo freshclam
      - run: make scan
        env:
          VIRUSTOTAL_API_KEY: ${{ secrets.VIRUSTOTAL_API_KEY }}

  publish:
    name: Publish
    needs: verify
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write # to publish the draft
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: draft
          path: dist/verified
      - run: make publish RELEASE=dist/verified
