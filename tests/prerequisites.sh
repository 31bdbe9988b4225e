# shellcheck shell=bash
# Sourced from the repository's root by tests/run and .ci/run.

# shellcheck source=packaging/install/dependencies.sh
source packaging/install/dependencies.sh

usual_rig=/var/tmp/nvccw-rig
[[ $EUID == 0 ]] || usual_rig+=-$EUID
export NVCCW_TEST_RIG=${NVCCW_TEST_RIG:-$usual_rig}
test_python=$NVCCW_TEST_RIG/python/bin/python

# These ask for root, through sudo, only where a package is missing.
install_unit_prerequisites() {
  install_apt_packages "${apt_build_packages[@]}" doctest-dev
}

install_lint_prerequisites() {
  install_unit_prerequisites
  install_apt_packages python3-venv shellcheck git
  if ! "$test_python" -c 'import hypothesis, jsonschema, mypy, pyte, pytest, rattler, ruff, xdist' 2> /dev/null; then
    python3 -m venv "$NVCCW_TEST_RIG/python"
    "$test_python" -m pip install -q -c tests/constraints.txt pytest pytest-xdist pyte jsonschema \
      hypothesis ruff mypy py-rattler types-PyYAML
  fi
}

install_test_prerequisites() {
  install_lint_prerequisites
  install_apt_packages g++-11 clang-14 ccache debootstrap fish zsh meson strace zlib1g-dev \
    g++-mingw-w64-x86-64-posix autoconf automake libtool cargo librust-cc-dev clangd pci.ids libc6-i386 \
    e2fsprogs
}
