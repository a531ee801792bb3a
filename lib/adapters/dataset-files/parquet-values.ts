import type { SchemaElement } from "hyparquet";
import { parseFloat16 } from "hyparquet/src/convert.js";
import { floatText } from "./json-text";
import { bytesText, dateText, decimalText, timestampText, timeText } from "./typed-values";

/** Writes one stored value as JSON text. Which kind of value it gets follows from the column's type. */
export type ValueWriter = (stored: never) => string;

const PER_SECOND: Record<string, bigint> = { MILLIS: 1_000n, MICROS: 1_000_000n, NANOS: 1_000_000_000n };
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

function unscaled(stored: Uint8Array | number | bigint): bigint {
  return stored instanceof Uint8Array
    ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${hex(stored)}`))
    : BigInt(stored);
}

/** hyparquet's own conversions round decimals and timestamps, and lose the difference between 2 and 2.0. */
export function valueWriter(element: SchemaElement): ValueWriter {
  const { type, logical_type: logical, converted_type: converted = "" } = element;
  const [kind, convertedUnit = ""] = logical ? [logical.type] : converted.split("_");
  const clock = logical?.type === "TIMESTAMP" || logical?.type === "TIME" ? logical : undefined;
  const perSecond = PER_SECOND[clock?.unit ?? convertedUnit] ?? 1n;
  if (kind === "STRING" || kind === "UTF8") return (bytes: Uint8Array) => JSON.stringify(utf8.decode(bytes));
  if (kind === "DECIMAL") {
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    return (stored: Uint8Array) => decimalText(unscaled(stored), scale);
  }
  if (kind === "DATE") return (days: number) => dateText(days * 86_400_000);
  if (kind === "TIME") return (ticks: number | bigint) => timeText(BigInt(ticks), perSecond);
  if (kind === "TIMESTAMP")
    return (ticks: bigint) => timestampText(ticks, perSecond, clock?.isAdjustedToUTC ?? true);
  if (kind === "FLOAT16") return (bytes: Uint8Array) => floatText(parseFloat16(bytes) ?? Number.NaN);
  if (kind === "UUID")
    return (bytes: Uint8Array) => `"${hex(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")}"`;
  if (kind === "UINT" || (logical?.type === "INTEGER" && !logical.isSigned)) {
    return (stored: number | bigint) => String(BigInt.asUintN(type === "INT64" ? 64 : 32, BigInt(stored)));
  }
  if (type === "INT96") {
    // The Julian day, then the nanoseconds within it.
    return (stored: bigint) => {
      const nanoseconds = ((stored >> 64n) - 2_440_588n) * 86_400_000_000_000n + BigInt.asUintN(64, stored);
      return timestampText(nanoseconds, 1_000_000_000n, false);
    };
  }
  if (type === "FLOAT" || type === "DOUBLE") return floatText;
  if (type === "BOOLEAN") return (stored: boolean | number) => (stored ? "true" : "false");
  return type === "BYTE_ARRAY" || type === "FIXED_LEN_BYTE_ARRAY" ? bytesText : String;
}
