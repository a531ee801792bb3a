import { FIND_WEIGHTS } from "./find-weights";
import { batchHeader, type JobRequest } from "./header";
import { renderScript } from "./render-script";
import type { ClusterSettings } from "./settings";

export const KEY_FILE = "key";
export const ADDRESS_FILE = "address";

const TEMPLATE = `{{ header | trusted }}
set +x
umask 077
{{ findWeights | trusted }}

data_in() {
  find -L "$1" -maxdepth 1 -type f -regex '.*\\.\\(safetensors\\|json\\|jinja\\|model\\|txt\\)' "\${@:2}"
}

reference={{ weights | sh }}
MILBENCH_NAME={{ servedName | sh }}
folder=$(find_weights "$reference")
if has_weights "$folder"; then
  # The server sees a model's data alone, and fetches nothing, so no flaw in it can run the model's code.
  MILBENCH_WEIGHTS={{ viewFolder | sh }}
  mkdir -p "$MILBENCH_WEIGHTS"
  data_in "$folder" -exec ln -sf -t "$MILBENCH_WEIGHTS" {} +
  for link in "$MILBENCH_WEIGHTS"/*; do [ -e "$folder/\${link##*/}" ] || rm -f "$link"; done
  export HF_HUB_OFFLINE=1
else
  [[ $reference != /* ]] || { echo "MilBench: the node cannot read the weights." >&2; exit 1; }
  MILBENCH_WEIGHTS=$reference
fi
MILBENCH_CHAT_TEMPLATE=$MILBENCH_WEIGHTS/chat_template.jinja
[ -f "$MILBENCH_CHAT_TEMPLATE" ] || MILBENCH_CHAT_TEMPLATE=

# The address by which the rest of the cluster knows this node.
MILBENCH_ADDRESS=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*NodeAddr=\\([^ ]*\\).*/\\1/p') || true
MILBENCH_ADDRESS=\${MILBENCH_ADDRESS:-$SLURMD_NODENAME}

# Prints the state (0A is listening) and the owner of each socket on a port.
sockets_on() {
  awk -v port="$(printf ':%04X$' "$1")" '$2 ~ port { print $4, $8 }' /proc/net/tcp* || true
}
free_port() {
  local port
  until port=$((20000 + RANDOM % 12000)); [ -z "$(sockets_on "$port")" ]; do :; done
  echo "$port"
}
MILBENCH_PORT=$(free_port)
MILBENCH_SPARE_PORT=$(free_port)
MILBENCH_GPUS={{ gpus | sh }}
MILBENCH_KEY=$(cat ${KEY_FILE}); rm ${KEY_FILE}
export MILBENCH_WEIGHTS MILBENCH_CHAT_TEMPLATE MILBENCH_ADDRESS MILBENCH_PORT MILBENCH_SPARE_PORT
export MILBENCH_NAME MILBENCH_GPUS MILBENCH_KEY

(
set +u
{{ command | trusted }}
) &
server=$!

# Another user could take the port first, so it is announced only once this account listens on it.
until grep -qx "0A $UID" <<<"$(sockets_on "$MILBENCH_PORT")"; do
  kill -0 "$server" 2>/dev/null || { echo "MilBench: the serving command ended." >&2; exit 1; }
  sleep 0.2
done

checksum=
folder=$(find_weights "$reference")
if has_weights "$folder"; then
  checksum=$(cd "$folder" && data_in . -print0 |
    xargs -0 -n 1 -P 4 sha256sum | LC_ALL=C sort -k 2 | sha256sum | cut -d ' ' -f 1)
fi
echo "$MILBENCH_ADDRESS $MILBENCH_PORT $checksum" >${ADDRESS_FILE}.new
mv ${ADDRESS_FILE}.new ${ADDRESS_FILE}
wait "$server"
`;

export function servingScript(
  settings: ClusterSettings,
  request: JobRequest,
  model: { weights: string; servedName: string },
): string {
  const header = batchHeader(settings, request);
  const values = {
    header,
    findWeights: FIND_WEIGHTS,
    command: settings.serveCommand,
    gpus: request.gpusPerNode,
  };
  return renderScript(TEMPLATE, {
    ...values,
    ...model,
    viewFolder: `${settings.workFolder}/serving/${model.servedName}`,
  });
}

/** What the job wrote once it was listening, or null if that is not an address. */
export function readAddress(text: string): { node: string; port: number; checksum: string | null } | null {
  const [, node, port, checksum = null] = /^([\w:][\w.:-]*) (\d{1,5}) ([0-9a-f]{64})?\n$/.exec(text) ?? [];
  return node ? { node, port: Number(port), checksum } : null;
}

const CAUSES: [sign: RegExp, cause: string][] = [
  [
    /out of memory|OutOfMemory|oom.kill|No available memory|KV cache memory/i,
    "The model does not fit in memory. Ask for more GPUs.",
  ],
  [/trust.remote.code/i, "The model needs code of its own, which MilBench never runs."],
  [
    /must be divisible by tensor parallel/i,
    "The model cannot be split over that number of GPUs. Ask for 1, 2, 4 or 8.",
  ],
  [
    /architectures? .* not supported|unsupported architecture|unknown model architecture/i,
    "The cluster's server does not know this kind of model.",
  ],
  [
    /GatedRepo|RepositoryNotFound|LocalEntryNotFound|cannot read the weights/,
    "The node could not find or download the weights.",
  ],
  [/Address already in use|couldn't bind/i, "Another program took the port first. Serve the model again."],
  [
    /(command|: \S+:) not found/,
    "A program that the serving command needs is missing. Tell an administrator.",
  ],
];

/** A fixed sentence, never the log's own words: a server's log could hold what it was asked. */
export function servingFailure(log: string): string {
  return (
    CAUSES.find(([sign]) => sign.test(log))?.[1] ??
    "The server stopped by itself. An administrator can read its log."
  );
}
