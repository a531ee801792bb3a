/** The name that a misspelling most likely meant, if any is close. */
function nearestName(written: string, names: readonly string[]): string | undefined {
  const wanted = written.slice(0, 100).trim().toLowerCase();
  const ranked = names
    .map((name) => ({ name, distance: editDistance(wanted, name.slice(0, 100).trim().toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return ranked.find(({ distance }) => distance <= Math.max(2, wanted.length / 3))?.name;
}

/** A sentence to append to an error, or nothing. */
export function suggestion(written: string, names: readonly string[]): string {
  const nearest = nearestName(written, names);
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, place) => place);
  for (let done = 0; done < from.length; done++) {
    const next = [done + 1];
    for (let place = 0; place < to.length; place++) {
      const replaced = (row[place] ?? 0) + (from[done] === to[place] ? 0 : 1);
      next.push(Math.min(replaced, (row[place + 1] ?? 0) + 1, (next[place] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
