/** Works through items, some at a time, until `enough` says so. If one fails, those begun are awaited first. */
export async function inLanes<Item>(
  items: Item[],
  lanes: number,
  work: (item: Item) => Promise<void>,
  enough = () => false,
): Promise<void> {
  const queue = items.values();
  async function lane() {
    for (const item of queue) {
      await work(item);
      if (enough()) return;
    }
  }
  const ends = await Promise.allSettled(Array.from({ length: lanes }, lane));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}
