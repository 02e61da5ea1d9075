name: app

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, app: dist/Galton/Galton } # not the newest glibc, so that the app runs on more systems
          - { os: windows-latest, app: dist/Galton/Galton.exe }
          - { os: macos-latest, app: dist/Galton.app/Contents/MacOS/Galton }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install ".[app]"
      - run: python desktop/build.py
      - run: python desktop/smoke.py ${{ matrix.app }}
        env:
          SDL_VIDEODRIVER: dummy
      - uses: actions/upload-artifact@v7
        with:
          name: Galton-${{ runner.os }}
          path: dist/Galton-*
          compression-level: 0
          if-no-files-found: error
