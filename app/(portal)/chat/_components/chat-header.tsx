import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { LinkTabs } from "@/components/ui/tabs";
import { can } from "@/lib/core/access/actor";
import { currentUser } from "@/lib/web/api";

const TABS = [
  { label: "Conversations", href: "/chat", permission: "chat:use" },
  { label: "Prompt sets", href: "/chat/prompt-sets", permission: "chat:use" },
  { label: "Ratings", href: "/chat/ratings", permission: "boards:manage" },
  { label: "Preference data", href: "/chat/preferences", permission: "preferences:build" },
] as const;

export async function ChatHeader({
  current,
  actions,
}: {
  current: (typeof TABS)[number]["href"];
  actions?: ReactNode;
}) {
  const user = await currentUser();
  const tabs = TABS.filter(({ permission }) => can(user, permission));
  return (
    <>
      <PageHeader title="Chat" description="Talk to up to ten models side by side." actions={actions} />
      <LinkTabs label="Chat" tabs={tabs.map((tab) => ({ ...tab, current: tab.href === current }))} />
    </>
  );
}
