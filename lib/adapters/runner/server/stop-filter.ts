/** Passes text on until a stop string appears, holding back whatever could be the start of one. */
export class StopFilter {
  stopped = false;
  #held = "";

  constructor(private readonly stops: string[]) {}

  push(piece: string, isLast: boolean): string {
    const text = this.#held + piece;
    const found = this.stops.map((stop) => text.indexOf(stop)).filter((index) => index >= 0);
    this.stopped = found.length > 0;
    if (this.stopped) return text.slice(0, Math.min(...found));
    let safe = 0;
    while (safe < text.length && (isLast || !this.stops.some((stop) => stop.startsWith(text.slice(safe)))))
      safe++;
    this.#held = text.slice(safe);
    return text.slice(0, safe);
  }
}
