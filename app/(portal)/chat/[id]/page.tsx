import { api } from "@/lib/web/api";
import { Conversation } from "./_components/conversation";
import { firstTurns } from "./_components/first-turns";

export const metadata = { title: "Conversation" };

export default async function ConversationPage({ params }: { params: Promise<{ id: string }> }) {
  const view = await api.chat.get(await params);
  return <Conversation key={view.id} {...firstTurns(view)} />;
}
