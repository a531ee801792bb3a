import { ZSTDDecoder } from "zstddec";

const decoder = new ZSTDDecoder();

export const loadZstd = () => decoder.init();

/** Unpacks into the size that the file declares. hyparquet's decoder believes the frame instead, without bound. */
export function unpackZstd(packed: Uint8Array, size: number): Uint8Array {
  // The library takes a size of 0 as leave to ask the frame, and gives nothing when it fails.
  const bytes = size > 0 ? decoder.decode(packed, size) : new Uint8Array();
  if (bytes.length !== size) throw new Error("A zstd frame is not of its declared size");
  return bytes;
}
