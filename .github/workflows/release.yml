# Builds the wheels, the source distribution and the programs of a release, and keeps them as artifacts.
# It publishes nothing.
name: release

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
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: pip install -c python/requirements.txt maturin numpy pytest
      - if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: maturin sdist -o dist
      # The wheel and the archive take every LICENSE-* file. The source distribution links nothing, so it comes first.
      - name: Gather the notices of the linked crates
        run: |
          cargo install --locked --features cli cargo-about@0.9.3
          cargo about generate --locked --fail --workspace --target "$TARGET" \
            -c .github/about.toml .github/about.hbs -o LICENSE-THIRD-PARTY
      - name: Build for glibc 2.17
        if: runner.os == 'Linux'
        run: |
          pip install -c python/requirements.txt ziglang cargo-zigbuild
          maturin build --release --zig --compatibility manylinux2014 --target "$TARGET" -o dist
          cargo zigbuild --release --locked --target "$TARGET.2.17"
      - name: Build
        if: runner.os != 'Linux'
        run: |
          maturin build --release --target "$TARGET" -o dist
          cargo build --release --locked --target "$TARGET"
      - name: Test
        run: |
          pip install dist/*.whl
          pytest -q python/tests
          echo 5 17 | "target/$TARGET/release/bestplay" solve hide-and-seek
      - name: Pack the program
        run: |
          program=bestplay
          [[ $RUNNER_OS != Windows ]] || program=bestplay.exe
          tar -czf "dist/bestplay-$TARGET.tar.gz" LICENSE-* -C "target/$TARGET/release" "$program"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist
