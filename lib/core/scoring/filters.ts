import { z } from "zod";
import type { NamedStep } from "@/lib/core/harness/definition";
import type { Question } from "@/lib/core/harness/question";
import { strip } from "@/lib/core/python/whitespace";
import { readOptions, unsupported } from "./options";
import { compileRegex } from "./python-regex";

/** Turns a question's replies into new ones. */
type Filter = (replies: Filtered[], question: Question) => Filtered[];

export interface Filtered {
  text: string;
  /** False once a filter has put its fallback in place of the reply. */
  found: boolean;
}

const regexOptions = z.strictObject({
  regex_pattern: z.string().default(String.raw`#### (\-?[0-9\.\,]+)`),
  group_select: z.int().default(0),
  fallback: z.coerce.string().default("[invalid]"),
});

const choiceOptions = regexOptions.extend({
  ignore_case: z.boolean().default(false),
  ignore_punctuation: z.boolean().default(false),
  regexes_to_ignore: z.array(z.string()).nullish(),
});

const mapOptions = z.strictObject({
  mapping_dict: z.record(z.string(), z.coerce.string()).default({}),
  default_value: z.coerce.string().nullish(),
});

/** The chosen match as Python's `findall` gives it: the whole match, its one group, or its first non-empty group. */
function selectMatch(regex: RegExp, text: string, place: number): string | undefined {
  const match = [...text.matchAll(regex)].at(place);
  if (!match) return undefined;
  const value = match.length > 2 ? match.slice(1).find(Boolean) : (match.at(-1) ?? "");
  return value && strip(value);
}

function extracting(
  extract: (text: string, question: Question) => string | undefined,
  fallback: string,
): Filter {
  return (replies, question) =>
    replies.map((reply) => {
      const text = extract(reply.text, question);
      return { text: text ?? fallback, found: text !== undefined && reply.found };
    });
}

function multiChoiceRegex(step: NamedStep): Filter {
  const options = readOptions(choiceOptions, step);
  const pattern = compileRegex(options.regex_pattern);
  const ignored = (options.regexes_to_ignore ?? []).map(compileRegex);
  const letterAt = (place: number) => String.fromCharCode(65 + place);
  function simplify(written: string): string {
    const text = ignored.reduce((rest, regex) => rest.replace(regex, ""), written);
    const cased = options.ignore_case ? text.toLowerCase() : text;
    return options.ignore_punctuation ? cased.replace(/\p{P}/gu, "") : cased;
  }

  return extracting((text, question) => {
    const matched = selectMatch(pattern, text, options.group_select);
    const choices = (question.options ?? question.choices ?? []).map((choice) => simplify(strip(choice)));
    if (matched || choices.length === 0) return matched || undefined;

    const longestFirst = choices.toSorted((a, b) => b.length - a.length);
    const literals = new RegExp(
      longestFirst.map((choice) => choice.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
      "g",
    );
    const quoted = selectMatch(literals, simplify(text), options.group_select);
    if (quoted) return choices.includes(quoted) ? `(${letterAt(choices.lastIndexOf(quoted))})` : quoted;

    const letters = compileRegex(String.raw`:\s*([A-${letterAt(Math.min(choices.length, 26) - 1)}])`);
    const letter = selectMatch(letters, text, options.group_select);
    return letter && `(${letter})`;
  }, options.fallback);
}

function majorityVote(replies: Filtered[]): Filtered[] {
  const votes = (reply: Filtered) => replies.filter(({ text }) => text === reply.text).length;
  return replies.toSorted((a, b) => votes(b) - votes(a)).slice(0, 1);
}

/** A filter that takes no options. */
function plain(filter: Filter) {
  return (step: NamedStep): Filter => {
    readOptions(z.strictObject({}), step);
    return filter;
  };
}

function rewriting(rewrite: (text: string) => string) {
  return plain((replies) => replies.map(({ text, found }) => ({ text: rewrite(text), found })));
}

const FILTERS = new Map<string, (step: NamedStep) => Filter>(
  Object.entries({
    take_first: plain((replies) => replies.slice(0, 1)),
    take_first_k(step: NamedStep): Filter {
      const { k } = readOptions(z.strictObject({ k: z.int().positive() }), step);
      return (replies) => replies.slice(0, k);
    },
    majority_vote: plain(majorityVote),
    remove_whitespace: rewriting((text) => strip(text)),
    lowercase: rewriting((text) => text.toLowerCase()),
    uppercase: rewriting((text) => text.toUpperCase()),
    map(step: NamedStep): Filter {
      const options = readOptions(mapOptions, step);
      const mapping = new Map(Object.entries(options.mapping_dict));
      return extracting((text) => mapping.get(text), options.default_value ?? "None");
    },
    regex(step: NamedStep): Filter {
      const options = readOptions(regexOptions, step);
      const pattern = compileRegex(options.regex_pattern);
      return extracting((text) => selectMatch(pattern, text, options.group_select), options.fallback);
    },
    multi_choice_regex: multiChoiceRegex,
  }),
);

/** A pipeline, which gives the one reply that metrics see. */
export function createPipeline(steps: NamedStep[]): (texts: string[], question: Question) => Filtered {
  const filters = steps.map((step) => {
    const create = FILTERS.get(step.name);
    if (!create) throw unsupported(`The filter "${step.name}"`, FILTERS.keys());
    return create(step);
  });
  return (texts, question) => {
    const replies = texts.map((text) => ({ text, found: true }));
    return filters.reduce((rest, filter) => filter(rest, question), replies)[0] ?? { text: "", found: false };
  };
}
