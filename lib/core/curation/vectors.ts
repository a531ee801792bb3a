/** Vectors of one width, one after another. */
export interface Rows<Values = Float32Array> {
  width: number;
  values: Values;
}

/** Directions at a byte a dimension, as they are stored: a quarter of the size, at a cosine of 0.9999. */
export type PackedRows = Rows<Int8Array>;

/** The dot product of each row of `left` with each row of `right`, a row of `left` at a time. */
export type Multiply = (left: Rows, right: Rows) => Promise<Float32Array>;

/**
 * A direction is kept in whole numbers at this length. Every partial sum of a dot product is then a whole
 * number below 2^24, which float32 holds exactly, so no processor or order of adding can change a result.
 */
export const LENGTH = 4000;

const PRODUCTS_AT_ONCE = 1 << 18;

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/** Frees an array now, by transferring it to a closed port. The collector would let dozens pile up. */
export const release = (values: Float32Array) => nowhere.postMessage(null, [values.buffer as ArrayBuffer]);

export const countOf = ({ width, values }: Rows<ArrayLike<number>>) => values.length / width;

export const emptyRows = (count: number, width: number): Rows => ({
  width,
  values: new Float32Array(count * width),
});

export const rowOf = ({ width, values }: Rows, row: number) =>
  values.subarray(row * width, (row + 1) * width);

export function stack(first: Rows, second: Rows): Rows {
  const both = emptyRows(countOf(first) + countOf(second), first.width);
  both.values.set(first.values);
  both.values.set(second.values, first.values.length);
  return both;
}

export function addTo(sum: Float32Array, row: Float32Array, weight = 1): void {
  for (let at = 0; at < row.length; at++) (sum[at] as number) += weight * (row[at] as number);
}

export function cosine(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let [both, ofLeft, ofRight] = [0, 0, 0];
  for (let at = 0; at < left.length; at++) {
    const [x, y] = [left[at] as number, right[at] as number];
    both += x * y;
    ofLeft += x * x;
    ofRight += y * y;
  }
  return both && both / Math.sqrt(ofLeft * ofRight);
}

/** Brings each row to LENGTH, in place. */
export function normalise(rows: Rows): Rows {
  const { width, values } = rows;
  for (let start = 0; start < values.length; start += width) {
    let squares = 0;
    for (let at = start; at < start + width; at++) squares += (values[at] as number) * (values[at] as number);
    const scale = squares && LENGTH / Math.sqrt(squares);
    for (let at = start; at < start + width; at++)
      values[at] = Math.floor((values[at] as number) * scale + 0.5);
  }
  return rows;
}

export function pack(rows: Rows): PackedRows {
  const values = new Int8Array(rows.values.length);
  for (let start = 0; start < values.length; start += rows.width) {
    const row = rows.values.subarray(start, start + rows.width);
    const largest = row.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    for (let at = 0; at < row.length; at++)
      values[start + at] = Math.round(((row[at] as number) * 127) / largest);
  }
  return { width: rows.width, values };
}

export const unpack = ({ width, values }: PackedRows) =>
  normalise({ width, values: new Float32Array(values) });

/** Shows `visit` each row's products with all of `others`, without holding them all. */
export async function eachProduct(
  rows: Rows,
  others: Rows,
  multiply: Multiply,
  visit: (products: Float32Array, row: number) => void,
): Promise<void> {
  const { width } = rows;
  const across = countOf(others);
  const step = Math.max(128, Math.floor(PRODUCTS_AT_ONCE / across));
  for (let from = 0; from < countOf(rows); from += step) {
    const values = rows.values.subarray(from * width, (from + step) * width);
    const products = await multiply({ width, values }, others);
    for (let row = 0; row < values.length / width; row++)
      visit(products.subarray(row * across, (row + 1) * across), from + row);
    release(products);
  }
}

export function placeOfLargest(values: Float32Array, among = values.length): number {
  let best = 0;
  let largest = values[0] as number;
  for (let at = 1; at < among; at++) {
    if ((values[at] as number) <= largest) continue;
    best = at;
    largest = values[at] as number;
  }
  return best;
}
