import { str } from "@/lib/core/python/print";
import { type Dict, itemsOf, type Value, ValueError } from "@/lib/core/python/values";
import { Budget, STEP } from "./budget";
import { checkDepth, compileExpression, type Evaluate, holds } from "./expression";
import { defined, definedOrEmpty, type Result, Scope, type Variables } from "./scope";
import { type Node, parseTemplate } from "./syntax";

export type Template = (variables: Variables) => string;

/**
 * Compiles a Jinja template that anyone may have written. It renders as Jinja2 does with strict
 * undefined names, reaches nothing but its variables, and does a bounded amount of work.
 * Compiling and rendering throw only `ValueError`.
 */
export function compileTemplate(source: string): Template {
  const render = compileBlock(parseTemplate(source), 0);
  return (variables) => render(new Scope(variables, new Budget()));
}

function compileBlock(nodes: Node[], depth: number): Evaluate<string> {
  checkDepth(depth);
  const parts = nodes.map((node) => compileStatement(node, depth + 1));
  return (scope) => {
    let output = "";
    for (const part of parts) output += part(scope);
    return output;
  };
}

function compileStatement(node: Node, depth: number): Evaluate<string> {
  if (node.type === "For") return compileLoop(node, depth);
  if (node.type === "If") {
    const test = compileExpression(node.test, depth);
    const [yes, no] = [compileBlock(node.body, depth), compileBlock(node.alternate, depth)];
    return (scope) => (holds(test(scope)) ? yes(scope) : no(scope));
  }
  if (node.type === "Set") {
    const assign = compileAssignment(node.assignee);
    const body = compileBlock(node.body, depth);
    const value: Evaluate = node.value
      ? compileExpression(node.value, depth)
      : (scope) => body(new Scope(scope, scope.budget));
    return (scope) => {
      assign(scope, value(scope));
      return "";
    };
  }
  const value = compileExpression(node, depth);
  return (scope) => str(scope.budget.weigh(definedOrEmpty(value(scope))));
}

function compileLoop(node: Extract<Node, { type: "For" }>, depth: number): Evaluate<string> {
  const { iterable } = node;
  const filtered = iterable.type === "SelectExpression";
  const source = compileExpression(filtered ? iterable.lhs : iterable, depth);
  const test = filtered ? compileExpression(iterable.test, depth) : () => true;
  const assign = compileAssignment(node.loopvar);
  const [body, otherwise] = [compileBlock(node.body, depth), compileBlock(node.defaultBlock, depth)];
  const workPerItem = STEP * countNodes(node);
  return (scope) => {
    const all = itemsOf(definedOrEmpty(source(scope)));
    scope.budget.spend(all.length * workPerItem);
    const turns = Array.from(all, (item) => {
      const inner = new Scope(scope, scope.budget);
      assign(inner, item);
      return inner;
    }).filter((inner) => holds(test(inner)));
    if (turns.length === 0) return otherwise(new Scope(scope, scope.budget));
    const outputs = turns.map((inner, place) => {
      inner.set("loop", loopState(place, turns.length));
      return body(inner);
    });
    return outputs.join("");
  };
}

function loopState(place: number, length: number): Dict {
  return new Map<Value, Value>()
    .set("index", place + 1)
    .set("index0", place)
    .set("revindex", length - place)
    .set("revindex0", length - place - 1)
    .set("first", place === 0)
    .set("last", place === length - 1)
    .set("length", length);
}

function compileAssignment(target: Node): (scope: Scope, value: Result) => void {
  if (target.type === "Identifier") return (scope, value) => scope.set(target.value, value);
  if (target.type !== "TupleLiteral") throw new ValueError("only plain names can be set");
  const parts = target.value.map(compileAssignment);
  return (scope, value) => {
    const items = itemsOf(scope.budget.weigh(defined(value)));
    if (items.length !== parts.length) throw new ValueError(`${parts.length} names need as many values`);
    for (const [place, assign] of parts.entries()) assign(scope, items[place] ?? null);
  };
}

function countNodes(part: unknown): number {
  if (typeof part !== "object" || part === null) return 0;
  const children = part instanceof Map ? [...part] : Object.values(part);
  return children.reduce<number>((count, child) => count + countNodes(child), 1);
}
