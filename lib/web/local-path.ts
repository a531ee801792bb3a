const BASE = "http://portal.invalid";

/** A place on this portal to return to. Anything that a browser would read as another site becomes "/". */
export function localPath(wanted: string | null | undefined): string {
  if (!wanted || !URL.canParse(wanted, BASE)) return "/";
  const { origin, pathname, search } = new URL(wanted, BASE);
  return origin === BASE && !pathname.startsWith("//") ? pathname + search : "/";
}
