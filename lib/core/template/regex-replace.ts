import { decodeEscapes } from "@/lib/core/python/literals";
import { ValueError } from "@/lib/core/python/values";
import { createDeadline } from "@/lib/core/scoring/deadline";
import { compileRegex } from "@/lib/core/scoring/python-regex";
import { type Budget, STEP } from "./budget";
import { builtin } from "./methods";
import { text, wholeNumber } from "./operators";

/** Matching is paid for by the clock, so that a loop cannot repeat a pattern that is only just fast enough. */
const WORK_PER_MILLISECOND = 2000;
const MAX_PATTERN = 2000;
const REFERENCE = /\\(?:([1-9]\d?)|g<(\w+)>|.)/gs;

const patterns = new Map<string, RegExp>();
let withinDeadline: ReturnType<typeof createDeadline> | undefined;

/** lm-evaluation-harness's one extra filter: Python's `re.sub`. */
export const regexReplace = builtin(
  "pattern repl count",
  (subject, [pattern = null, repl = null, count = 0], budget) => {
    const started = performance.now();
    const [whole, regex, limit] = [text(subject), compiled(text(pattern)), wholeNumber(count)];
    const replace = () => {
      let [output, end, done] = ["", 0, 0];
      for (const match of whole.matchAll(regex)) {
        if (limit !== 0 && done++ >= limit) break;
        output += whole.slice(end, match.index) + expand(text(repl), match, budget);
        end = match.index + match[0].length;
      }
      return output + whole.slice(end);
    };
    withinDeadline ??= createDeadline();
    const result = surelyQuick(text(pattern), whole) ? replace() : withinDeadline(replace);
    if (result === null) throw new ValueError("the pattern of regex_replace takes too long; simplify it");
    budget.spend((performance.now() - started) * WORK_PER_MILLISECOND);
    return result;
  },
);

/** With no groups and one repetition, matching is at worst quadratic, and far cheaper than a deadline's thread. */
function surelyQuick(pattern: string, subject: string): boolean {
  const simple = !/[(|{]/.test(pattern) && (pattern.match(/[*+?]\??/g) ?? []).length <= 1;
  return simple && subject.length ** 2 * pattern.length < 1e8;
}

function expand(replacement: string, match: RegExpExecArray, budget: Budget): string {
  budget.spend(STEP + replacement.length);
  return replacement.replace(REFERENCE, (written, number?: string, name?: string) => {
    const group = number ?? name;
    if (group === undefined) return decodeEscapes(written);
    const groups: Record<string, string | undefined> = {
      ...match.groups,
      ...Object.fromEntries(match.entries()),
    };
    if (!Object.hasOwn(groups, group))
      throw new ValueError("regex_replace refers to a group that its pattern lacks");
    return budget.weigh(groups[group] ?? "");
  });
}

function compiled(pattern: string): RegExp {
  if (pattern.length > MAX_PATTERN) throw new ValueError("the pattern of regex_replace is too long");
  try {
    const regex = patterns.get(pattern) ?? compileRegex(pattern);
    if (patterns.size >= 100) patterns.clear();
    patterns.set(pattern, regex);
    return regex;
  } catch (cause) {
    throw new ValueError("the pattern of regex_replace is not a valid regular expression", { cause });
  }
}
