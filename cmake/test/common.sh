# shellcheck shell=bash disable=SC2034  # The scripts that read this use its variables.
# Sets `root` and `build`, and enters an empty folder that is removed at the end.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

# Usage: check_prefix PREFIX. It must hold all that was built and all the data, and work.
check_prefix() {
  local data path
  data=$("$1/bin/gnomon" --print-data-dir)
  [[ $data == "$1/share/gnomon" ]] || fail "the data is taken from $data"
  for path in baselines bench/scenes conformance/scenes docs goldens README.md; do
    diff -rq "$root/$path" "$data/$path"
  done
  diff <(cd "$build" && GLOBIGNORE='*/*/*-reference.exe' && ls gnomon-driver-* windows/*/gnomon-driver-*.exe) \
    <(cd "$1/libexec/gnomon" && ls gnomon-driver-* windows/*/*)
  diff <(cd "$build" && ls gnomon gnomon-bench gnomon-driver-*) <(ls "$1/bin")
  diff "$root/conformance/tools/cli/completion.bash" "$1/share/bash-completion/completions/gnomon"
  [[ -z $(find "$1" -xtype l -o -lname '/*') ]] || fail "a link leads nowhere, or out of the prefix"

  PATH=$1/bin:$PATH gnomon run 'world.box.*' --driver osmesa:llvmpipe \
    --baseline "$data/baselines/osmesa-llvmpipe.txt"
  grep -Eq '"known_device": ?true' gnomon-out/results.json || fail "the baselines are not found"
  "$1/bin/gnomon" record -- "$build/tests/shadow_program"
  "$1/bin/gnomon-bench" --benchmark_list_tests | grep fill/thin_volumes/osmesa
}
