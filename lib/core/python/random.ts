const SIZE = 624;
const SHIFT = 397;

/** Python's `random.Random`, draw for draw: MT19937 under CPython's own sampling rules. */
export class Random {
  private readonly state = new Uint32Array(SIZE);
  private place = 0;

  /** The seed's 32-bit words, lowest first: `new Random(1234)` is `random.Random(1234)`. */
  constructor(...seed: [number, ...number[]]) {
    const mixed = (place: number, factor: number) => {
      const previous = this.word(place - 1);
      return Math.imul(previous ^ (previous >>> 30), factor);
    };
    this.state[0] = 19650218;
    for (let place = 1; place < SIZE; place++) this.state[place] = mixed(place, 1812433253) + place;
    for (let step = 0; step < 2 * SIZE - 1; step++) {
      const place = (step % (SIZE - 1)) + 1;
      const key = step % seed.length;
      this.state[place] =
        step < SIZE
          ? (this.word(place) ^ mixed(place, 1664525)) + (seed[key] ?? 0) + key
          : (this.word(place) ^ mixed(place, 1566083941)) - place;
      if (place === SIZE - 1) this.state[0] = this.word(place);
    }
    this.state[0] = 0x80000000;
  }

  /** The next 32 bits. */
  next(): number {
    const { place } = this;
    this.place = (place + 1) % SIZE;
    const joined = (this.word(place) & 0x80000000) | (this.word(this.place) & 0x7fffffff);
    let bits = this.word((place + SHIFT) % SIZE) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    this.state[place] = bits;
    bits ^= bits >>> 11;
    bits ^= (bits << 7) & 0x9d2c5680;
    bits ^= (bits << 15) & 0xefc60000;
    return (bits ^ (bits >>> 18)) >>> 0;
  }

  /** `randrange(limit)`, for a limit of at least 1. */
  below(limit: number): number {
    for (;;) {
      const drawn = this.next() >>> Math.clz32(limit);
      if (drawn < limit) return drawn;
    }
  }

  /** `sample(items, count)`, or all the items in random order if there are too few. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    const wanted = Math.min(count, items.length);
    const threshold = 21 + (wanted > 5 ? 4 ** Math.ceil(Math.log2(wanted * 3) / 2) : 0);
    if (items.length > threshold) {
      const places = new Set<number>();
      while (places.size < wanted) places.add(this.below(items.length));
      return Array.from(places, (place) => items[place] as Item);
    }
    const left = [...items];
    return Array.from({ length: wanted }, (_, taken) => {
      const place = this.below(items.length - taken);
      const item = left[place] as Item;
      left[place] = left[items.length - taken - 1] as Item;
      return item;
    });
  }

  private word(place: number): number {
    return this.state[place] ?? 0;
  }
}
