import type { InferenceSession } from "onnxruntime-node";
import { countOf, type Multiply, type Rows } from "@/lib/core/curation/vectors";
import { openSession, Tensor } from "./runtime";

/** A Protocol Buffers field. Every number and length in this graph is under 128, and so one byte. */
function field(number: number, value: number | string | number[][]): number[] {
  if (typeof value === "number") return [number << 3, value];
  const bytes = typeof value === "string" ? [...Buffer.from(value)] : value.flat();
  return [(number << 3) | 2, bytes.length, ...bytes];
}

/** An ONNX model of one step, `c = Gemm(a, b, transB = 1)`. The field numbers are those of onnx.proto. */
function productModel(): Uint8Array {
  const [FLOAT, INT] = [1, 2];
  const attributeType = [0xa0, 0x01, INT];
  const transposed = field(5, [field(1, "transB"), field(3, 1), attributeType]);
  const step = field(1, [field(1, "a"), field(1, "b"), field(2, "c"), field(4, "Gemm"), transposed]);
  const floats = (name: string) => [field(1, name), field(2, [field(1, [field(1, FLOAT)])])];
  const ends = [field(11, floats("a")), field(11, floats("b")), field(12, floats("c"))];
  const [format, operators] = [field(1, 8), field(8, [field(2, 13)])];
  return Uint8Array.from([...format, ...field(7, [step, field(2, "product"), ...ends]), ...operators]);
}

let session: Promise<InferenceSession> | undefined;

const tensorOf = (rows: Rows) => new Tensor("float32", rows.values, [countOf(rows), rows.width]);

export const multiply: Multiply = async (left, right) => {
  session ??= openSession(productModel(), 1);
  const { c } = await (await session).run({ a: tensorOf(left), b: tensorOf(right) });
  return c?.data as Float32Array;
};
