name: Set up
description: Python, micromamba, and what the audit's namespaces need
runs:
  using: composite
  steps:
    - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
    - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      with:
        micromamba-version: 2.9.0-0
        init-shell: none
    - name: Install what the audit and the package tests run, and allow user namespaces
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq bubblewrap strace
        sudo apt-get install -y -qq --no-install-recommends lintian rpm skopeo umoci
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
