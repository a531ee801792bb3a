import Link from "next/link";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { CONVERSATION_SORTS, type ConversationSummary } from "@/lib/features/chat/schemas";
import { api, currentUser } from "@/lib/web/api";
import { ChatHeader } from "./_components/chat-header";
import { StartForm } from "./_components/start-form";

export const metadata = { title: "Chat" };

function Title({ id, title, closeHold, shared, blind, models }: ConversationSummary) {
  return (
    <>
      <span className="flex items-center gap-2">
        <Link href={`/chat/${id}`} prefetch={false} className="link wrap-anywhere py-0.5">
          {title}
        </Link>
        {closeHold && <CloseHoldBadge />}
        {shared && <Badge tone="info">Shared</Badge>}
      </span>
      <span className="wrap-anywhere line-clamp-1 font-normal text-muted text-xs">
        {blind ? "Blind" : models.join(", ")}
      </span>
    </>
  );
}

export default async function ChatPage({ searchParams }: ListPageProps) {
  const query = readAddress(await searchParams, CONVERSATION_SORTS);
  const [user, { conversations, total }] = await Promise.all([
    currentUser(),
    api.chat.list({ ...query, text: query.search }),
  ]);
  return (
    <>
      <ChatHeader current="/chat" />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card title="New conversation">
          <StartForm offerBlind={can(user, "chat:vote")} />
        </Card>
        <List
          list={{ ...query, sorts: CONVERSATION_SORTS, total }}
          of="conversations"
          empty={<EmptyState title="No conversations yet">Each is private until you share it.</EmptyState>}
        >
          <Card title="Your conversations" flush>
            <PlainTable
              label="Conversations"
              head={["Title", "Started"]}
              rows={conversations.map((one) => ({
                key: one.id,
                cells: [<Title key="title" {...one} />, <Time key="started" value={one.createdAt} />],
              }))}
            />
          </Card>
        </List>
      </div>
    </>
  );
}
