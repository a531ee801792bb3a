import Link from "next/link";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { List } from "@/components/ui/list";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { api, currentUser } from "@/lib/web/api";
import { ChatHeader } from "./_components/chat-header";
import { StartForm } from "./_components/start-form";

export const metadata = { title: "Chat" };

export default async function ChatPage({ searchParams }: ListPageProps) {
  const query = readAddress(await searchParams, []);
  const [user, { conversations, more }] = await Promise.all([
    currentUser(),
    api.chat.list({ text: query.search, page: query.page }),
  ]);
  return (
    <>
      <ChatHeader current="/chat" />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card title="New conversation">
          <StartForm offerBlind={can(user, "chat:vote")} />
        </Card>
        <List list={{ ...query, sorts: [], more }} of="conversations">
          <Card title="Your conversations" flush>
            <ul className="divide-y">
              {conversations.map((one) => (
                <li key={one.id}>
                  <Link href={`/chat/${one.id}`} prefetch={false} className="block px-5 py-2.5 hover:bg-page">
                    <span className="flex items-center gap-2">
                      <span className="grow truncate font-medium text-strong">{one.title}</span>
                      {one.closeHold && <CloseHoldBadge />}
                      {one.shared && <Badge tone="info">Shared</Badge>}
                    </span>
                    <span className="flex gap-3 text-muted text-xs">
                      <span className="grow truncate">{one.blind ? "Blind" : one.models.join(", ")}</span>
                      <Time value={one.createdAt} />
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
            {conversations.length === 0 && (
              <p className="px-5 py-6 text-muted">
                {query.search
                  ? "No conversation of yours has these words."
                  : "None yet. Each is private until you share it."}
              </p>
            )}
          </Card>
        </List>
      </div>
    </>
  );
}
