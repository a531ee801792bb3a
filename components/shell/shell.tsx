import type { ReactNode } from "react";
import { type Banner, ClassificationFrame } from "./classification-frame";
import { Sidebar, type SidebarProps } from "./sidebar";

export function Shell({
  user,
  banner,
  signOut,
  children,
}: SidebarProps & { banner?: Banner | null; children: ReactNode }) {
  return (
    <ClassificationFrame banner={banner}>
      <a
        href="#content"
        className="fixed top-8 left-4 z-70 -translate-y-24 rounded-lg bg-brand px-4 py-2 font-medium text-on-brand focus:translate-y-0 print:hidden"
      >
        Skip to the content
      </a>
      <div className="lg:flex print:block">
        <Sidebar user={user} signOut={signOut} />
        <main id="content" tabIndex={-1} className="min-w-0 grow px-5 py-7 outline-none lg:px-8 print:p-1">
          <div className="mx-auto max-w-7xl space-y-6">{children}</div>
        </main>
      </div>
    </ClassificationFrame>
  );
}
