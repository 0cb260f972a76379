# shellcheck shell=bash
# Finds or installs the project's tools. Each comes from PATH if it is there, else from conda-forge,
# else from rustup, cargo or the system. What is installed goes into a cache outside the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
CACHE=${CREDENCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/credence}
export PATH="$CACHE/cargo/bin:$CACHE/conda/bin:$PATH"
RUST_VERSION=1.96.0
WASM=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "$*" >&2
  exit 1
}

# Fails if there is no conda of any kind, so that the caller can try another way.
from_conda() {
  local manager verb=create
  manager=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  [ -d "$CACHE/conda/conda-meta" ] && verb=install
  echo "Installing $*" >&2
  "$manager" "$verb" --yes --quiet --prefix "$CACHE/conda" --override-channels --channel conda-forge "$@" >&2 && hash -r
}

from_cargo() { cargo install --locked --root "$CACHE/cargo" "$@" && hash -r; }

from_apt() {
  local sudo=()
  has apt-get || return 1
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq && "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$@" >/dev/null
}

need_build_tools() {
  { has rustc && [ -d "$(rustc --print target-libdir --target $WASM)" ]; } ||
    from_conda "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION" ||
    { has rustup && rustup target add $WASM; } ||
    fail "Install rustup or micromamba, then run this again."
  has trunk || from_conda trunk || from_cargo trunk
  has wasm-opt || from_conda binaryen || from_cargo wasm-opt
  has openssl || from_conda openssl || from_apt openssl || fail "Install openssl."
  local version
  version=$(sed -n 's/^wasm-bindgen = { version = "=\([0-9.]*\)".*/\1/p' Cargo.toml)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    from_cargo "wasm-bindgen-cli@$version" --bin wasm-bindgen
  # Trunk builds offline, so the crates must be here already.
  cargo fetch --locked --quiet
}

need_chromium() {
  has npm || from_conda nodejs || from_apt nodejs npm || fail "Install Node.js 20 or later."
  [ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ] ||
    npm ci --prefix tests/browser --no-audit --no-fund
  [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome || from_apt chromium ||
    fail "Install Chromium, or set CHROMIUM to its path."
}

need_firefox() {
  [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || from_apt firefox-esr || from_conda firefox ||
    fail "Install Firefox, or set FIREFOX to its path."
  has geckodriver || from_conda geckodriver || from_cargo geckodriver
}

# WebKitGTK is Safari's engine on Linux. It has no headless mode, so it gets a display of its own.
need_webkit() {
  { has WebKitWebDriver && has Xvfb; } || from_apt webkit2gtk-driver xvfb ||
    fail "Install WebKitGTK's WebDriver (WebKitWebDriver) and Xvfb."
}

# need_python NAME PACKAGE...: Python 3.12 or later with these packages, in $CACHE/NAME.
need_python() {
  local home=$CACHE/$1 python=python3
  shift
  [ "$(cat "$home/packages" 2>/dev/null)" = "$*" ] && return
  if ! python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
    from_conda python=3.12 || fail "Install Python 3.12 or later, with its venv module."
    python=$CACHE/conda/bin/python3
  fi
  "$python" -m venv --clear "$home" && "$home/bin/pip" install --quiet "$@" && echo "$*" >"$home/packages"
}

need_linters() {
  { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt
  has shellcheck || from_conda shellcheck || from_apt shellcheck || fail "Install shellcheck."
  need_python linters 'ruff==0.17.8' 'mypy==2.5.0'
}
