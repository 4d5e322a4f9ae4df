#!/bin/sh
# Installs Debian 13's Blender into its own root folder, and ROOT/blender to start it.
# For Debian 12, whose Blender is too old for extensions. Needs root, 1.4 GB and two minutes.
set -eu
root=${1:?usage: install_blender.sh ROOT}
[ -x "$root/blender" ] && exit 0

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq debootstrap
# shellcheck disable=SC2016  # apt expands $(REPO_URI) itself
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
debootstrap --variant=minbase trixie "$root" "$mirror"
chroot "$root" apt-get install -y -qq --no-install-recommends blender \
    libgl1-mesa-dri libglx-mesa0 libegl-mesa0 libegl1 libgl1 \
    python3-numpy python3-requests python3-pytest
install -m 755 "$(dirname "$0")/start_blender.sh" "$root/blender"
