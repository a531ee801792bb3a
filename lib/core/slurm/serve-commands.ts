/** vLLM reads its key from the environment, logs no prompts unless asked to, and runs no code of a model's. */
export const VLLM_COMMAND = `export VLLM_API_KEY="$MILBENCH_KEY" VLLM_NO_USAGE_STATS=1
exec vllm serve "$MILBENCH_WEIGHTS" --served-model-name "$MILBENCH_NAME" \\
  --host "$MILBENCH_ADDRESS" --port "$MILBENCH_PORT" \\
  --tensor-parallel-size "$MILBENCH_GPUS" --load-format safetensors --generation-config vllm \\
  \${MILBENCH_CHAT_TEMPLATE:+--chat-template "$MILBENCH_CHAT_TEMPLATE"}`;

/** For processors alone. Ollama only converts the weights; docs/clusters.md explains each step. */
export const LLAMA_CPP_COMMAND = `mkdir -p scratch/model
cp -L "$MILBENCH_WEIGHTS"/*.json "$MILBENCH_WEIGHTS"/*.safetensors scratch/model/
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
