import { Float, isTruthy, kindOf, Tuple, type Value, ValueError } from "@/lib/core/python/values";
import { FILTERS, range, TESTS } from "./filters";
import { type Builtin, METHODS } from "./methods";
import { add, COMPARISONS, itemAt, negate, OPERATORS, slice } from "./operators";
import { defined, definedOrEmpty, Missing, OMITTED, type Result, type Scope, UnknownName } from "./scope";
import type { Binary, Call, Node } from "./syntax";

export type Evaluate<Out = Result> = (scope: Scope) => Out;

const MAX_DEPTH = 200;
const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

/** Turns an expression into a function. Only names in the fixed tables can be called, never a value. */
export function compileExpression(node: Node, depth: number): Evaluate {
  checkDepth(depth);
  const lazy = (child: Node) => compileExpression(child, depth + 1);
  const strict = (child: Node | undefined) => (child ? compileValue(child, depth + 1) : () => null);
  switch (node.type) {
    case "StringLiteral":
      return () => node.value;
    case "IntegerLiteral":
      if (!Number.isSafeInteger(node.value)) throw new ValueError("a number is too large");
      return () => node.value;
    case "FloatLiteral":
      return () => new Float(node.value);
    case "Identifier":
      return compileName(node.value);
    case "ArrayLiteral":
    case "TupleLiteral": {
      const items = node.value.map(strict);
      const List = node.type === "TupleLiteral" ? Tuple : Array;
      return (scope) => List.from(items, (item) => item(scope));
    }
    case "ObjectLiteral": {
      const entries = [...node.value].map(([key, item]) => [strict(key), strict(item)] as const);
      return (scope) => new Map(entries.map(([key, item]) => [key(scope), item(scope)]));
    }
    case "MemberExpression": {
      const [object, { property }] = [strict(node.object), node];
      if (property.type === "SliceExpression") {
        const bounds = [property.start, property.stop, property.step].map(strict);
        return (scope) =>
          slice(
            scope.budget.weigh(object(scope)),
            bounds.map((bound) => bound(scope)),
          );
      }
      const named = !node.computed && property.type === "Identifier";
      const key = named ? () => property.value : strict(property);
      const written = named || property.type === "StringLiteral" || property.type === "IntegerLiteral";
      const wanted = written ? `item ${JSON.stringify(property.value)}` : "such item";
      return (scope) => {
        const container = object(scope);
        const item = itemAt(container, scope.budget.weigh(key(scope)), scope.budget);
        if (item !== undefined) return item;
        return new Missing(
          () => new ValueError(`${nameOf(node.object) ?? kindOf(container)} has no ${wanted}`),
        );
      };
    }
    case "CallExpression":
      return compileCall(node, depth);
    case "FilterExpression":
      return compileFilter(lazy(node.operand), node.filter, depth);
    case "TestExpression": {
      const [operand, test] = [lazy(node.operand), lookUp(TESTS, "test", node.test.value)];
      return (scope) => test(operand(scope)) !== node.negate;
    }
    case "UnaryExpression": {
      const argument = lazy(node.argument);
      if (node.operator.value === "not") return (scope) => !holds(argument(scope));
      const sign = node.operator.value === "-" ? negate : (value: Value) => add(0, value);
      return (scope) => sign(defined(argument(scope)));
    }
    case "SelectExpression": {
      const [test, value] = [lazy(node.test), lazy(node.lhs)];
      return (scope) => (holds(test(scope)) ? value(scope) : OMITTED);
    }
    case "Ternary": {
      const [test, yes, no] = [lazy(node.condition), lazy(node.trueExpr), lazy(node.falseExpr)];
      return (scope) => (holds(test(scope)) ? yes(scope) : no(scope));
    }
    case "BinaryExpression":
      return compileBinary(regroup(node, depth), depth);
    default:
      throw new ValueError(`${node.type.replace(/Statement|Expression/, "").toLowerCase()} is not supported`);
  }
}

export function holds(result: Result): boolean {
  return isTruthy(definedOrEmpty(result));
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new ValueError(`it is nested more than ${MAX_DEPTH} deep`);
}

function compileValue(node: Node, depth: number): Evaluate<Value> {
  const evaluate = compileExpression(node, depth);
  return (scope) => defined(evaluate(scope));
}

function compileName(name: string): Evaluate {
  const constant = CONSTANTS.get(name);
  if (constant !== undefined) return () => constant;
  const missing = new Missing(() => new UnknownName(name));
  return (scope) => {
    const value = scope.get(name);
    return value === undefined ? missing : value;
  };
}

