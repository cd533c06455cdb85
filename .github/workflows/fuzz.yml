name: Fuzz

on:
  schedule:
    - cron: "35 3 * * 0"
  workflow_dispatch:

permissions: {}

concurrency:
  group: fuzz

jobs:
  fuzz:
    name: Fuzz our readers for longer
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      # The log spells out the input of any fault.
      - run: make fuzz DURATION=1800
