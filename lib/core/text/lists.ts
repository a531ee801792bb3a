const MOST_NAMED = 4;

/** Such as "a, b and c", or "a, b, c and 7 more". */
export function listSome(names: string[]): string {
  const shown =
    names.length > MOST_NAMED
      ? [...names.slice(0, MOST_NAMED - 1), `${names.length - MOST_NAMED + 1} more`]
      : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
