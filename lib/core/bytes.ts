const UNITS = ["bytes", "kB", "MB", "GB", "TB"];

/** Such as "640 kB" or "1.2 GB". */
export function formatBytes(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes * 1.0005)) / 3));
  const scaled = bytes / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 9.95 ? 1 : 0)} ${UNITS[power]}`;
}
