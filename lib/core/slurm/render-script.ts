// This build of nunjucks has no file loader or watcher, so it can be bundled.
import nunjucks from "nunjucks/browser/nunjucks.js";
import { quoteWords, type ShellValue } from "./shell";

const UNFILTERED = /\{\{(?![^}]*\|\s*(sh|trusted)\s*-?\}\})[^}]*/;

const engine = new nunjucks.Environment([], {
  autoescape: false,
  throwOnUndefined: true,
  trimBlocks: true,
  lstripBlocks: true,
  // Bash writes a length with a brace and a hash, which would open a comment.
  tags: { commentStart: "<#--", commentEnd: "--#>" },
})
  .addFilter("sh", (value?: ShellValue | null) => (value == null ? value : quoteWords(value)))
  .addFilter("trusted", (code: string) => code);

/**
 * Renders a script that ships with MilBench, never a user's: nunjucks runs a template's code. Each value
 * must pass through `sh`, which quotes it, or `trusted`, which is for an administrator's own shell code.
 */
export function renderScript(template: string, values: object): string {
  const unfiltered = UNFILTERED.exec(template);
  if (unfiltered) throw new Error(`${unfiltered[0]}}} needs the sh or the trusted filter.`);
  return engine.renderString(template, values);
}
