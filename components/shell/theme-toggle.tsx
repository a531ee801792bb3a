"use client";

import { Moon, Sun } from "lucide-react";
import { THEME_COOKIE } from "./theme";

const YEAR_SECONDS = 365 * 24 * 3600;

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Choosing what the system shows goes back to following the system.
  if (next === system) delete dataset.theme;
  else dataset.theme = next;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a closed network may lack
  document.cookie = `${THEME_COOKIE}=${next}; path=/; samesite=lax; max-age=${next === system ? 0 : YEAR_SECONDS}`;
}

export function ThemeToggle({ className }: { className?: string }) {
  return (
    <button type="button" onClick={switchTheme} className={className}>
      <Moon className="dark:hidden" />
      <span className="dark:hidden">Dark theme</span>
      <Sun className="hidden dark:block" />
      <span className="hidden dark:inline">Light theme</span>
    </button>
  );
}
