name: Matrix

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  entries:
    runs-on: ubuntu-24.04
    outputs:
      names: ${{ steps.read.outputs.names }}
    steps:
      - uses: actions/checkout@v4
      - id: read
        shell: bash
        run: |
          . ci/lib/setup.sh
          # shellcheck disable=SC2119 # its argument is optional
          need_python
          names=$("$venv/bin/python" ci/lib/entries.py --published | jq --raw-input --null-input --compact-output '[inputs]')
          echo "names=$names" >>"$GITHUB_OUTPUT"

  emulated:
    needs: entries
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        name: ${{ fromJSON(needs.entries.outputs.names) }}
    env:
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      # Root is for debootstrap and the network namespace. The runner image has conda.
      - run: sudo env "PATH=$PATH:$CONDA/bin" ci/matrix "$NAME"
      - if: ${{ !cancelled() }}
        run: .deps/python-environment/bin/mpikinds-report pack "results/matrix/$NAME" -o "packed/$NAME"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: column-${{ matrix.name }}
          path: packed

  # Set the repository variable GPU_ENTRIES to entries of the matrix, and GPU_VENDOR if it is not cuda.
  hardware:
    if: ${{ vars.GPU_ENTRIES != '' }}
    runs-on: [self-hosted, linux]
    timeout-minutes: 360
    env:
      GPU: ${{ vars.GPU_VENDOR || 'cuda' }}
      NAMES: ${{ vars.GPU_ENTRIES }}
    steps:
      - uses: actions/checkout@v4
      - run: |
          for name in $NAMES; do
            ci/matrix "$name" || status=1
            .deps/python-environment/bin/mpikinds-report pack "results/matrix/$name" -o "packed/$name-hardware" || status=1
          done
          exit "${status:-0}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: column-hardware
          path: packed

  site:
    needs: [emulated, hardware]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: column-*
          merge-multiple: true
          # A column whose job failed keeps its committed results.
          path: reports/published
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v4
