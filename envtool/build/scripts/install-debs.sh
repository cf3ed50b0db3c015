#!/bin/sh
# Installs the .deb files in FOLDER, in an order that apt works out, and fails unless the system is then consistent.
# With CHANGES, it also copies every file that it changed there, for a later stage to take without the packages.
# Usage: install-debs.sh FOLDER [CHANGES]
set -eu
umask 0022
export DEBIAN_FRONTEND=noninteractive PATH=/usr/sbin:/usr/bin DPKG_DEB_THREADS_MAX=1
folder=$(realpath "$1")

touch "$folder"
sleep 1 # so that a changed file is newer on every file system
find "$folder" -name '*.deb' | sort | xargs --no-run-if-empty \
    apt-get install --yes --no-install-recommends -o APT::Sandbox::User=root -o Dpkg::Use-Pty=0
apt-get check
test -z "$(dpkg --audit | tee /dev/stderr)"
find /var/log -type f -delete
rm -f /var/cache/ldconfig/aux-cache /var/cache/debconf/*-old /var/lib/dpkg/*-old

if [ $# -gt 1 ]; then
    mkdir "$2"
    find / -xdev \( -path /tmp -o -path /dev -o -path /proc -o -path /sys -o -path "$2" \) -prune -o \
        -cnewer "$folder" \( ! -type d -o -empty \) -print0 |
        xargs --null --no-run-if-empty cp --archive --parents --target-directory="$2"
fi
