# shellcheck shell=bash
# Sourced from the repository's root by tests/run and .ci/run.

# shellcheck source=packaging/install/dependencies.sh
source packaging/install/dependencies.sh

export NVCCW_TEST_RIG=${NVCCW_TEST_RIG:-/var/tmp/nvccw-rig}
test_python=$NVCCW_TEST_RIG/python/bin/python

install_test_prerequisites() {
  if [[ $EUID != 0 ]]; then
    echo "The tests enter mount namespaces and Debian roots, which takes root." >&2
    exit 1
  fi
  install_apt_packages "${apt_build_packages[@]}" doctest-dev g++-11 clang-14 ccache debootstrap \
    fish zsh meson strace zlib1g-dev python3-venv shellcheck git
  if ! "$test_python" -c 'import jsonschema, mypy, pytest, ruff, xdist' 2> /dev/null; then
    python3 -m venv "$NVCCW_TEST_RIG/python"
    "$test_python" -m pip install -q pytest pytest-xdist jsonschema 'ruff==0.17.*' 'mypy==2.5.*'
  fi
}
