"use client";

import { ChevronLeft, Columns3, Download, EyeOff, LayoutGrid } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { type ConversationView, isUnfinished } from "@/lib/core/chat/conversation";
import { groupBy } from "@/lib/core/collections";
import { counted } from "@/lib/core/text/numbers";
import { Composer } from "./composer";
import { OwnerActions } from "./owner-actions";
import { Turn } from "./turn";
import { useConversation } from "./use-conversation";

export function Conversation({ initial, earlier }: { initial: ConversationView; earlier: number }) {
  const { view, refusal, reconnecting } = useConversation(initial);
  const { turns, replies, ...about } = view;
  const [wide, setWide] = useState(false);
  const [folded, setFolded] = useState(earlier);
  // The stream's first event has every turn, and an edit elsewhere may leave fewer than were folded.
  const unsent = view === initial ? earlier : 0;
  const hidden = Math.min(folded, Math.max(0, unsent + turns.length - 1));
  const list = useRef<HTMLDivElement>(null);
  const latest = view.grid ? undefined : turns.at(-1)?.id;
  useEffect(() => {
    const turn = list.current?.lastElementChild;
    if (latest && turn instanceof HTMLElement) list.current?.scrollTo({ top: turn.offsetTop });
  }, [latest]);

  function unfold() {
    const first = list.current?.querySelector("section");
    flushSync(() => setFolded(0));
    first?.focus();
  }

  if (refusal) {
    return (
      <EmptyState
        heading="h1"
        title="This conversation is closed"
        action={<ButtonLink href="/chat">Back to chat</ButtonLink>}
      >
        {refusal}
      </EmptyState>
    );
  }
  const present = view.columns.filter(({ removed }) => !removed);
  const repliesTo = groupBy(replies, ({ turnId }) => turnId);
  return (
    <div className="flex h-[calc(100dvh-var(--around)-2*var(--banner,0px))] min-h-96 flex-col gap-3 [--around:7.6rem] lg:[--around:3.5rem] print:h-auto">
      <div className="flex flex-wrap items-center gap-2">
        <Link
          href="/chat"
          aria-label="All conversations"
          className="-ml-1 p-1 text-muted hover:text-strong print:hidden"
        >
          <ChevronLeft />
        </Link>
        <h1 className="min-w-40 flex-1 truncate font-semibold text-lg text-strong">{view.title}</h1>
        {view.closeHold && <CloseHoldBadge />}
        {view.blind && <Badge icon={<EyeOff />}>Blind</Badge>}
        {!view.own && <Badge tone="info">Read-only</Badge>}
        {view.columns.length > 2 && (
          <Button
            variant="secondary"
            size="sm"
            icon={wide ? <LayoutGrid /> : <Columns3 />}
            onClick={() => setWide(!wide)}
          >
            {wide ? "Fit all" : "Wide columns"}
          </Button>
        )}
        {view.mayExport && (
          <ButtonLink
            download
            href={`/api/v1/conversations/${view.id}/export`}
            variant="secondary"
            size="sm"
            icon={<Download />}
          >
            Export
          </ButtonLink>
        )}
        {view.own && <OwnerActions {...about} />}
      </div>
      {reconnecting && (
        <Callout tone="warning">The connection was lost. Trying again; the replies go on meanwhile.</Callout>
      )}
      <div ref={list} className="relative min-h-0 grow space-y-6 overflow-y-auto print:overflow-visible">
        {hidden > 0 && (
          <p className="flex items-center justify-center gap-3 pt-1 text-muted">
            {counted(hidden, "earlier message")} not shown
            <Button variant="secondary" size="sm" disabled={unsent > 0} onClick={unfold}>
              Show all
            </Button>
          </p>
        )}
        {turns.slice(hidden - unsent).map((turn, at) => (
          <Turn
            key={turn.id}
            {...{ view, turn, wide }}
            number={hidden + at + 1}
            replies={repliesTo.get(turn.id) ?? []}
          />
        ))}
        {turns.length === 0 && (
          <EmptyState title={present.length ? "Write the first message" : "Add a model first"}>
            {present.map(({ name }) => name).join(", ")}
            {view.fromQuestion && (
              <p className="mt-2">A conversation about a test question never becomes training data.</p>
            )}
          </EmptyState>
        )}
      </div>
      {view.own && (
        <Composer
          id={view.id}
          draft={initial.turns.length ? "" : view.draft}
          busy={replies.some(isUnfinished)}
        />
      )}
    </div>
  );
}
