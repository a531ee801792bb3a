import { posix } from "node:path";
import type { z } from "zod";
import { messageOf, type Refusal } from "@/lib/core/errors";
import { str } from "@/lib/core/python/print";
import { type Dict, kindOf, toPlain, type Value } from "@/lib/core/python/values";
import { suggestion } from "./nearest-name";
import { type Path, type Place, readYaml, refusalAt } from "./yaml-reader";
import { writeYaml } from "./yaml-writer";

export interface LoadOptions {
  /** The file's posix path, for messages and for resolving `include`. */
  file?: string;
  readInclude?: (path: string) => string;
}

interface Setting {
  value: Value;
  locate(path: Path): Place;
  functions: Path[];
}

const MAX_INCLUDES = 50;

/** A file's top-level keys after merging, each remembering where it was written. */
export class Settings {
  constructor(
    private readonly byKey: Map<string, Setting>,
    private readonly start: Place,
    /** Whether the file alone no longer says all this. */
    readonly merged = false,
  ) {}

  static read(source: string, file: string): Settings {
    return Settings.of(readYaml(source, file));
  }

  private static of({ value, locate, functions }: Setting): Settings {
    if (!(value instanceof Map)) {
      throw refusalAt(locate([]), `Expected settings such as "task: my_task", but found ${kindOf(value)}.`);
    }
    const keys = [...value].map(
      ([key, item]) => [str(key), within({ value: item, locate, functions }, str(key))] as const,
    );
    return new Settings(new Map(keys), locate([]));
  }

  get(key: string, ...inner: string[]): Value {
    const step = (value: Value, name: string) => (value instanceof Map ? (value.get(name) ?? null) : null);
    return inner.reduce(step, this.byKey.get(key)?.value ?? null);
  }

  /** The settings in one entry of a list. */
  entry(key: string, place: number, value: Value): Settings {
    const list = this.byKey.get(key) ?? { locate: () => this.start, functions: [] };
    return Settings.of(within({ ...list, value }, place));
  }

  /** The merge is shallow: a key of `overrides` replaces the whole key here. */
  overriddenBy(overrides: Settings): Settings {
    return new Settings(new Map([...this.byKey, ...overrides.byKey]), overrides.start, true);
  }

  without(...keys: string[]): Settings {
    return new Settings(
      new Map([...this.byKey].filter(([key]) => !keys.includes(key))),
      this.start,
      this.merged,
    );
  }

  /** Gives a key another value, which is then said to be written where the key or the file starts. */
  replacing(key: string, value: Value): Settings {
    const setting = { locate: () => this.start, functions: [], ...this.byKey.get(key), value };
    return new Settings(new Map(this.byKey).set(key, setting), this.start, this.merged);
  }

  toDict(): Dict {
    return new Map([...this.byKey].map(([key, { value }]) => [key, value]));
  }

  toYaml(): string {
    return writeYaml(this.toDict());
  }

  refusal([key, ...inner]: Path, problem: string, cause?: unknown): Refusal {
    return refusalAt(this.byKey.get(String(key))?.locate(inner) ?? this.start, problem, cause);
  }

  refuseFunctions(): void {
    for (const [key, { functions }] of this.byKey) {
      const path = functions[0] && [key, ...functions[0]];
      if (!path) continue;
      const fix = key === "process_docs" ? "row_filter and templates" : "a template or a built-in name";
      throw this.refusal(path, `${pathText(path)} uses !function, and a task cannot run Python. Use ${fix}.`);
    }
  }

  /** The settings in the schema's shape. An empty value counts as not set. */
  check<Schema extends z.ZodType>(schema: Schema, knownKeys: readonly string[]): z.output<Schema> {
    const present = [...this.toDict()].filter(([, value]) => value !== null);
    const result = schema.safeParse(toPlain(new Map(present)));
    if (result.success) return result.data;
    const { issues } = result.error;
    const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
    if (unknown) {
      const path = [...unknown.path, unknown.keys[0] ?? ""];
      const key = unknown.keys[0] ?? "";
      const misplaced = knownKeys.includes(key) && " It belongs elsewhere: check its indentation.";
      const hint = misplaced || suggestion(key, knownKeys) || " Remove it.";
      throw this.refusal(path, `The key ${pathText(path)} is not supported.${hint}`);
    }
    const { path = [], message = "" } = issues[0] ?? {};
    const missing = path.length === 1 && this.get(String(path[0])) === null;
    throw this.refusal(path, `${pathText(path)} ${missing ? "is missing. It " : ""}must be ${message}.`);
  }
}

export function pathText(path: Path): string {
  return path.filter((key) => typeof key === "string").join(".");
}

/** The settings over those of the files that they include. */
export function withIncludes(own: Settings, options: LoadOptions, seen = new Set([options.file])): Settings {
  const included = own.get("include");
  const files = (included === null ? [] : [included].flat()).map((written) => {
    const refuse = (problem: string, cause?: unknown) => own.refusal(["include"], problem, cause);
    if (typeof written !== "string") throw refuse("include must be a path or a list of paths.");
    if (written.startsWith("/")) throw refuse("include must be a path relative to this file.");
    const file = posix.join(posix.dirname(options.file ?? ""), written);
    if (seen.has(file)) throw refuse(`${file} is included twice, or includes itself.`);
    if (seen.add(file).size > MAX_INCLUDES) throw refuse(`A task includes at most ${MAX_INCLUDES} files.`);
    if (!options.readInclude)
      throw refuse(`${written} is not available here. Copy its settings into this file.`);
    let source: string;
    try {
      source = options.readInclude(file);
    } catch (cause) {
      throw refuse(`The included file ${written} cannot be read: ${messageOf(cause)}`, cause);
    }
    return withIncludes(Settings.read(source, file), { ...options, file }, seen);
  });
  return [...files, own.without("include")].reduce((base, next) => base.overriddenBy(next));
}

function within(setting: Setting, key: string | number): Setting {
  return {
    value: setting.value,
    locate: (path) => setting.locate([key, ...path]),
    functions: setting.functions.filter(([first]) => first === key).map((path) => path.slice(1)),
  };
}
