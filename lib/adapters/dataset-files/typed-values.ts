/** JSON text for the values that Parquet and Arrow have and JSON lacks. */
import { isUtf8 } from "node:buffer";

export function decimalText(unscaled: bigint, scale: number): string {
  if (Math.abs(scale) > 1000) throw new Error("A decimal has an impossible scale");
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function isoText(ticks: bigint, perSecond: bigint): string {
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const date = new Date(Number((ticks - fraction) / perSecond) * 1000);
  const digits = String(fraction + perSecond)
    .slice(1)
    .replace(/0+$/, "");
  return date.toISOString().slice(0, -5) + (digits && `.${digits}`);
}

export function timestampText(ticks: bigint, perSecond: bigint, utc: boolean): string {
  return `"${isoText(ticks, perSecond)}${utc ? "Z" : ""}"`;
}

export function timeText(ticks: bigint, perSecond: bigint): string {
  return `"${isoText(ticks, perSecond).split("T")[1]}"`;
}

export function dateText(milliseconds: number): string {
  return `"${new Date(milliseconds).toISOString().split("T")[0]}"`;
}

/** Older writers store text as plain bytes. Bytes that are not text become base64. */
export function bytesText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return JSON.stringify(buffer.toString(isUtf8(buffer) ? "utf8" : "base64"));
}
