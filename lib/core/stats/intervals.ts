export const Z_95 = 1.959963984540054;

export interface Interval {
  low: number;
  high: number;
}

/** The 95% Wilson score interval of a proportion. */
export function wilson(successes: number, n: number): Interval {
  if (n === 0) return { low: 0, high: 1 };
  const z2 = Z_95 ** 2;
  const centre = (successes + z2 / 2) / (n + z2);
  const half = (Z_95 * Math.sqrt((successes * (n - successes)) / n + z2 / 4)) / (n + z2);
  return { low: successes === 0 ? 0 : centre - half, high: successes === n ? 1 : centre + half };
}

const T_95_FEW = [12.706204736, 4.30265273, 3.182446305, 2.776445105];

/** Student's two-sided 95% point: tabled up to four degrees of freedom, then the Cornish-Fisher series. */
export function studentT95(degrees: number): number {
  const z = Z_95;
  const terms = [
    z,
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
    (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / 92160,
  ];
  return T_95_FEW[degrees - 1] ?? terms.reduce((sum, term, power) => sum + term / degrees ** power, 0);
}

export interface Estimate extends Interval {
  value: number;
}

/** The weighted mean of independent estimates, equal by default. Its interval combines their own (MOVER). */
export function meanOf(parts: Estimate[], weights = parts.map(() => 1 / parts.length)): Estimate {
  const weighted = (of: (part: Estimate) => number) =>
    parts.map((part, place) => of(part) * (weights[place] ?? 0));
  const value = weighted((part) => part.value).reduce((sum, share) => sum + share, 0);
  const reach = (side: keyof Interval) => Math.hypot(...weighted((part) => part[side] - part.value));
  return { value, low: value - reach("low"), high: value + reach("high") };
}
