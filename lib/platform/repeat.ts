/** Does a chore at intervals, never twice at once, until the function that it gives is called. */
export function repeat(
  everyMs: number,
  chore: () => PromiseLike<unknown>,
  onError: (error: unknown) => void = () => {},
): () => void {
  let busy = false;
  const timer = setInterval(async () => {
    if (busy) return;
    busy = true;
    await chore().then(undefined, onError);
    busy = false;
  }, everyMs);
  return () => clearInterval(timer);
}
