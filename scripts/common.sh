# shellcheck shell=bash
# Set-up that the scripts share. It leaves the working folder alone and writes only to standard
# error, so that a script's own paths and output are the user's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
example=$root/data/examples/pipeline
jobs=$(nproc)

say() { printf '%s\n' "$*" >&2; }

# list_packages PURPOSE...
list_packages() {
  awk -v wanted=" $* " '
    /^\[/ { on = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
    on && NF && !/^#/ { print $1 }' "$root/scripts/packages"
}

# install_packages PURPOSE...
install_packages() {
  local missing sudo=()
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "This system has no apt. If a step fails, install its equivalents of these Debian packages:"
    list_packages "$@" | xargs | fold -s >&2
    return
  fi

  mapfile -t missing < <(list_packages "$@" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'))
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    sudo=(sudo)
    if ! command -v sudo >/dev/null; then
      say "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
  fi
  say "Installing ${missing[*]}"
  # One broken third-party source fails the update, and need not stop the install.
  "${sudo[@]}" apt-get update -qq >&2 || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" </dev/null >&2
}

# configure FOLDER [MESON-OPTION...]
configure() {
  local folder=$1 log mode=()
  shift
  if [[ -f $folder/build.ninja ]]; then
    [[ $(cat "$folder/options.txt" 2>/dev/null) != "$root $*" ]] || return 0
    mode=(--wipe)
  fi
  log=$(meson setup "${mode[@]}" "$@" "$folder" "$root" 2>&1) || { say "$log"; return 1; }
  echo "$root $*" >"$folder/options.txt"
}

# build FOLDER [TARGET...]
build() {
  local quiet=()
  [[ -t 2 ]] || quiet=(--quiet)
  ninja "${quiet[@]}" -j "$jobs" -C "$@" >&2
}

# build_product FOLDER: what would be installed, and no tests.
build_product() {
  local targets
  build "$1" build.ninja || return
  mapfile -t targets < <(python3 - "$1" <<'PYTHON'
import json, os, sys
with open(f"{sys.argv[1]}/meson-info/intro-targets.json") as file:
    for target in json.load(file):
        for path in target["filename"] if target["installed"] else []:
            print(os.path.relpath(os.path.realpath(path), os.path.realpath(sys.argv[1])))
PYTHON
  )
  build "$1" "${targets[@]}"
}

# The optimised build that scripts/run and scripts/test share.
release=$root/_build-release
configure_release() { configure "$release" --buildtype=release -Doptimization=2 "$@"; }

# run_tests FOLDER [MESON-TEST-OPTION...]: its last line is "N passed, N failed".
run_tests() {
  local folder=$1 status=0
  shift
  rm -f "$folder/meson-logs/testlog.json"
  { build "$folder" && meson test -C "$folder" --print-errorlogs "$@"; } || status=$?
  python3 "$root/scripts/count-tests" "$folder/meson-logs/testlog.json" "$status"
}
