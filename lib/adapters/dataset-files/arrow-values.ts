import { type DataType, Type } from "@uwdata/flechette";
import { floatText } from "./json-text";
import { bytesText, dateText, decimalText, timestampText, timeText } from "./typed-values";

type Writer = (value: never) => string;
const orNull = (write: Writer) => (value: unknown) =>
  value === null || value === undefined ? "null" : write(value as never);

/** Writes the values of an Arrow type as JSON text. */
export function writerFor(type: DataType): (value: unknown) => string {
  return orNull(presentWriter(type));
}

function presentWriter(type: DataType): Writer {
  switch (type.typeId) {
    case Type.Dictionary:
      return writerFor(type.dictionary);
    case Type.Float:
      return floatText;
    case Type.Decimal:
      return (value: bigint | number) => decimalText(BigInt(value), type.scale);
    case Type.Date:
      return dateText;
    case Type.Time:
      return (ticks: bigint | number) => timeText(BigInt(ticks), 1000n ** BigInt(type.unit));
    case Type.Timestamp:
      return (ticks: bigint) => timestampText(ticks, 1000n ** BigInt(type.unit), Boolean(type.timezone));
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
    case Type.ListView:
    case Type.LargeListView: {
      const item = writerFor(type.children[0].type);
      return (items: unknown[]) => `[${Array.from(items, item).join(",")}]`;
    }
    case Type.Struct: {
      const fields = type.children.map(({ name, type }) => ({
        name,
        key: JSON.stringify(name),
        write: writerFor(type),
      }));
      return (value: Record<string, unknown>) =>
        `{${fields.map((f) => `${f.key}:${f.write(value[f.name])}`).join(",")}}`;
    }
    case Type.Map: {
      const [, values] = (type.children[0].type as DataType & { children: [unknown, { type: DataType }] })
        .children;
      const write = writerFor(values.type);
      return (entries: [unknown, unknown][]) =>
        `{${entries.map(([key, value]) => `${JSON.stringify(String(key))}:${write(value)}`).join(",")}}`;
    }
    default:
      return (value: unknown) => {
        if (value instanceof Uint8Array) return bytesText(value);
        return typeof value === "bigint" ? String(value) : JSON.stringify(value);
      };
  }
}
