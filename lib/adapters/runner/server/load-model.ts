import type { LlamaModel } from "node-llama-cpp";
import type { RunnerSettings } from "@/lib/adapters/runner/protocol";
import { TOKENIZER_CHECK_KEY, type TokenizerCheck } from "@/lib/adapters/runner/tokenizer-check";
import { messageOf, Refusal } from "@/lib/core/errors";
import { Engine } from "./engine";
import { threadBudget } from "./thread-budget";

export type LlamaLibrary = typeof import("node-llama-cpp");

/** Memory for the whole context is taken at the start: gigabytes, for a large model at its trained length. */
const MAX_CONTEXT = 8192;

export async function loadModel(
  library: LlamaLibrary,
  { file, model: name }: RunnerSettings,
): Promise<Engine> {
  const errors: string[] = [];
  const llama = await library
    .getLlama({
      gpu: false,
      build: "never",
      skipDownload: true,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, message) => {
        errors[0] ??= message.trim();
      },
    })
    .catch((cause: unknown) => {
      const problem = `has no llama.cpp build that works on this ${process.platform} ${process.arch} machine`;
      const fix = "Install MilBench here with its optional packages, or register a server instead.";
      throw new Refusal("unavailable", `The built-in runner ${problem}. ${fix}`, { cause });
    });
  const refuse = (cause: unknown): never => {
    const fix = "Check that the file is a whole GGUF language model, and that it fits in memory.";
    const isUnparsable = cause instanceof TypeError || cause instanceof RangeError;
    const reason = errors[0] ?? (isUnparsable ? "its header is damaged" : messageOf(cause));
    throw new Refusal("invalid", `The built-in runner cannot load ${name} (${reason}). ${fix}`, { cause });
  };

  const threads = threadBudget(llama.cpuMathCores);
  const model = await llama.loadModel({ modelPath: file }).catch(refuse);
  checkTokenizer(model, name);
  const contextLength = Math.min(model.trainContextSize, MAX_CONTEXT);
  const context = await model
    .createContext({ contextSize: contextLength, threads: llama.cpuMathCores, failedCreationRemedy: false })
    .catch(refuse);
  return new Engine(context.getSequence(), contextLength, () => {
    llama.maxThreads = threads();
  });
}

function checkTokenizer(model: LlamaModel, name: string) {
  const metadata: Record<string, unknown> = model.fileInfo.metadata;
  const [group, key] = TOKENIZER_CHECK_KEY;
  const stored = (metadata[group] as Record<string, string> | undefined)?.[key];
  if (!stored) return;
  const { text, tokens }: TokenizerCheck = JSON.parse(stored);
  if (String(model.tokenize(text, true)) === String(tokens)) return;
  throw new Refusal(
    "invalid",
    `Once converted, the tokenizer of ${name} splits text differently from the original, which would ` +
      "change its scores. Give a GGUF file of this model instead, or register a server.",
  );
}
