/** ln Γ(x) for x > 0, by Stirling's series once x has been raised to 15. */
function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularized incomplete beta function: its continued fraction, by Lentz's method. */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let [fraction, upper, lower] = [1, 1, 0];
  for (let step = 1, change = 0; Math.abs(change - 1) > 1e-14 && step < 100_000; step++) {
    const m = step >> 1;
    const term = (x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step));
    lower = 1 / (1 + term * lower);
    upper = 1 + term / upper;
    change = upper * lower;
    fraction *= change;
  }
  const logFront = logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x);
  return Math.exp(logFront) / (a * fraction);
}

/** The two-sided p-value of an estimate with this standard error, under Student's distribution. */
export function studentP(estimate: number, stderr: number, degrees: number): number {
  if (estimate === 0 || degrees < 1) return 1;
  return incompleteBeta(degrees / (degrees + (estimate / stderr) ** 2), degrees / 2, 0.5);
}

/** McNemar's exact two-sided test, from the questions that only one of two runs got right. */
export function mcNemarP(gained: number, lost: number): number {
  if (Math.abs(gained - lost) <= 1) return 1;
  return 2 * incompleteBeta(0.5, Math.max(gained, lost), Math.min(gained, lost) + 1);
}

export const SIGNIFICANCE = 0.05;

/** Holm's correction: the chance of any false finding among all the tests stays within the level. */
export function holm(ps: number[]): number[] {
  const adjusted = [...ps];
  let floor = 0;
  for (const [done, [place, p]] of [...ps.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(1, p * (ps.length - done)));
    adjusted[place] = floor;
  }
  return adjusted;
}
