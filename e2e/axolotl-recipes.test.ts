import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { jsonLines } from "@/e2e/support/exam";
import { ALLOWED_SETTINGS } from "@/lib/core/recipes/allowed-settings";
import { stageConfig, stageYaml } from "@/lib/core/recipes/axolotl-config";
import { checkRecipe } from "@/lib/core/recipes/check-recipe";
import { RECIPE_FAULTS } from "@/lib/core/recipes/log-faults";
import { PRESETS } from "@/lib/core/recipes/presets";
import { METHODS, SHARDINGS, STAGE_KINDS, trainingRecipe } from "@/lib/core/recipes/recipe";

/** The Python of an Axolotl installation, and a folder that holds SmolLM2-135M-Instruct. */
const { AXOLOTL_PYTHON: python, AXOLOTL_MODEL: model } = process.env;

const data = { type: "set", id: "any" };
const PATHS = {
  baseModel: "base",
  trainFile: "t.jsonl",
  validationFile: "v.jsonl",
  outputDir: "out",
  preparedDir: "no",
};
const recipeOf = (stage, resources) =>
  trainingRecipe.parse({ base: { type: "path", path: "/base" }, stages: [{ data, ...stage }], resources });

const EVERY_SETTING = [
  [
    {},
    "cosine_min_lr_ratio: 0.1\nwarmup_ratio: 0.1\nweight_decay: 0.01\nadam_epsilon: 1e-8\nneftune_noise_alpha: 5",
  ],
  [
    {},
    "saves_per_epoch: 2\nevals_per_epoch: 2\neval_batch_size: 1\nexcess_length_strategy: drop\ntf32: true",
  ],
  [
    {},
    "lora_target_modules: [q_proj]\nlora_modules_to_save: [lm_head]\npeft_use_dora: true\nload_in_8bit: true",
  ],
  [{}, 'eot_tokens: ["no"]\nspecial_tokens: {pad_token: "on"}\nfp16: true'],
  [
    { gpusPerNode: 2, sharding: "fsdp" },
    "fsdp_config: {transformer_layer_cls_to_wrap: Layer, offload_params: true}",
  ],
  ...["optimizer", "lr_scheduler", "attn_implementation"].flatMap((key) =>
    ALLOWED_SETTINGS[key].options.map((value) => [{}, `${key}: ${value}`]),
  ),
];

function* acceptedRecipes() {
  for (const [name, { base, stages, resources }] of Object.entries(PRESETS))
    yield [
      name,
      trainingRecipe.parse({ base, resources, stages: stages.map((stage) => ({ ...stage, data })) }),
    ];
  for (const [resources, extra] of EVERY_SETTING) yield [extra, recipeOf({ kind: "chat", extra }, resources)];
  const machines = [
    { gpusPerNode: 0 },
    ...SHARDINGS.flatMap((sharding) =>
      ["ampere", "volta"].map((gpuGeneration) => ({ gpusPerNode: 2, sharding, gpuGeneration })),
    ),
  ];
  const stages = STAGE_KINDS.flatMap((kind) =>
    METHODS.flatMap((method) => [true, false].map((packing) => ({ kind, method, packing }))),
  );
  for (const [stage, resources] of stages.flatMap((stage) => machines.map((machine) => [stage, machine]))) {
    const recipe = recipeOf(stage, resources);
    if (checkRecipe(recipe).refusals.length === 0) yield [JSON.stringify([stage, resources]), recipe];
  }
}

const turn = (role, content) => ({ role, content });
const asked = [turn("system", "Be brief."), turn("user", "Name a tree.")];
const chat = [
  { messages: [...asked, turn("assistant", "Oak"), turn("user", "Another."), turn("assistant", "Elm")] },
];
const text = Array.from({ length: 150 }, (_, n) => `Rule ${n}.`).join(" ");
const PREPARED = {
  chat: [{ kind: "chat" }, chat],
  plain: [{ kind: "chat", chatTemplate: "plain" }, chat],
  alpaca: [{ kind: "alpaca" }, chat],
  dpo: [
    { kind: "dpo" },
    [{ messages: asked, chosen: turn("assistant", "Oak"), rejected: turn("assistant", "No") }],
  ],
  pretraining: [{ kind: "pretraining" }, [{ text }]],
  longChat: [{ kind: "chat" }, [{ messages: [turn("user", text), turn("assistant", "So")] }]],
  longDpo: [
    { kind: "dpo" },
    [{ messages: asked, chosen: turn("assistant", text), rejected: turn("assistant", "No") }],
  ],
  otherEnd: [{ kind: "chat", method: "full", extra: 'special_tokens: {eos_token: "<|endoftext|>"}' }, chat],
};

