import { type Dict, Float, integer, Tuple, type Value, ValueError } from "./values";

const MAX_DEPTH = 100;
const WORD = /[\w.+-]+/y;
const INTEGER = /^[+-]?(?:0+|[1-9]\d{0,4299})$/;
const FLOAT = /^[+-]?(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)$/i;
const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))/gs;
const SHORT_ESCAPES = new Map([
  ...Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }),
  ...Object.entries({ "\n": "", "\\": "\\", "'": "'", '"': '"' }),
]);

interface Dialect {
  constants: Map<string, Value>;
  /** The text that a quoted string, quotes included, stands for. */
  unquote(quoted: string): string;
}

const PYTHON: Dialect = {
  constants: new Map(Object.entries({ None: null, True: true, False: false })),
  unquote(quoted) {
    if (/[\r\n]/.test(quoted)) throw new ValueError("a quoted text runs over a line break");
    return decodeEscapes(quoted.slice(1, -1));
  },
};

const JSON_TEXT: Dialect = {
  constants: new Map(Object.entries({ null: null, true: true, false: false, NaN: new Float(Number.NaN) })),
  unquote: (quoted) => (quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1)),
};

/** Python's `ast.literal_eval`, for text, numbers, constants, lists, tuples and mappings. */
export function parseLiteral(source: string): Value {
  return new Reader(source, PYTHON).whole();
}

/** Reads valid JSON as Python does. `JSON.parse` would turn 2.0 into 2 and reorder keys such as "10". */
export function parseJson(source: string): Value {
  return new Reader(source, JSON_TEXT).whole();
}

/** Python's backslash escapes. An unknown one, such as `\s`, stays as it is. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (whole, octal?: string, hex?: string, other = "") => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    const code = hex ? Number.parseInt(hex.slice(1), 16) : 0;
    if (code > 0x10ffff || /[xuUN]/.test(other)) throw new ValueError("a backslash escape cannot be read");
    return hex ? String.fromCodePoint(code) : (SHORT_ESCAPES.get(other) ?? whole);
  });
}

/** The place after the quote that closes the one at `start`, or -1. */
export function endOfQuoted(source: string, start: number): number {
  const mark = source.charAt(start);
  for (let end = source.indexOf(mark, start + 1); end >= 0; end = source.indexOf(mark, end + 1)) {
    let before = end - 1;
    while (source[before] === "\\") before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
  return -1;
}

class Reader {
  private place = 0;

  constructor(
    private readonly source: string,
    private readonly dialect: Dialect,
  ) {}

  whole(): Value {
    const value = this.value(0);
    return this.peek() === "" ? value : this.fail();
  }

  private value(depth: number): Value {
    if (depth > MAX_DEPTH) throw new ValueError(`values are nested more than ${MAX_DEPTH} deep`);
    if (this.atQuote()) return this.text();
    if (this.take("{")) return this.mapping(depth + 1);
    if (this.take("[")) return this.items("]", depth + 1, []);
    if (!this.take("(")) return this.word();
    if (this.take(")")) return new Tuple();
    const first = this.value(depth + 1);
    if (this.take(")")) return first;
    return this.take(",") ? Tuple.from(this.items(")", depth + 1, [first])) : this.fail();
  }

  private items(close: string, depth: number, items: Value[]): Value[] {
    while (!this.take(close)) {
      items.push(this.value(depth));
      if (!this.take(",") && this.peek() !== close) this.fail();
    }
    return items;
  }

  private mapping(depth: number): Dict {
    const mapping: Dict = new Map();
    while (!this.take("}")) {
      const key = this.value(depth);
      mapping.set(key, this.take(":") ? this.value(depth) : this.fail());
      if (!this.take(",") && this.peek() !== "}") this.fail();
    }
    return mapping;
  }

  private text(): string {
    let text = "";
    do {
      const end = endOfQuoted(this.source, this.place);
      if (end < 0) this.fail();
      text += this.dialect.unquote(this.source.slice(this.place, end));
      this.place = end;
    } while (this.atQuote());
    return text;
  }

  private word(): Value {
    WORD.lastIndex = this.place;
    const word = WORD.exec(this.source)?.[0] ?? "";
    this.place += word.length;
    if (INTEGER.test(word)) return integer(word);
    if (FLOAT.test(word)) return new Float(Number(word));
    const constant = this.dialect.constants.get(word);
    return constant === undefined ? this.fail() : constant;
  }

  private atQuote(): boolean {
    const next = this.peek();
    return next === '"' || next === "'";
  }

  private peek(): string {
    while (this.source.charCodeAt(this.place) <= 32) this.place++;
    return this.source.charAt(this.place);
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.place++;
    return true;
  }

  private fail(): never {
    throw new ValueError(`it cannot be read as a value at character ${this.place + 1}`);
  }
}
