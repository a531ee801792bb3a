import { type Value, ValueError } from "@/lib/core/python/values";
import type { Budget } from "./budget";

/** A template used a name that it was not given. */
export class UnknownName extends ValueError {
  constructor(readonly variable: string) {
    super(`nothing is named "${variable}"`);
  }
}

/** Jinja's strict undefined: it can be tested or given a default, and any other use is an error. */
export class Missing {
  constructor(readonly error: () => ValueError) {}
}

/** The value of `a if b` when `b` is false: undefined, yet it prints as nothing and counts as false. */
export const OMITTED = new Missing(() => new ValueError("an inline if needs an else here"));

export type Result = Value | Missing;

export interface Variables {
  get(name: string): Result | undefined;
}

export class Scope implements Variables {
  private own: Map<string, Result> | undefined;

  constructor(
    private readonly outer: Variables,
    readonly budget: Budget,
  ) {}

  get(name: string): Result | undefined {
    const value = this.own?.get(name);
    return value === undefined ? this.outer.get(name) : value;
  }

  set(name: string, value: Result): void {
    this.own ??= new Map();
    this.own.set(name, value);
  }
}

export function defined(result: Result): Value {
  if (result instanceof Missing) throw result.error();
  return result;
}

/** For printing, truth and looping, where an omitted value is as good as empty text. */
export function definedOrEmpty(result: Result): Value {
  return result === OMITTED ? "" : defined(result);
}
