import type { ReactNode } from "react";
import { signOut } from "@/app/(public)/actions";
import { Shell } from "@/components/shell";
import { currentUser } from "@/lib/web/api";
import { entrance } from "@/lib/web/entrance";
import { SessionWatch } from "./_components/session-watch";

/** Not a guard: a layout is skipped when the browser moves between its pages, so each page checks for itself. */
export default async function PortalLayout({ children }: { children: ReactNode }) {
  const [{ name, email, roles }, { banner, bannerColor }] = await Promise.all([currentUser(), entrance()]);
  return (
    <Shell user={{ name, email, roles }} banner={{ text: banner, color: bannerColor }} signOut={signOut}>
      {children}
      <SessionWatch />
    </Shell>
  );
}
