import { beforeAll, expect, test } from "vitest";
import { loadZstd, unpackZstd } from "./zstd";

beforeAll(loadZstd);

const BLOCK = 2 ** 17;

/** A frame that states no size, of blocks that each repeat the letter x (RFC 8878, section 3.1.1). */
function frameOf(blocks) {
  const block = (last) => [2 + last, 0, 0x10, 0x78];
  const body = Array.from({ length: blocks }, (_, at) => block(Number(at === blocks - 1)));
  return Uint8Array.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, ...body.flat()]);
}

test("unpacks a frame of the size that its file declares", () => {
  expect(Buffer.from(unpackZstd(frameOf(2), 2 * BLOCK)).toString()).toBe("x".repeat(2 * BLOCK));
});

test.for([
  ["13 GB", 100_000, 1000],
  ["a byte more", 1, BLOCK - 1],
  ["a byte less", 1, BLOCK + 1],
  ["anything, where the size is below zero", 1, -2],
])("refuses a frame that unpacks to %s", ([, blocks, size]) => {
  expect(() => unpackZstd(frameOf(blocks), size)).toThrow("not of its declared size");
});
