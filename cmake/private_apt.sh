# shellcheck shell=bash
# An apt with a state of its own, which needs no root and leaves the machine's apt alone.

# Usage: private_apt STATE ARCHITECTURE [OPTION]... Sets `apt` to the command, and updates its lists.
private_apt() {
  mkdir -p "$1"/{lists,archives}/partial
  touch "$1/status"
  apt=(apt-get -qq -o APT::Architecture="$2" -o APT::Architectures="$2" -o Acquire::Languages=none
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$1" -o Dir::Cache="$1" -o Dir::State::status="$1/status" "${@:3}")
  "${apt[@]}" update
}

# Usage: debian_apt STATE deb|deb-src RELEASE. The same for one release, from the mirror that this
# machine's apt uses. STATE is emptied first.
debian_apt() {
  local mirror
  # shellcheck disable=SC2016 # The variable is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || fail "apt knows no Debian mirror, from which to fetch packages of $3"
  rm -rf "$1"
  mkdir -p "$1/sources.list.d"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >"$1/sources.list"
  private_apt "$1" amd64 -o APT::Update::Error-Mode=any \
    -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts="$1/sources.list.d"
}
