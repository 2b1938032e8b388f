#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It is the same for every assignment.
set -euo pipefail

root=${AUTOGRADER_ROOT:-/autograder}
grader=$root/source/dist/autograder.js
node_releases=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}
node_line=latest-v24.x
export PATH=$root/node/bin:$PATH DEBIAN_FRONTEND=noninteractive

fail() {
  echo "setup.sh: $1" >&2
  exit 1
}

install_packages() {
  local missing=() package
  (($# > 0)) || return 0
  command -v apt-get >/dev/null ||
    fail "this base image has no apt, so $* cannot be installed. In Gradescope's autograder settings, choose an Ubuntu image."
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    fail "apt could not install ${missing[*]}. Check the rubric's \"packages\", and that the base image is Ubuntu 22.04 or later."
}

# As "engines" in package.json. Node 21 and the first releases of 22 lack functions that Node 20.20 has.
has_suitable_node() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 20) ? 0 : 1);' 2>/dev/null
}

install_node() {
  local architecture folder line archive
  case $(uname -m) in
    x86_64) architecture=x64 ;;
    aarch64) architecture=arm64 ;;
    *) fail "there is no Node for $(uname -m)." ;;
  esac
  folder=$(mktemp -d)
  curl -fsSL --retry 3 -o "$folder/sums" "${node_releases%/}/$node_line/SHASUMS256.txt"
  line=$(grep -m 1 -E " node-v[0-9.]+-linux-$architecture\.tar\.[gx]z$" "$folder/sums") ||
    fail "$node_releases/$node_line lists no Node for linux-$architecture."
  archive=${line##* }
  curl -fsSL --retry 3 -o "$folder/$archive" "${node_releases%/}/$node_line/$archive"
  (cd "$folder" && sha256sum --check --quiet <<<"$line") || fail "$archive does not match its published checksum."
  mkdir -p "$root/node"
  tar -xf "$folder/$archive" -C "$root/node" --strip-components=1 --no-same-owner
  rm -rf "$folder"
  hash -r
}

# A practice zip asks for no more than this, and has no right to install packages.
if [[ ${1:-} == --node ]]; then
  has_suitable_node || { echo "Downloading Node into $root/node, once." >&2; install_node; }
  exit
fi

[[ -f $grader ]] || fail "$grader is missing. Upload the zip that \`rubricate pack\` makes, or run \`npm run build\` first."
has_suitable_node || { install_packages ca-certificates curl xz-utils; install_node; }
list=$(node "$grader" "$root" --packages)
mapfile -t packages < <(printf %s "$list")
install_packages "${packages[@]}"
node "$grader" "$root" --self-test
