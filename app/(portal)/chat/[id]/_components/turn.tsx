import { Pencil } from "lucide-react";
import { castVote, editMessage } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";
import {
  type ConversationView,
  isUnfinished,
  type ReplyView,
  type TurnView,
} from "@/lib/core/chat/conversation";
import { ReplyCard } from "./reply-card";
import { TextDialog } from "./text-dialog";

/** By the number of replies: up to five in a row, and then two even rows. */
const FITTED = [
  "",
  "",
  "md:grid-cols-2",
  "md:grid-cols-3",
  "md:grid-cols-4",
  "md:grid-cols-5",
  "md:grid-cols-3",
  "md:grid-cols-4",
  "md:grid-cols-4",
];
const WIDE = "auto-cols-[minmax(24rem,1fr)] grid-flow-col overflow-x-auto pb-2";
const VOTED = { best: "Voted: one was best.", tie: "Voted: a tie.", all_bad: "Voted: all were bad." };

interface TurnProps {
  view: ConversationView;
  turn: TurnView;
  number: number;
  replies: ReplyView[];
  wide: boolean;
}

export function Turn({ view, turn, number, replies, wide }: TurnProps) {
  const { id, own, grid, mayVote } = view;
  const latest = grid || turn === view.turns.at(-1);
  const complete = replies.filter(({ status }) => status === "done");
  const votable = mayVote && !turn.vote && complete.length > 1 && !replies.some(isUnfinished);
  const vote = (outcome: "tie" | "all_bad") => () => castVote({ id, turnId: turn.id, outcome });
  return (
    <section aria-label={`Message ${number}`} tabIndex={-1} className="scroll-mt-4 space-y-2 outline-none">
      <div className="flex items-start gap-2 rounded-lg bg-brand-soft py-1.5 pr-1 pl-3">
        <p className="wrap-anywhere max-h-48 grow overflow-y-auto whitespace-pre-wrap py-0.5 text-strong">
          {turn.text}
        </p>
        {own && (
          <TextDialog
            title="Edit and resend"
            description={
              latest
                ? "This replaces the message's replies."
                : "This replaces the message's replies, and deletes every later message."
            }
            icon={<Pencil />}
            field={{ label: "New message", name: "text", defaultValue: turn.text }}
            submit="Resend"
            save={(text) => editMessage({ id, turnId: turn.id, text })}
          />
        )}
      </div>
      <div className={`relative grid gap-2 ${wide ? WIDE : (FITTED[replies.length] ?? "md:grid-cols-5")}`}>
        {view.columns.map(({ id: columnId, name, removed }) => {
          const reply = replies.find((one) => one.columnId === columnId);
          if (!reply) return null;
          return (
            <ReplyCard
              key={reply.id}
              {...{ id, name, reply, own, votable }}
              compact={!wide && replies.length > 4}
              best={turn.vote?.replyId === reply.id}
              mayRedo={latest && !removed && !(turn.vote && reply.status === "done")}
              mayCorrect={mayVote}
            />
          );
        })}
      </div>
      {turn.vote && <p className="text-muted text-xs">{VOTED[turn.vote.outcome]}</p>}
      {votable && (
        <div className="flex flex-wrap items-center gap-2 text-muted text-xs print:hidden">
          Choose the best reply, or
          <ActionButton variant="secondary" size="sm" action={vote("tie")}>
            Tie
          </ActionButton>
          <ActionButton variant="secondary" size="sm" action={vote("all_bad")}>
            All bad
          </ActionButton>
          Voted turns are shared with trainers, with the messages before them.
        </div>
      )}
    </section>
  );
}
