#!/bin/sh
# Starts the Blender that install_blender.sh put beside this file. It sees the current folder
# and /tmp; the mounts are private to it and go when it ends.
exec unshare --mount sh -euc '
    root=$1; shift
    for folder in /dev /proc /tmp "$PWD"; do
        mkdir -p "$root$folder"
        mount --rbind "$folder" "$root$folder"
    done
    exec chroot "$root" env --chdir="$PWD" PATH=/usr/bin:/bin blender "$@"
' sh "$(dirname "$(readlink -f "$0")")" "$@"
