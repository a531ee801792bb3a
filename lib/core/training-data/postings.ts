/** A growing list of 32-bit integers, outside the JavaScript heap. */
export class IntList {
  values = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length++] = value;
  }

  at(place: number): number {
    return this.values[place] as number;
  }
}

/** Numbers filed under hashes. A `Map` of ten million entries would take five times the memory. */
export class Postings {
  private heads = new Int32Array(1024).fill(-1);
  private readonly keys = new IntList();
  private readonly values = new IntList();
  private readonly next = new IntList();

  add(key: number, value: number): void {
    this.keys.push(key);
    this.values.push(value);
    this.next.push(-1);
    if (this.keys.length * 2 > this.heads.length) {
      this.heads = new Int32Array(this.heads.length * 2).fill(-1);
      for (let entry = 0; entry < this.keys.length - 1; entry++) this.link(entry);
    }
    this.link(this.keys.length - 1);
  }

  /** Adds the newest values under a key to `found`, and gives their number. */
  collect(key: number, found: Set<number> | null, most = Number.POSITIVE_INFINITY): number {
    let count = 0;
    let entry = this.heads[this.slotOf(key)] as number;
    for (; entry >= 0 && count < most; entry = this.next.at(entry)) {
      if (this.keys.at(entry) !== key) continue;
      found?.add(this.values.at(entry));
      count++;
    }
    return count;
  }

  private slotOf(key: number): number {
    return (key ^ (key >>> 16)) & (this.heads.length - 1);
  }

  private link(entry: number): void {
    const slot = this.slotOf(this.keys.at(entry));
    this.next.values[entry] = this.heads[slot] as number;
    this.heads[slot] = entry;
  }
}
