import { expect, test } from "vitest";
import { describeProfile } from "./describe-profile";

const llama = {
  family: "llama.cpp",
  identity: "model",
  completion: true,
  chat: true,
  topTokens: { completion: 20, chat: 20 },
  continuations: "forced-tokens",
  contextLength: 4096,
  thinking: false,
  slots: 4,
};

test("a capable server is described by what it does", () => {
  expect(describeProfile(llama)).toEqual([
    "Served by llama.cpp, which takes exact text prompts and chat messages.",
    "Returns the most probable first tokens: 20 for text prompts and 20 in chat.",
    "Gives the log-likelihood of whole choices, at one request for each token.",
    "The context holds 4,096 tokens.",
    "Runs 4 requests at once.",
  ]);
});

test("a limited server is described by what it lacks", () => {
  const lacks = {
    completion: false,
    topTokens: { completion: 0, chat: 0 },
    continuations: null,
    thinking: true,
  };
  expect(describeProfile({ ...llama, ...lacks, contextLength: null }).join(" ")).toMatch(
    /chat messages only.*top-five rule cannot be used.*Cannot give.*Does not report.*reasons before/,
  );
});
