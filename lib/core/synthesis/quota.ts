/** Lets work begin only while what it may yield still fits under a target, so that the target is met exactly. */
export function createQuota(wanted: number) {
  let left = wanted;
  let reserved = 0;
  let waiting: (() => void)[] = [];
  return {
    hasRoomFor: (amount: number) => amount <= left,
    /** Waits until the work in hand has shown whether more is needed. False if it is not. */
    async reserve(amount: number): Promise<boolean> {
      while (amount <= left && reserved + amount > left)
        await new Promise<void>((wake) => waiting.push(wake));
      if (amount > left) return false;
      reserved += amount;
      return true;
    },
    settle(amount: number, yielded: number): void {
      reserved -= amount;
      left -= yielded;
      const woken = waiting;
      waiting = [];
      for (const wake of woken) wake();
    },
  };
}
