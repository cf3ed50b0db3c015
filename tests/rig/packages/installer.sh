#!/bin/bash
# A stand-in for one of Huawei's installers, which is as strict as they are said to be. A tar file follows the script.
set -eu
component=@COMPONENT@ version=@VERSION@ machine=@MACHINE@ layout=@LAYOUT@

if [ "$(id -u)" = 0 ]; then
    root=/usr/local/Ascend record=/etc/Ascend/ascend_cann_install.info logs=/var/log/ascend_seclog
else
    root=$HOME/Ascend record=$HOME/Ascend/ascend_cann_install.info logs=$HOME/var/log/ascend_seclog
fi
mkdir -p "$logs"
log() { echo "[$component] [$(date '+%F %T.%N')] $*" | tee -a "$logs/ascend_${component}_install.log"; }
fail() { log "[ERROR] $*"; exit 1; }

quiet= install= for_all=
for option; do
    case $option in
        --quiet) quiet=1 ;;
        --install) install=1 ;;
        --install-for-all) for_all=1 ;;
        --install-path=/*) root=${option#*=} ;;
        --nox11 | --force) ;;
        *) fail "unsupported parameter: $option" ;;
    esac
done
[ "$install" ] || fail "one of --install, --full or --devel is needed"
[ "$quiet" ] || fail "the licence was not accepted"
[ "$(uname -m)" = "$machine" ] || fail "this package is for $machine"
[[ $root =~ ^[A-Za-z0-9./_-]+$ ]] || fail "the path $root holds a character that is not allowed"
if [ -f "$record" ] && ! grep -qxF "Install_Path=$root" "$record"; then
    fail "--install-path does not agree with $record"
fi
mkdir -p "$root"
folder=$root
while [ "$for_all" ] && [ "$folder" != / ]; do
    (((0$(stat -c %a "$folder") & 0755) == 0755)) || fail "$folder must have at least mode 755 for --install-for-all"
    [ "$(id -u)" != 0 ] || [ "$(stat -c %u "$folder")" = 0 ] || fail "$folder does not belong to root"
    folder=$(dirname "$folder")
done

payload=$(mktemp -d)
trap 'rm -rf "$payload"' EXIT
tail -n +"$(($(grep -anx -m1 '# payload' "$0" | cut -d: -f1) + 1))" "$0" | tar -xz --no-same-owner -C "$payload"

if [ "$layout" = old ]; then
    tree=$root/ascend-toolkit/$version home=$root/ascend-toolkit/latest
else
    tree=$root/cann-$version home=$root/cann-$version
fi
if [[ $component == kernels || $component == nnal ]]; then
    grep -qsx "version=$version" "$tree/$machine-linux/ascend_toolkit_install.info" ||
        fail "install the toolkit $version first"
    chmod -R u+w "$tree"
fi
source "$payload/install.sh"

find "$root" -mindepth 1 -type d -exec chmod "$([ "$for_all" ] && echo 555 || echo 550)" {} +
chmod u+w "$root"/*
mkdir -p "$(dirname "$record")"
echo "Install_Path=$root" >"$record"
log "[INFO] $component $version was installed from $payload"
exit 0
# payload
