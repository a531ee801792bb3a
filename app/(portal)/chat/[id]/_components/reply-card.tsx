import { Crown, LoaderCircle, PencilLine, RotateCcw, Square, StickyNote } from "lucide-react";
import { memo } from "react";
import { castVote, regenerate, saveCorrection, saveNote, stop } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";
import { useAction } from "@/components/ui/use-action";
import { isUnfinished, type ReplyView } from "@/lib/core/chat/conversation";
import { IconButton } from "./icon-button";
import { Markdown } from "./markdown";
import { TextDialog } from "./text-dialog";

const ENDINGS: Partial<Record<ReplyView["status"], string>> = {
  stopped: "Stopped.",
  interrupted: "Interrupted by a restart of the portal.",
};

const COMPACT = "scroll-shadow max-h-[max(9rem,50dvh-14rem)] overflow-y-auto text-[13px] print:max-h-none";
/** A reversed column keeps its end in view as it grows. */
const FOLLOWS_END = "flex flex-col-reverse";

interface ReplyCardProps {
  id: string;
  name: string;
  reply: ReplyView;
  /** Keeps the card short, so that ten fit on a screen. */
  compact: boolean;
  own: boolean;
  best: boolean;
  mayRedo: boolean;
  mayCorrect: boolean;
  votable: boolean;
}

function speedOf({ firstTokenMs, tokensPerSecond }: ReplyView): string {
  if (firstTokenMs === null) return "";
  const first = `${(firstTokenMs / 1000).toFixed(2)} s to first token`;
  return tokensPerSecond === null ? first : `${first} · ${Math.round(tokensPerSecond)}\u00a0tok/s`;
}

function Remark({ label, text }: { label: string; text: string }) {
  if (!text) return null;
  return (
    <p className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap bg-brand-soft/60 px-3 py-1.5 text-xs">
      <b>{label}:</b> {text}
    </p>
  );
}

export const ReplyCard = memo(function ReplyCard(props: ReplyCardProps) {
  const { id, name, reply, compact, own, best, mayRedo, mayCorrect, votable } = props;
  const target = { id, replyId: reply.id };
  const unfinished = isUnfinished(reply);
  const done = reply.status === "done";
  const { run, error } = useAction(() => (unfinished ? stop(target) : regenerate(target)));
  const problem = error?.message ?? reply.problem ?? ENDINGS[reply.status];
  return (
    <article
      aria-label={name}
      aria-busy={unfinished}
      className={`flex min-w-0 flex-col overflow-hidden rounded-lg border bg-surface ${best ? "border-good ring-1 ring-good" : ""}`}
    >
      <header className="flex min-h-8 items-center gap-0.5 border-b pr-1 pl-3">
        {best && <Crown aria-label="Voted best" className="mr-1 text-good" />}
        <h3 title={name} className="wrap-anywhere line-clamp-2 grow font-semibold text-strong text-xs">
          {name}
        </h3>
        {unfinished && <LoaderCircle className="text-muted motion-safe:animate-spin" />}
        {own && (unfinished || (mayRedo && done)) && (
          <IconButton label={unfinished ? "Stop this reply" : "Regenerate"} onClick={() => run()}>
            {unfinished ? <Square /> : <RotateCcw />}
          </IconButton>
        )}
      </header>
      <div className={`min-h-10 grow ${compact ? COMPACT : ""} ${compact && unfinished ? FOLLOWS_END : ""}`}>
        <div className="mb-auto space-y-2 px-3 py-2">
          {reply.reasoning && (
            <details className="text-muted text-xs">
              <summary>{unfinished && !reply.text ? "Reasoning…" : "Reasoning"}</summary>
              <p className="wrap-anywhere mt-1 whitespace-pre-wrap">{reply.reasoning}</p>
            </details>
          )}
          <Markdown text={reply.text} growing={unfinished} />
          {done && !reply.text && !problem && <p className="text-muted">The reply is empty.</p>}
        </div>
      </div>
      {problem && (
        <p
          role="status"
          className={`px-3 py-1.5 text-xs ${reply.status === "failed" || error ? "bg-bad-soft text-bad" : "bg-warn-soft text-warn"}`}
        >
          {problem}
        </p>
      )}
      <Remark label="Note" text={reply.note} />
      <Remark label="Correction" text={reply.correction} />
      <footer className="mt-auto flex flex-wrap items-center gap-x-0.5 border-t py-1 pr-1 pl-3 empty:hidden">
        {speedOf(reply) && <span className="grow text-[11px] text-muted tabular-nums">{speedOf(reply)}</span>}
        {own && !unfinished && (
          <span className="flex grow items-center justify-end gap-0.5">
            <span className="grow">
              {votable && done && (
                <ActionButton
                  variant="secondary"
                  size="sm"
                  action={() => castVote({ ...target, turnId: reply.turnId, outcome: "best" })}
                >
                  Best
                </ActionButton>
              )}
              {mayRedo && !done && (
                <ActionButton variant="secondary" size="sm" action={() => regenerate(target)}>
                  Retry
                </ActionButton>
              )}
            </span>
            <TextDialog
              title="Write a note"
              description="Anyone you share this conversation with can read it."
              icon={<StickyNote />}
              field={{ label: "Note", name: "note", defaultValue: reply.note }}
              save={(note) => saveNote({ ...target, note })}
            />
            {mayCorrect && done && (
              <TextDialog
                title="Correct this reply"
                description="Your correction, this reply and the messages before it are shared with trainers. Save it empty to withdraw it."
                icon={<PencilLine />}
                field={{
                  label: "What it should have said",
                  name: "correction",
                  defaultValue: reply.correction || reply.text,
                }}
                save={(correction) => saveCorrection({ ...target, correction })}
              />
            )}
          </span>
        )}
      </footer>
    </article>
  );
});
