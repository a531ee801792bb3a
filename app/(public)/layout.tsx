import type { ReactNode } from "react";
import { EntryFrame } from "@/components/shell";
import { entrance } from "@/lib/web/entrance";

export default async function PublicLayout({ children }: { children: ReactNode }) {
  const { banner, bannerColor } = await entrance();
  return <EntryFrame banner={{ text: banner, color: bannerColor }}>{children}</EntryFrame>;
}
