"use client";

import { CircleUser, LogOut, Menu, X } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Role } from "@/lib/core/access/permissions";
import { Logo } from "./logo";
import { isCurrent, navigationFor } from "./navigation";
import { ThemeToggle } from "./theme-toggle";

export interface SidebarProps {
  user: { name: string; email: string; roles: readonly Role[] };
  signOut: () => void | Promise<void>;
}

const MENU_BUTTON = "menu-button";

const ITEM =
  "flex w-full items-center gap-3 rounded-lg px-3 py-2 font-medium lg:py-1 hover:bg-subtle aria-[current]:bg-brand-soft aria-[current]:text-brand-strong";

/** A column beside the page on a laptop; a bar with a menu above it on a tablet. */
export function Sidebar({ user, signOut }: SidebarProps) {
  const pathname = usePathname();
  const [open, setOpen] = useState(false);
  const nav = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the current entry changes with the path
  useEffect(() => {
    const [list, entry] = [nav.current, nav.current?.querySelector("[aria-current]")];
    if (!list || !entry) return;
    // Not scrollIntoView, after which the Tab key would start from the entry.
    const [frame, { top, bottom, height }] = [list.getBoundingClientRect(), entry.getBoundingClientRect()];
    list.scrollTop += Math.max(0, bottom + height - frame.bottom) + Math.min(0, top - frame.top);
  }, [pathname]);
  const linkTo = (entry: { href: string; also?: string }) => ({
    href: entry.href,
    prefetch: false,
    className: ITEM,
    onClick: () => setOpen(false),
    "aria-current": isCurrent(entry, pathname) ? ("page" as const) : undefined,
  });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from the controls inside it
    <header
      onKeyDown={({ key }) => {
        if (key !== "Escape" || !open) return;
        setOpen(false);
        document.getElementById(MENU_BUTTON)?.focus();
      }}
      className="flex shrink-0 flex-col border-b bg-surface lg:sticky lg:top-(--banner) lg:h-[calc(100dvh-2*var(--banner))] lg:w-56 lg:border-r lg:border-b-0 print:hidden"
    >
      <div className="flex h-16 shrink-0 items-center justify-between px-5">
        <Link href="/" prefetch={false} className="flex">
          <Logo />
        </Link>
        <Button
          id={MENU_BUTTON}
          variant="secondary"
          className="lg:hidden"
          icon={open ? <X /> : <Menu />}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Menu
        </Button>
      </div>
      <div className={`${open ? "flex" : "hidden"} min-h-0 grow flex-col justify-between lg:flex`}>
        <nav
          ref={nav}
          aria-label="Main"
          className="scroll-shadow grid gap-4 lg:gap-3 px-3 pt-1 pb-3 lg:overflow-y-auto sm:max-lg:grid-cols-3"
        >
          {navigationFor(user.roles).map(({ title, entries }) => (
            <div key={title ?? ""}>
              {title && <p className="px-3 pb-1.5 font-medium text-muted text-xs">{title}</p>}
              <ul className="max-lg:space-y-0.5">
                {entries.map((entry) => (
                  <li key={entry.href}>
                    <Link {...linkTo(entry)}>
                      <entry.icon />
                      {entry.label}
                    </Link>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        </nav>
        <div className="grid grid-cols-1 items-center gap-0.5 border-t p-3 sm:max-lg:grid-cols-3">
          <Link {...linkTo({ href: "/account" })}>
            <CircleUser />
            <span className="min-w-0">
              <span className="sr-only">Account: </span>
              <span className="block truncate text-strong">{user.name}</span>
              {user.email !== user.name && (
                <span className="block truncate font-normal text-muted text-xs">{user.email}</span>
              )}
            </span>
          </Link>
          <ThemeToggle className={ITEM} />
          <form action={signOut}>
            <button type="submit" className={ITEM}>
              <LogOut />
              Sign out
            </button>
          </form>
        </div>
      </div>
    </header>
  );
}