function nameOf(node: Node): string | undefined {
  if (node.type === "MemberExpression" && !node.computed) return nameOf(node.property);
  return node.type === "Identifier" ? `"${node.value}"` : undefined;
}

/** Jinja binds `~` tighter than `+` and `-`, and chains comparisons; the parser does neither. */
function regroup(node: Binary, depth: number): Binary {
  checkDepth(depth);
  const { left, operator } = node;
  if (left.type !== "BinaryExpression") return node;
  // The parser makes its own token for `not in`, with no group.
  const groups = [left.operator.group, operator.group];
  if (groups[0] !== groups[1] && !groups.includes(undefined)) return node;
  if (COMPARISONS.has(operator.value) && COMPARISONS.has(left.operator.value)) {
    throw new ValueError("comparisons cannot be chained; write a < b and b < c");
  }
  if (operator.value !== "~") return node;
  const inner = regroup(left, depth + 1);
  const looser = inner.operator.value === "+" || inner.operator.value === "-";
  return looser ? { ...inner, right: { ...node, left: inner.right } } : node;
}

function compileBinary(node: Binary, depth: number): Evaluate {
  const symbol = node.operator.value;
  const [left, right] = [compileExpression(node.left, depth + 1), compileExpression(node.right, depth + 1)];
  if (symbol === "and" || symbol === "or") {
    return (scope) => {
      const first = left(scope);
      return holds(first) === (symbol === "or") ? first : right(scope);
    };
  }
  const operator = OPERATORS.get(symbol);
  if (!operator) throw new ValueError(`the operator ${symbol} is not supported`);
  const use = symbol === "~" ? definedOrEmpty : defined;
  return (scope) => {
    const { budget } = scope;
    return operator(budget.weigh(use(left(scope))), budget.weigh(use(right(scope))), budget);
  };
}

function compileCall({ callee, args }: Call, depth: number): Evaluate {
  if (callee.type === "MemberExpression" && !callee.computed && callee.property.type === "Identifier") {
    const name = callee.property.value;
    return bind(name, lookUp(METHODS, "method", name), compileValue(callee.object, depth + 1), args, depth);
  }
  const name = callee.type === "Identifier" ? callee.value : "";
  return bind(name, lookUp({ range }, "function", name), () => null, args, depth);
}

function compileFilter(operand: Evaluate, filter: Node, depth: number): Evaluate {
  const [callee, args] = filter.type === "CallExpression" ? [filter.callee, filter.args] : [filter, []];
  const name = callee.type === "Identifier" ? callee.value : "";
  if (name !== "default") {
    return bind(
      name,
      lookUp(FILTERS, "filter", name),
      (scope) => definedOrEmpty(operand(scope)),
      args,
      depth,
    );
  }
  const [otherwise, alsoIfFalse] = args.map((argument) => compileExpression(argument, depth + 1));
  return (scope) => {
    const value = operand(scope);
    const kept = !(value instanceof Missing) && (!alsoIfFalse || !holds(alsoIfFalse(scope)) || holds(value));
    return kept ? value : otherwise ? otherwise(scope) : "";
  };
}

function bind(
  name: string,
  target: Builtin,
  subject: Evaluate<Value>,
  args: Node[],
  depth: number,
): Evaluate {
  const slots: (Evaluate<Value> | undefined)[] = target.parameters.map(() => undefined);
  args.forEach((argument, place) => {
    const keyword = argument.type === "KeywordArgumentExpression";
    const slot = keyword ? target.parameters.indexOf(argument.key.value) : place;
    if (!(slot in slots)) throw new ValueError(`${name} takes only (${target.parameters.join(", ")})`);
    slots[slot] = compileValue(keyword ? argument.value : argument, depth + 1);
  });
  return (scope) => {
    const { budget } = scope;
    const value = budget.weigh(subject(scope));
    const given = slots.map((slot) => slot && budget.weigh(slot(scope)));
    return budget.weigh(target.apply(value, given, budget));
  };
}

function lookUp<Entry>(table: Record<string, Entry>, kind: string, name: string): Entry {
  const entry = Object.hasOwn(table, name) ? table[name] : undefined;
  if (entry) return entry;
  throw new ValueError(`the ${kind} "${name}" is not supported; use ${Object.keys(table).join(", ")}`);
}
