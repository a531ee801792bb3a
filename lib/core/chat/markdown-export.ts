import type { ConversationView } from "./conversation";

/** In a fence that nothing inside can close, so that no viewer loads or runs what a model wrote. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

const escaped = (line: string) => line.replace(/[\\`*_[\]<>&]/g, "\\$&");
const labelled = (label: string, text: string | null) => (text ? [`${label}:`, fenced(text)] : []);
const VOTES = { best: "one was best", tie: "a tie", all_bad: "all were bad" };

export function toMarkdown(view: ConversationView, marking: string | null): string {
  const marks = [marking, view.closeHold && "Close-hold"].flatMap((mark) =>
    mark ? `**${escaped(mark)}**` : [],
  );
  const turns = view.turns.flatMap(({ id, text, vote }, place) => [
    `## Message ${place + 1}`,
    fenced(text),
    ...(vote ? [`Vote: ${VOTES[vote.outcome]}.`] : []),
    ...view.columns.flatMap((column) => {
      const reply = view.replies.find(({ turnId, columnId }) => turnId === id && columnId === column.id);
      if (!reply) return [];
      const state =
        vote?.replyId === reply.id ? " (best)" : reply.status === "done" ? "" : ` (${reply.status})`;
      return [
        `### ${escaped(column.name)}${state}`,
        fenced(reply.text),
        ...labelled("Reasoning", reply.reasoning),
        ...labelled("Problem", reply.problem),
        ...labelled("Note", reply.note),
        ...labelled("Correction", reply.correction),
      ];
    }),
  ]);
  const head = [`# ${escaped(view.title)}`, ...labelled("System prompt", view.settings.system)];
  return `${[...marks, ...head, ...turns, ...marks].join("\n\n")}\n`;
}
