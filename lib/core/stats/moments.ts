import { type Interval, studentT95 } from "./intervals";

/** The mean and its error over a stream of values, in constant memory (Welford's method). */
export class Moments {
  n = 0;
  sum = 0;
  private squares = 0;

  add(value: number): void {
    const gap = value - this.mean;
    this.n++;
    this.sum += value;
    this.squares += gap * (value - this.mean);
  }

  copy(): Moments {
    return Object.assign(new Moments(), this);
  }

  get mean(): number {
    return this.n === 0 ? 0 : this.sum / this.n;
  }

  /** The sample standard deviation over √n; null for fewer than two values. */
  get stderr(): number | null {
    return this.n < 2 ? null : Math.sqrt(Math.max(0, this.squares) / (this.n - 1) / this.n);
  }

  /** Student's 95% interval of the mean, kept within the values' possible range. `share` of them are independent. */
  interval(least: number, most: number, share = 1): Interval {
    const half = this.stderr === null ? Infinity : (studentT95(this.n - 1) * this.stderr) / Math.sqrt(share);
    return { low: Math.max(least, this.mean - half), high: Math.min(most, this.mean + half) };
  }
}
