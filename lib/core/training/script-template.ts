/** What follows the cluster's header in a training job's batch script. */
export const TRAINING_SCRIPT = `{{ header | trusted }}

export PYTHONUNBUFFERED=1 WANDB_MODE=disabled
STAGES={{ stages.length | sh }}
axolotl_version=unknown

# Prints the step and the planned steps of a stage's newest complete checkpoint.
saved_steps() {
  local state
  for state in "stage-$1"/output/checkpoint-*/trainer_state.json; do
    is_whole "$state" || continue
    awk -F '[:,]' '/^  "global_step"/ { step = $2 } /^  "max_steps"/ { last = $2 }
      END { print step + 0, last + 0 }' "$state"
  done | sort -n | awk '{ newest = $0 } END { print newest ? newest : "0 0" }'
}

# The trainer writes this file last, and its closing brace last of all.
is_whole() { grep -qsx '}' "$1"; }

is_trained() {
  local step last
  read -r step last < <(saved_steps "$1")
  ((last > 0 && step >= last))
}

progress() {
  local stage
  for stage in $(seq "$STAGES"); do saved_steps "$stage"; done
}

launch() {
{% if processes > 1 %}
  # Tokenize once, while no other process can time out waiting for it.
  "\${WRAP[@]}" axolotl preprocess "$1"
{% endif %}
{% if nodes > 1 %}
  local hosts
  mapfile -t hosts < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
  srun --kill-on-bad-exit=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" \\
    "\${WRAP[@]}" axolotl train "$1" --launcher torchrun -- \\
    --nnodes {{ nodes | sh }} --nproc_per_node {{ processesPerNode | sh }} --rdzv_id "$SLURM_JOB_ID" --rdzv_backend c10d \\
    --rdzv_endpoint "\${hosts[0]}:$((20000 + SLURM_JOB_ID % 10000))"
{% elif distributed %}
  "\${WRAP[@]}" axolotl train "$1" --launcher torchrun -- --standalone --nproc_per_node {{ processesPerNode | sh }}
{% else %}
  "\${WRAP[@]}" axolotl train "$1" --launcher python
{% endif %}
}

train() {
  local stage=$1 output=stage-$1/output checkpoint step last
  mkdir -p "$output"
  # Axolotl would resume from the highest checkpoint, even from half of one.
  for checkpoint in "$output"/checkpoint-*/; do
    if [[ ! -d $checkpoint ]] || is_whole "$checkpoint/trainer_state.json"; then continue; fi
    echo "MilBench: $checkpoint is incomplete, and is moved aside."
    rm -rf "stage-$stage/incomplete"
    mv "$checkpoint" "stage-$stage/incomplete"
  done
  read -r step last < <(saved_steps "$stage")
  printf '\\nMilBench: stage %s of %s starts after step %s.\\n' "$stage" "$STAGES" "$step"
  launch "stage-$stage.yml"
  # Axolotl also exits with 0 when it stops early.
  if ! is_trained "$stage"; then
    read -r step last < <(saved_steps "$stage")
    printf '\\nMilBench: Axolotl stopped early. Its last checkpoint is at step %s of %s.\\n' "$step" "$last"
    return 1
  fi
  touch "stage-$stage/trained"
}

# Gathers a stage's whole model. The folder gets its name only when it is complete.
gather() {
  local stage=$1 output=stage-$1/output draft=stage-$1/draft file
  rm -rf "$draft" "$output/merged"
  if [[ $2 == adapter ]]; then
    printf '\\nMilBench: merging the adapter of stage %s.\\n' "$stage"
    "\${WRAP[@]}" axolotl merge-lora "stage-$stage.yml"
    mv "$output/merged" "$draft"
    # The merge copies whatever lies beside the base model, an earlier stage's checksums included.
    rm -f "$draft/SHA256SUMS"
  else
    mkdir "$draft"
    for file in "$output"/{config.json,generation_config.json,model*.safetensors*}; do
      if [[ -f $file ]]; then ln "$file" "$draft" 2>/dev/null || cp "$file" "$draft"; fi
    done
  fi
  # A merge copies the base model's tokenizer, which lacks the chat template that was trained.
  for file in "$output"/{chat_template.jinja,tokenizer*,special_tokens_map.json,added_tokens.json,vocab.*,merges.txt}; do
    if [[ -f $file ]]; then cp --remove-destination "$file" "$draft"; fi
  done
  local shards=model.safetensors index=$draft/model.safetensors.index.json
  if [[ -f $index ]]; then shards=$(grep -o '[^"]*\\.safetensors' "$index" | sort -u); fi
  for file in config.json $shards; do
    if [[ ! -s $draft/$file ]]; then printf '\\nMilBench: the weights lack %s.\\n' "$file"; return 1; fi
  done
  (cd "$draft" && find . -maxdepth 1 -type f -printf '%P\\0' | LC_ALL=C sort -z | xargs -0 sha256sum) >"stage-$stage/sums"
  mv "stage-$stage/sums" "$draft/SHA256SUMS"
  mv "$draft" "stage-$stage/model"
}

run_stages() {
{% if byHand %}
  sha256sum --check --quiet {{ manifest | sh }}
{% endif %}
{% for stage in stages %}
  [[ -f stage-{{ loop.index | sh }}/trained ]] || train {{ loop.index | sh }}
  [[ -d stage-{{ loop.index | sh }}/model ]] || gather {{ loop.index | sh }} {{ stage | sh }}
{% endfor %}
}

# A run that saved nothing new is left to its time limit: the next one would do no better.
requeue_when_saved() {
  local asked deadline=$((SECONDS + {{ saveSeconds | sh }})) output
  asked=$(progress)
  printf '\\nMilBench: the time limit is near, so a checkpoint is asked for.\\n'
  while ((SECONDS < deadline)); do
    if [[ $(progress) != "$asked" ]] && ! is_trained "$STAGES"; then break; fi
    for output in stage-*/output; do touch "$output/axolotl_checkpoint.save" 2>/dev/null || true; done
    sleep 1
  done
  if [[ $(progress) == "$progress_at_start" ]]; then
    printf '\\nMilBench: this run saved no new checkpoint, so it is not requeued.\\n'
  else
    printf '\\nMilBench: requeueing, to go on from the last checkpoint.\\n'
    scontrol requeue "$SLURM_JOB_ID"
  fi
}

write_results() {
  local status=$? stage sums=stage-$STAGES/model/SHA256SUMS
  set +e
  trap '' TERM
  kill $(jobs -p) 2>/dev/null
  {
    echo "MilBench training results"
    echo job {{ id | sh }}
    echo "slurm $SLURM_JOB_ID"
    echo "exit $status"
    echo "folder $PWD"
    echo "axolotl $axolotl_version"
    progress | awk '{ print "steps", $1, "of", $2 }'
    if [[ -f $sums ]]; then
      echo "checksum $(sha256sum <"$sums" | cut -d ' ' -f 1)"
      cat "$sums"
    fi
{% if byHand %}
    echo log
    cat {{ log | sh }}
    echo
{% endif %}
    echo "end of results"
  } >{{ results | sh }}.draft && mv {{ results | sh }}.draft {{ results | sh }}
  exit "$status"
}

rm -f {{ results | sh }} stage-*/output/axolotl_checkpoint.save
progress_at_start=$(progress)
trap write_results EXIT
trap 'exit 143' TERM
trap 'warned=1; requeue_when_saved &' USR1
printf '\\nMilBench: Slurm job %s starts, run %s.\\n' "$SLURM_JOB_ID" "$((\${SLURM_RESTART_COUNT:-0} + 1))"
axolotl_version=$("\${WRAP[@]}" axolotl --version | tail -n 1)
echo "$axolotl_version"

# Bash takes a signal only while it waits, and the signal ends that wait.
run_stages &
worker=$!
while warned=0 status=0; wait "$worker" || status=$?; ((warned)); do :; done
exit "$status"
`;
