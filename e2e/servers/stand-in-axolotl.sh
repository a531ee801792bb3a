#!/bin/bash
# Stands in for Axolotl 0.21.0: it prints the same lines and leaves the same files, and trains nothing.
# A test steers it with a file named stand-in in the base model's folder, which is read again at every step:
#   hold=N        wait after step N; a checkpoint that is asked for meanwhile is still saved, unless deaf=1
#   fault=KIND    at step $at (2 by default): oom, nan, watchdog or torn; before the first step: config
set -eu
if [[ $1 == --version ]]; then echo "axolotl, version 0.21.0"; exit; fi
config=$2
setting() { sed -n "s/^$1: //p" "$config"; }
base=$(setting base_model) output=$(setting output_dir) last=$(setting max_steps) every=$(setting save_steps)
steer() { hold= fault= deaf= at=2; if [[ -f $base/stand-in ]]; then source "$base/stand-in"; fi; }
info() { echo "[$(printf '%(%F %T)T'),000] [${2:-INFO}] [axolotl.train] $1"; }
bar() { printf '\r%3d%%|██        | %d/%d [00:01<00:%02d,  1.09s/it]' $((100 * $1 / $2)) "$1" "$2" $((($2 - $1) % 60)) >&2; }
report() { printf '\r%45s\r' '' >&2; echo "$1"; }
echo "$* (telemetry off: ${AXOLOTL_DO_NOT_TRACK:-no})" >>calls.txt

if [[ $1 == preprocess ]]; then exit; fi
if [[ $1 == merge-lora ]]; then
  mkdir "$output/merged"
  find "$base" -maxdepth 1 -type f ! -name '*.safetensors' -exec cp -t "$output/merged" {} +
  echo "the base model's template" >"$output/merged/chat_template.jinja"
  cat "$base/model.safetensors" "$output/adapter_model.safetensors" >"$output/merged/model.safetensors"
  exit
fi

steer
if [[ $fault == config ]]; then
  cat >&2 <<'TEXT'
pydantic_core._pydantic_core.ValidationError: 1 validation error for AxolotlConfigWCapabilities
  Value error, warmup_steps and warmup_ratio are mutually exclusive [type=value_error]
TEXT
  exit 1
fi
for data in $(sed -n 's/^  - path: //p' "$config"); do test -s "$data"; done
mkdir -p "$output"
cp "$base/config.json" "$output"
echo "the trained template" >"$output/chat_template.jinja"

step=$(find "$output" -maxdepth 1 -name 'checkpoint-*' | sed 's/.*-//' | sort -n | tail -n 1)
if [[ $step && ! -f $output/checkpoint-$step/trainer_state.json ]]; then
  echo "ValueError: Can't find a valid checkpoint at $output/checkpoint-$step" >&2
  exit 1
fi
step=${step:-0}

save() {
  info "Saving model checkpoint to $output/checkpoint-$step"
  mkdir -p "$output/checkpoint-$step"
  printf '{\n  "global_step": %d,\n  "log_history": [\n    {\n      "step": 1\n    }\n  ],\n  "max_steps": %d,\n  "save_steps": 1\n}\n' \
    "$step" "$last" >"$output/checkpoint-$step/trainer_state.json"
}
save_if_asked() {
  if [[ -f $output/axolotl_checkpoint.save && ! $deaf ]]; then rm "$output/axolotl_checkpoint.save"; save; fi
}
validate() {
  if ! grep -q '^test_datasets:' "$config"; then return; fi
  info "Running evaluation step..."
  echo >&2; bar 0 3; printf '\033[A\n' >&2
  report "{'eval_loss': '$((30000 / (step + 5)))e-3', 'eval_runtime': '1.228', 'epoch': 0}"
}

printf '\rLoading weights: 100%%|██████████| 272/272 [00:00<00:00, 3482.92it/s]\n' >&2
bar 0 "$last"
validate
while ((step < last)); do
  step=$((step + 1))
  steer
  loss="$((24000 / (step + 3) + step * 37 % 200))e-3" norm=19.79
  if ((step >= at)); then
    case $fault in
      oom) echo "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB." >&2; exit 1 ;;
      nan) loss=0 norm=nan ;;
      torn) mkdir "$output/checkpoint-$step"; echo "OSError: [Errno 28] No space left on device" >&2; exit 1 ;;
      watchdog) info "Loss is too high, stopping training (loss_watchdog_threshold)" WARNING; break ;;
    esac
  fi
  bar "$step" "$last"
  report "{'loss': '$loss', 'grad_norm': '$norm', 'learning_rate': '$((200 * (last - step + 1) / last))e-06', 'ppl': '290.5', 'tokens/total': 256, 'epoch': '0.1111'}"
  bar "$step" "$last"
  if ((step % every == 0 || step == last)); then validate; save; fi
  save_if_asked
  while [[ $hold == "$step" ]]; do sleep 0.3; steer; save_if_asked; done
done
report "{'train_runtime': '17.46', 'train_steps_per_second': '0.344', 'train_loss': '1.685', 'epoch': '0.6667'}"
info "Training completed! Saving trained model to $output."
if [[ $(setting adapter) ]]; then weights=adapter_model; else weights=model; fi
echo "trained in $PWD for $config" >"$output/$weights.safetensors"
