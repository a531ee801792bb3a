import { mkdtemp, readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { afterAll, expect, test } from "vitest";
import { addedToken, tinyLlama, writeFiles } from "@/e2e/tiny-llama";
import { convertToGguf } from "./index";

const scratch = await mkdtemp(path.join(os.tmpdir(), "milbench-convert-"));
afterAll(() => rm(scratch, { recursive: true }));

async function convert(files, options) {
  const folder = await writeFiles(await mkdtemp(path.join(scratch, "model-")), files);
  await convertToGguf(folder, `${folder}.gguf`, options);
  return `${folder}.gguf`;
}

const inspect = async (files, options) => gguf(await convert(files, options), { allowLocalFile: true });
const withFiles = (files) => ({ ...tinyLlama(), ...files });
const withConfig = (config) => tinyLlama({ config });

test.each([{ dtype: "BF16" }, { dtype: "F16" }, { sharded: true }])(
  "widens %j to the very file that float32 weights give",
  async (options) => {
    const expected = await readFile(await convert(tinyLlama()));
    expect((await readFile(await convert(tinyLlama(options), { float32: true }))).equals(expected)).toBe(
      true,
    );
  },
);

test("keeps the matrices' format, widens the norms and stores tied embeddings once", async () => {
  const { tensorInfos } = await inspect(tinyLlama({ dtype: "BF16", config: { tie_word_embeddings: true } }));
  const byName = Object.fromEntries(tensorInfos.map((tensor) => [tensor.name, tensor]));
  expect(byName["blk.1.attn_k.weight"]).toMatchObject({
    shape: [64n, 32n],
    dtype: GGMLQuantizationType.BF16,
  });
  expect(byName["output_norm.weight"].dtype).toBe(GGMLQuantizationType.F32);
  expect(byName["output.weight"]).toBeUndefined();
});

test.each([
  [{ chat_template: "plain" }, undefined, "plain"],
  [{ chat_template: ["tools", "default"].map((name) => ({ name, template: name })) }, undefined, "default"],
  [{ chat_template: "outdated" }, "own file", "own file"],
  [{}, undefined, undefined],
])("finds the chat template in %j and %j", async (settings, file, expected) => {
  const files = withFiles({ "tokenizer_config.json": JSON.stringify(settings), "chat_template.jinja": file });
  expect((await inspect(files)).metadata["tokenizer.chat_template"]).toBe(expected);
});

test("adds the opening token only where the tokenizer does, and keeps every way to end", async () => {
  const single = [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }];
  const files = tinyLlama({ tokenizer: { post_processor: { type: "TemplateProcessing", single } } });
  const { metadata } = await inspect({ ...files, "generation_config.json": '{"eos_token_id": [7, 260]}' });
  expect(metadata).toMatchObject({
    "tokenizer.ggml.add_bos_token": true,
    "tokenizer.ggml.bos_token_id": 259,
    "tokenizer.ggml.eos_token_id": 260,
    "tokenizer.ggml.eot_token_id": 7,
  });
  expect((await inspect(tinyLlama())).metadata["tokenizer.ggml.add_bos_token"]).toBe(false);
});

test("accepts a padding token that has no embedding", async () => {
  const { metadata } = await inspect(tinyLlama({ tokenizer: { added_tokens: [addedToken(288, "<pad>")] } }));
  expect(metadata["tokenizer.ggml.tokens"]).toHaveLength(288);
});

const weights = tinyLlama()["model.safetensors"];
const withShapes = (editShapes) => tinyLlama({ editShapes });
const withoutWeights = (name) => withFiles({ "model.safetensors": undefined, [name]: "" });

test.each([
  [/architecture is Qwen2ForCausalLM.*GGUF/, withConfig({ architectures: ["Qwen2ForCausalLM"] })],
  [/yarn RoPE scaling/, withConfig({ rope_scaling: { rope_type: "yarn", factor: 4 } })],
  [/dynamic RoPE scaling/, withConfig({ rope_parameters: { rope_type: "dynamic", factor: 2 } })],
  [/only part of each attention head/, withConfig({ partial_rotary_factor: 0.5 })],
  [/activation is gelu/, withConfig({ hidden_act: "gelu" })],
  [/quantised/, withConfig({ quantization_config: { quant_method: "awq" } })],
  [/config.json has no valid hidden_size/, withConfig({ hidden_size: "wide" })],
  [/does not have the size/, withConfig({ intermediate_size: 128 })],
  [/more tokens than config.json/, withConfig({ vocab_size: 100 })],
  [/stored as I8/, tinyLlama({ dtype: "I8" })],
  [/q_proj.bias is not part/, withShapes((shapes) => Object.assign(shapes, { "q_proj.bias": [64] }))],
  [/lm_head.weight is missing/, withShapes((shapes) => delete shapes["lm_head.weight"])],
  [/splits text in a way/, tinyLlama({ tokenizer: { pre_tokenizer: { type: "Whitespace" } } })],
  [/splits text in a way/, tinyLlama({ tokenizer: { normalizer: { type: "Lowercase" } } })],
  [/tokenizer.json is missing/, withFiles({ "tokenizer.json": undefined })],
  [/config.json is not valid JSON/, withFiles({ "config.json": "{" })],
  [/is cut short/, withFiles({ "model.safetensors": weights.subarray(0, -1) })],
  [/not a safetensors file/, withFiles({ "model.safetensors": "" })],
  [/git lfs pull/, withFiles({ "model.safetensors": "version https://git-lfs.github.com/spec/v1\n" })],
  [
    /00002.safetensors is missing/,
    { ...tinyLlama({ sharded: true }), "model-00002-of-00002.safetensors": undefined },
  ],
  [
    /no valid weight_map/,
    {
      ...tinyLlama({ sharded: true }),
      "model.safetensors.index.json": '{"weight_map":{"a":"../a.safetensors"}}',
    },
  ],
  [/LoRA adapter/, withoutWeights("adapter_config.json")],
  [/pickle/, withoutWeights("pytorch_model.bin")],
  [/comes as GGUF.*q4.gguf/, withoutWeights("q4.gguf")],
])("refuses with %s", async (message, files) => {
  await expect(convert(files)).rejects.toMatchObject({
    name: "Refusal",
    message: expect.stringMatching(message),
  });
});