describe.skipIf(!python || !model)("real Axolotl", () => {
  const cases = {};
  const configs = {};
  let said;
  let log;

  beforeAll(async () => {
    const folder = mkdtempSync(path.join(os.tmpdir(), "milbench-axolotl-"));
    for (const [name, recipe] of acceptedRecipes()) {
      expect(checkRecipe(recipe).refusals).toEqual([]);
      for (const index of recipe.stages.keys()) {
        cases[`${name} ${index}`] = { yaml: stageYaml(recipe, index, PATHS), resources: recipe.resources };
        configs[`${name} ${index}`] = stageConfig(recipe, index, PATHS);
      }
    }
    for (const [name, [stage, rows]] of Object.entries(PREPARED)) {
      const file = `${name}.jsonl`;
      writeFileSync(path.join(folder, file), jsonLines(rows));
      const recipe = recipeOf({ ...stage, sequenceLength: 64 }, { gpusPerNode: 0, cpusPerNode: 1 });
      const paths = {
        baseModel: model,
        trainFile: file,
        validationFile: file,
        outputDir: name,
        preparedDir: name,
      };
      cases[name] = { prepare: true, yaml: stageYaml(recipe, 0, paths) };
    }
    writeFileSync(path.join(folder, "cases.json"), JSON.stringify(cases));
    const env = { ...process.env, AXOLOTL_DO_NOT_TRACK: "1", HF_HUB_OFFLINE: "1", HF_HOME: folder };
    const script = path.join(import.meta.dirname, "support/check-axolotl.py");
    const options = { cwd: folder, env, maxBuffer: 1e8, timeout: 890_000 };
    const { stdout, stderr } = await promisify(execFile)(
      python,
      [script, "cases.json", "answers.json"],
      options,
    );
    log = stdout + stderr;
    said = JSON.parse(readFileSync(path.join(folder, "answers.json"), "utf8"));
    rmSync(folder, { recursive: true });
  }, 900_000);

  test("knows every key that MilBench writes or allows", () => {
    const keys = new Set([ALLOWED_SETTINGS, ...Object.values(configs)].flatMap(Object.keys));
    expect([...keys].filter((key) => !said.keys.includes(key))).toEqual([]);
  });

  test("accepts every preset and combination that the form accepts, and reads the values that were meant", () => {
    const names = Object.keys(configs);
    expect(names.length).toBeGreaterThan(150);
    expect(
      names.flatMap((name) => (said.answers[name].error ? `${name}: ${said.answers[name].error}` : [])),
    ).toEqual([]);
    for (const name of names) expect(said.answers[name].config).toEqual(configs[name]);
  });

  test.each(["chat", "plain", "alpaca"])(
    "trains the replies of %s rows, each with its end of turn",
    (name) => {
      expect(said.answers[name]).toEqual({ trained: ["Oak<|im_end|>Elm<|im_end|>"], validationRows: 1 });
    },
  );

  test("keeps all of a text, and ends a preferred reply", () => {
    // Its sequences come back shuffled.
    const letters = (all) => [...all].sort().join("");
    expect(letters(said.answers.pretraining.trained.join(""))).toBe(letters(`${text}<|im_end|>`));
    expect(said.answers.dpo).toEqual({ trained: ["Oak<|im_end|>"], validationRows: 1 });
  });

  test("stops at a row that is too long, and warns of an untrained end of turn, in words that are recognised", () => {
    const [tooLong, endOfTurn] = RECIPE_FAULTS;
    expect(said.answers.longChat.error).toMatch(tooLong.pattern);
    expect(said.answers.longDpo.error).toMatch(tooLong.pattern);
    expect(log).toMatch(endOfTurn.pattern);
  });
});
