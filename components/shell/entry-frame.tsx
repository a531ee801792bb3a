import type { ReactNode } from "react";
import { type Banner, ClassificationFrame } from "./classification-frame";
import { Logo } from "./logo";

/** The frame of the pages before sign-in: one narrow column under the logo. */
export function EntryFrame({ banner, children }: { banner?: Banner | null; children: ReactNode }) {
  return (
    <ClassificationFrame banner={banner}>
      <main className="mx-auto flex min-h-[calc(100dvh-2*var(--banner))] max-w-md flex-col justify-center gap-6 px-4 py-10">
        <div className="text-center">
          <Logo />
        </div>
        {children}
      </main>
    </ClassificationFrame>
  );
}
