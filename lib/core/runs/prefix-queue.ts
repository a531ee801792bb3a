export interface Waiting {
  prefixId: number;
  /** In characters: what a server computes once for the prefix, and what it computes for this question. */
  prefixCost: number;
  cost: number;
}

export interface PrefixGroup<Item> {
  id: number;
  items: Item[];
  next: number;
  remainingCost: number;
  lanes: number;
  /** The replicas that have computed the prefix. */
  warmOn: Set<unknown>;
}

/** A slot that joins another's prefix computes it again, so its share of the work must be larger than that. */
const JOINING_MARGIN = 1.5;

/** The questions in hand, grouped by the prefix that they share, and the choice of group for a free lane. */
export class PrefixQueue<Item extends Waiting> {
  size = 0;
  private readonly groups = new Map<number, PrefixGroup<Item>>();
  private readonly unclaimed = new Set<PrefixGroup<Item>>();

  add(item: Item): void {
    let group = this.groups.get(item.prefixId);
    if (!group) {
      group = { id: item.prefixId, items: [], next: 0, remainingCost: 0, lanes: 0, warmOn: new Set() };
      this.groups.set(group.id, group);
      this.unclaimed.add(group);
    }
    group.items.push(item);
    group.remainingCost += item.cost;
    this.size++;
  }

  /** A prefix that nobody has begun or, failing that, the longest queue that it pays to help with. */
  claim(replica: unknown, cachePerSlot: boolean): PrefixGroup<Item> | undefined {
    let [best] = this.unclaimed;
    if (best) this.unclaimed.delete(best);
    else {
      let bestShare = 0;
      for (const group of this.groups.values()) {
        const head = group.items[group.next];
        if (!head) continue;
        const share = group.remainingCost / (group.lanes + 1);
        const free = head.prefixCost === 0 || (!cachePerSlot && group.warmOn.has(replica));
        // Where the cache is shared, a lane waits for the first reply, and then has the prefix for nothing.
        const pays = (cachePerSlot || group.warmOn.size > 0) && share > head.prefixCost * JOINING_MARGIN;
        if ((free || pays) && share >= bestShare) [best, bestShare] = [group, share];
      }
    }
    if (best) best.lanes++;
    return best;
  }

  take(group: PrefixGroup<Item>): Item | undefined {
    const item = group.items[group.next];
    if (!item) return undefined;
    group.remainingCost -= item.cost;
    this.size--;
    // Let go of what was taken, so that a prefix shared by a million questions does not hold them all.
    if (++group.next >= 1024) {
      group.items = group.items.slice(group.next);
      group.next = 0;
    }
    return item;
  }

  leave(group: PrefixGroup<Item>): void {
    if (--group.lanes > 0) return;
    if (group.next < group.items.length) this.unclaimed.add(group);
    else this.groups.delete(group.id);
  }
}
