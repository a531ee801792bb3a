import { parse } from "@huggingface/jinja";
import { messageOf } from "@/lib/core/errors";
import { ValueError } from "@/lib/core/python/values";
import { type Token, tokenize } from "./tokens";

const MAX_LENGTH = 200_000;

export type Binary = { type: "BinaryExpression"; operator: Token; left: Node; right: Node };
export type Call = { type: "CallExpression"; callee: Node; args: Node[] };

/** The part of @huggingface/jinja's tree that is evaluated. The package does not export its node types. */
export type Node =
  | { type: "If"; test: Node; body: Node[]; alternate: Node[] }
  | { type: "For"; loopvar: Node; iterable: Node; body: Node[]; defaultBlock: Node[] }
  | { type: "Set"; assignee: Node; value: Node | null; body: Node[] }
  | { type: "Identifier"; value: string }
  | { type: "StringLiteral"; value: string }
  | { type: "IntegerLiteral" | "FloatLiteral"; value: number }
  | { type: "ArrayLiteral" | "TupleLiteral"; value: Node[] }
  | { type: "ObjectLiteral"; value: Map<Node, Node> }
  | { type: "MemberExpression"; object: Node; property: Node; computed: boolean }
  | { type: "SliceExpression"; start?: Node; stop?: Node; step?: Node }
  | { type: "KeywordArgumentExpression"; key: { value: string }; value: Node }
  | { type: "FilterExpression"; operand: Node; filter: Node }
  | { type: "TestExpression"; operand: Node; negate: boolean; test: { value: string } }
  | { type: "UnaryExpression"; operator: Token; argument: Node }
  | { type: "SelectExpression"; lhs: Node; test: Node }
  | { type: "Ternary"; condition: Node; trueExpr: Node; falseExpr: Node }
  | Binary
  | Call;

export function parseTemplate(source: string): Node[] {
  if (source.length > MAX_LENGTH) throw new ValueError(`it is longer than ${MAX_LENGTH} characters`);
  const tokens = tokenize(source);
  try {
    return parse(tokens as Parameters<typeof parse>[0]).body as Node[];
  } catch (cause) {
    // The parser reads past its last token when a block is left open.
    const reason =
      cause instanceof TypeError ? "an {% endif %} or {% endfor %} is missing" : messageOf(cause);
    throw new ValueError(`it is not valid Jinja (${reason})`, { cause });
  }
}
