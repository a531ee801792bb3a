export const THEME_COOKIE = "milbench-theme";

/** Undefined follows the system. */
export function parseTheme(value: string | undefined) {
  return value === "light" || value === "dark" ? value : undefined;
}
