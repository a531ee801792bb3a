import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import {
  type GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";

type Scalar = string | number | boolean;

/** Entries whose value is undefined are left out of the file. */
export type Metadata = Record<
  string,
  { type: GGUFValueType; subType?: GGUFValueType; value?: Scalar | Scalar[] }
>;

export const gguf = {
  text: (value?: string) => ({ type: GGUFValueType.STRING, value }),
  count: (value?: number) => ({ type: GGUFValueType.UINT32, value }),
  real: (value?: number) => ({ type: GGUFValueType.FLOAT32, value }),
  flag: (value?: boolean) => ({ type: GGUFValueType.BOOL, value }),
  texts: (value: string[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.STRING, value }),
  integers: (value: number[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.INT32, value }),
  reals: (value: number[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.FLOAT32, value }),
};

export interface GgufTensor {
  name: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: number[];
  type: GGMLQuantizationType;
  bytes: number;
  content(): AsyncIterable<Uint8Array>;
}

export interface WriteOptions {
  signal?: AbortSignal;
  onBytes?: (done: number, total: number) => void;
}

const ALIGNMENT = 32;

export async function writeGguf(
  file: string,
  metadata: Metadata,
  tensors: GgufTensor[],
  { signal, onBytes }: WriteOptions,
): Promise<void> {
  const total = tensors.reduce((sum, tensor) => sum + tensor.bytes, 0);
  async function* content() {
    yield header(metadata, tensors);
    let done = 0;
    for (const tensor of tensors) {
      for await (const chunk of tensor.content()) {
        yield chunk;
        done += chunk.length;
        onBytes?.(done, total);
      }
      yield padding(tensor.bytes);
    }
  }
  await pipeline(content, createWriteStream(file, { flush: true }), { signal });
}

/** The library writes the metadata but not the table of tensors, which follows it unpadded. */
function header(metadata: Metadata, tensors: GgufTensor[]): Buffer {
  const typed = {
    version: gguf.count(3),
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
    ...Object.fromEntries(Object.entries(metadata).filter(([, { value }]) => value !== undefined)),
  };
  const parts = [serializeGgufMetadata(typed as GGUFTypedMetadata, { alignment: 1 })];
  let offset = 0;
  for (const { name, shape, type, bytes } of tensors) {
    parts.push(uint64(name.length), Buffer.from(name), uint32(shape.length));
    parts.push(...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    offset += bytes + padding(bytes).length;
  }
  const unpadded = Buffer.concat(parts);
  return Buffer.concat([unpadded, padding(unpadded.length)]);
}

const padding = (bytes: number) => Buffer.alloc((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);
const uint32 = (value: number) => new Uint8Array(Uint32Array.of(value).buffer);
const uint64 = (value: number) => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
