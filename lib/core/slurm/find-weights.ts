/**
 * Bash that defines `find_weights REFERENCE`, which prints the folder of a path or of a Hub name in the
 * cluster's cache, and `has_weights FOLDER`. Only safetensors count: other formats can hold code.
 */
export const FIND_WEIGHTS = `find_weights() {
  case $1 in /*) echo "$1"; return ;; esac
  local home=\${HF_HOME:-\${XDG_CACHE_HOME:-$HOME/.cache}/huggingface}
  local repository=\${HF_HUB_CACHE:-$home/hub}/models--\${1/\\//--}
  if [ -f "$repository/refs/main" ]; then echo "$repository/snapshots/$(cat "$repository/refs/main")"; fi
}
has_weights() { [ -r "$1/config.json" ] && compgen -G "$1/model*.safetensors" >/dev/null; }`;
