import { ChevronLeft, ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "./button";

interface PagerProps {
  /** The addresses of the other pages; leave out those that do not exist. */
  first?: string | null;
  previous?: string | null;
  next?: string | null;
  /** Such as "50 of 14,042 questions". */
  children?: ReactNode;
}

export function Pager({ first, previous, next, children }: PagerProps) {
  const links = [
    { href: first, label: "First", icon: <ChevronsLeft /> },
    { href: previous, label: "Previous", icon: <ChevronLeft /> },
    { href: next, label: "Next", icon: <ChevronRight /> },
  ];
  if (!first && !previous && !next && !children) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2">
      <div className="grow text-muted">{children}</div>
      {links.map(
        ({ href, label, icon }) =>
          href && (
            <ButtonLink key={label} href={href} variant="secondary" icon={icon}>
              {label}
            </ButtonLink>
          ),
      )}
    </nav>
  );
}
