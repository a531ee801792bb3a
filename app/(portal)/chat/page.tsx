import Link from "next/link";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";
import { ChatHeader } from "./_components/chat-header";
import { StartForm } from "./_components/start-form";

export const metadata = { title: "Chat" };

export default async function ChatPage({
  searchParams,
}: {
  searchParams: Promise<{ text?: string; page?: string }>;
}) {
  const { text = "", page: asked = "1" } = await searchParams;
  const page = Number(asked);
  const [user, { conversations, more }] = await Promise.all([currentUser(), api.chat.list({ text, page })]);
  const hrefOf = (number: number) => `/chat?${new URLSearchParams({ text, page: String(number) })}`;
  const search = (
    <form>
      <input
        type="search"
        name="text"
        aria-label="Search conversations"
        placeholder="Search"
        maxLength={500}
        defaultValue={text}
        className="control"
      />
    </form>
  );
  return (
    <>
      <ChatHeader current="/chat" />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card title="New conversation">
          <StartForm offerBlind={can(user, "chat:vote")} />
        </Card>
        <div className="min-w-0 space-y-4">
          <Card title="Your conversations" actions={search} flush>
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
                {text
                  ? "No conversation of yours has these words."
                  : "None yet. Each is private until you share it."}
              </p>
            )}
          </Card>
          <Pager previous={page > 1 ? hrefOf(page - 1) : null} next={more ? hrefOf(page + 1) : null} />
        </div>
      </div>
    </>
  );
}
