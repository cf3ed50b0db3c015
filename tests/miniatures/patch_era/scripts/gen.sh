#!/bin/bash
# Like the real one, it checks no exit status.
[ "$1" = -v ] && version=$2
cd "$(dirname "$0")/../pytorch"
patch -p1 <"../patch/pytorch${version}_npu.patch"
cp -r "../pytorch$version/src/"* .
exit 0
