import { ORPCError, ValidationError } from "@orpc/server";
import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { reportDefect } from "./log";
import { outsideTrouble } from "./outside-trouble";

const STATUS: Record<RefusalCode, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  // Not 502 or 503, which a reverse proxy may replace with a page of its own.
  unavailable: 424,
};

export type OperationError = ORPCError<RefusalCode | "internal", Record<string, unknown>>;

function inputRefusal(error: unknown): Refusal | undefined {
  if (
    !(error instanceof ORPCError && error.code === "BAD_REQUEST" && error.cause instanceof ValidationError)
  ) {
    return undefined;
  }
  const problems = error.cause.issues.slice(0, 10).map(({ path = [], message }) => ({
    field: path.map((part) => String(typeof part === "object" ? part.key : part)).join("."),
    message,
  }));
  const message = problems.map((issue) => (issue.field ? `${issue.field}: ${issue.message}` : issue.message));
  const fields = Object.fromEntries(problems.map((issue) => [issue.field, issue.message]));
  return new Refusal("invalid", message.join("; ").replaceAll(".; ", ". "), {
    details: { field: problems[0]?.field, fields },
  });
}

/** The one form in which a failure leaves any door: a refusal as it is, a defect as a reference. */
export function toOperationError(error: unknown, operationName: string): OperationError {
  const refusal = error instanceof Refusal ? error : inputRefusal(error);
  if (refusal) {
    const { code, message, details } = refusal;
    return new ORPCError(code, { status: STATUS[code], message, data: details });
  }
  if (error instanceof ORPCError && (error.code in STATUS || error.code === "internal")) return error;
  const reference = reportDefect(operationName, error);
  const trouble = outsideTrouble(error);
  return new ORPCError("internal", {
    status: 500,
    message: trouble ? `${trouble} Try again later.` : reference,
    data: {},
  });
}
