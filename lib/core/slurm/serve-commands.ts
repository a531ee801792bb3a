/**
 * vLLM's own key leaves routes such as /invocations open to the cluster's other users, and older releases
 * log each prompt at the level INFO.
 */
export const VLLM_COMMAND = `cat >milbench_guard.py <<'PYTHON'
import hmac, os
class DemandKey:
    def __init__(self, app):
        self.app, self.key = app, b"Bearer " + os.environb[b"MILBENCH_KEY"]
    async def __call__(self, scope, receive, send):
        given = dict(scope.get("headers", [])).get(b"authorization", b"")
        if scope["type"] == "lifespan" or hmac.compare_digest(given, self.key):
            return await self.app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401, "headers": []})
        await send({"type": "http.response.body"})
PYTHON
export PYTHONPATH="$PWD\${PYTHONPATH:+:$PYTHONPATH}" VLLM_LOGGING_LEVEL=WARNING VLLM_NO_USAGE_STATS=1
exec vllm serve "$MILBENCH_WEIGHTS" --served-model-name "$MILBENCH_NAME" \\
  --host "$MILBENCH_ADDRESS" --port "$MILBENCH_PORT" --middleware milbench_guard.DemandKey \\
  --tensor-parallel-size "$MILBENCH_GPUS" --load-format safetensors --generation-config vllm \\
  \${MILBENCH_CHAT_TEMPLATE:+--chat-template "$MILBENCH_CHAT_TEMPLATE"}`;

/** For processors alone. Ollama only converts the weights; docs/clusters.md explains each step. */
export const LLAMA_CPP_COMMAND = `mkdir -p scratch/model
cp -L "$MILBENCH_WEIGHTS"/* scratch/model/
python3 - <<'PYTHON'
import json
config = json.load(open("scratch/model/config.json"))
if "rope_theta" in (config.get("rope_parameters") or {}):
    config["rope_theta"] = config["rope_parameters"]["rope_theta"]
json.dump(config, open("scratch/model/config.json", "w"))
PYTHON
(
  export HOME="$PWD/scratch" OLLAMA_MODELS="$PWD/scratch/models" OLLAMA_NO_CLOUD=1
  export OLLAMA_HOST="127.0.0.1:$MILBENCH_SPARE_PORT"
  ollama serve &
  trap "kill $!" EXIT
  until ollama list >/dev/null 2>&1; do kill -0 $!; sleep 0.2; done
  echo "FROM $PWD/scratch/model" >scratch/Modelfile
  ollama create converted -f scratch/Modelfile
  mv "$(ollama show --modelfile converted | sed -n 's/^FROM //p')" scratch/model.gguf
)
export LLAMA_API_KEY="$MILBENCH_KEY"
exec llama-server --model scratch/model.gguf --alias "$MILBENCH_NAME" \\
  --host "$MILBENCH_ADDRESS" --port "$MILBENCH_PORT" --no-slots --no-webui \\
  --override-kv tokenizer.ggml.pre=str:gpt-2 \\
  \${MILBENCH_CHAT_TEMPLATE:+--jinja --chat-template-file "$MILBENCH_CHAT_TEMPLATE"}`;
