#!/bin/sh
# Installs this bundle, or replaces an earlier one. The data folder is not touched.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

case ${1:-} in -*)
  echo "Usage: $0 [FOLDER]    The folder is /opt/milbench by default."
  exit
  ;;
esac

bundle=$(cd "$(dirname "$0")" && pwd)
folder=${1:-/opt/milbench}
umask 022

if command -v sha256sum >/dev/null; then sums=sha256sum; else sums="shasum -a 256"; fi
(cd "$bundle" && $sums --check --quiet SHA256SUMS) || fail "The bundle is damaged. Copy and unpack it again."
"$bundle/bin/milbench" --version >/dev/null ||
  fail "MilBench does not run here. Make the bundle on a machine of this kind or, if Node was not found, install it."
[ ! -e "$folder/program" ] || [ -f "$folder/program/scripts/milbench.mjs" ] ||
  fail "$folder/program is not MilBench. Name another folder."
mkdir -p "$folder/bin" && [ -w "$folder" ] || fail "Run this as root, or name a folder of your own."

draft=$(mktemp -d "$folder/.install.XXXXXX")
trap 'rm -rf "$draft"' EXIT
cp -R "$bundle/program" "$bundle/bin/milbench" "$draft/"
chmod -R a+rX,go-w "$draft/program" "$draft/milbench"
[ ! -e "$folder/program" ] || mv "$folder/program" "$draft/earlier"
mv "$draft/program" "$folder/program"
mv "$draft/milbench" "$folder/bin/milbench"
echo "Installed. Start it with: $folder/bin/milbench serve"
