import type { ReactNode } from "react";
import type { BANNER_COLORS } from "@/lib/features/settings/schemas";

const COLORS: Record<(typeof BANNER_COLORS)[number], string> = {
  green: "bg-[#007a33] text-white",
  purple: "bg-[#502b85] text-white",
  blue: "bg-[#0033a0] text-white",
  red: "bg-[#c8102e] text-white",
  orange: "bg-[#ff8c00] text-black",
  yellow: "bg-[#fce83a] text-black",
  gray: "bg-[#4b5563] text-white",
};

export interface Banner {
  text: string;
  color: keyof typeof COLORS;
}

/** Puts the site's marking at the top and bottom of the screen, and of every printed sheet. */
export function ClassificationFrame({ banner, children }: { banner?: Banner | null; children: ReactNode }) {
  if (!banner?.text) return <div className="[--banner:0px]">{children}</div>;
  const strip = `fixed inset-x-0 z-60 h-(--banner) truncate px-4 text-center font-bold text-xs leading-6 tracking-wider ${COLORS[banner.color]}`;
  return (
    <div className="box-decoration-clone py-(--banner) [--banner:1.5rem] print:py-9">
      <aside aria-label="Classification" className={`${strip} top-0`}>
        {banner.text}
      </aside>
      {children}
      <div aria-hidden className={`${strip} bottom-0`}>
        {banner.text}
      </div>
    </div>
  );
}
