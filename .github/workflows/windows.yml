name: Windows

# Builds nvccw with MSVC, and tries it with the real cl.exe: the usual builds, five users' stories,
# a PyTorch extension and a portable Python. Start it from the Actions page.
on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, windows-2025]
        cuda: ["13.0", "13.2"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: >-
          python tests/windows/check_this_pc.py --work "${{ runner.temp }}/w"
          --cuda ${{ matrix.cuda }} --change-settings
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: log-${{ matrix.runner }}-${{ matrix.cuda }}
          path: ${{ runner.temp }}/w/commands.log
