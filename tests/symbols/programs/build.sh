#!/bin/sh
# usage: build.sh SOURCE FOLDER CC...
# Builds the tests' binaries from one source, each with nm's listing of it.
set -eu
source=$1 folder=$2
shift 2
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"

"$@" -g -fPIE -pie -Wl,--build-id=0xaabbccdd "$source" -o pie
"$@" -g -fPIE -pie -Wl,--build-id=0x11223344 -Dinner=other "$source" -o other-build
"$@" -g -fno-PIE -no-pie -Wl,--build-id=none "$source" -o fixed
"$@" -g -fPIC -shared -Wl,--build-id=0x55667788 -Dinner=_ZN4shop4Cart3addEi "$source" -o libtiny.so

for binary in pie fixed; do
  objcopy --only-keep-debug "$binary" "$binary.debug"
  objcopy --strip-all --add-gnu-debuglink="$binary.debug" "$binary" "$binary.stripped"
done
for binary in pie fixed libtiny.so; do
  nm "$binary" >"$binary.nm"
done
nm --print-size --demangle libtiny.so >sized.nm
nm --print-file-name --line-numbers pie >decorated.nm

# Stripped, with its symbols compressed inside it.
xz --keep pie.debug
objcopy --strip-all --add-section .gnu_debugdata=pie.debug.xz pie pie.mini

printf '%s\n' '0000000000000000 A fixed_percpu_data' 'ffffffff81000000 T _stext' \
  'ffffffff81000000 T startup_64' 'ffffffff81000100 t schedule' 'ffffffff81000200 T _etext' \
  'ffffffffc0000000 t ext4_sync	[ext4]' >kallsyms
xz --keep kallsyms
gzip --keep kallsyms
head -c 60 kallsyms.xz >cut-short.xz
touch ../programs.stamp
