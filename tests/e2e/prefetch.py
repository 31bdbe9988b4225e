"""Installs the largest real parts while nvccw is being built."""

import os

import rig

for version in rig.TOOLKITS:
    rig.toolkit(version)
rig.gxx(15)
rig.gxx(16)
rig.clangxx(21)
rig.wheel_toolkit()
rig.torch_headers()
rig.toolkit("newest")
if os.getuid() == 0:
    rig.debian_root("trixie", "g++", "g++-13", "g++-12")
