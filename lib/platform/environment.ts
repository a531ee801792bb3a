import os from "node:os";
import path from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";

const webUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" });

const variables = z.object({
  MILBENCH_HOME: z
    .string()
    .default(defaultHome)
    .transform((folder) => path.resolve(folder)),
  MILBENCH_SECRET: z.string().min(32, "must have at least 32 characters").optional(),
  MILBENCH_HOST: z.string().default("127.0.0.1"),
  MILBENCH_PUBLIC_URL: webUrl.optional(),
  MILBENCH_TRUSTED_PROXIES: z.string().default(""),
  MILBENCH_POSTGRES_BIN: z.string().optional(),
  MILBENCH_URL: webUrl.optional(),
  MILBENCH_TOKEN: z.string().optional(),
  PORT: z.coerce.number("must be a port number").int().min(1).max(65_535).default(3000),
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// address" }).optional(),
  HF_ENDPOINT: webUrl.default("https://huggingface.co"),
  HF_TOKEN: z.string().optional(),
});

export type Environment = z.infer<typeof variables>;

function defaultHome(): string {
  // PostgreSQL cannot run under a home folder that only root can enter.
  if (process.getuid?.() === 0) return "/var/lib/milbench";
  return path.join(process.env.XDG_DATA_HOME || path.join(os.homedir(), ".local", "share"), "milbench");
}

/** The environment variables that MilBench reads, checked. An empty one counts as unset. */
export function environment(): Environment {
  const given = Object.keys(variables.shape).map((name) => [name, process.env[name] || undefined]);
  const parsed = variables.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new Refusal("invalid", `A setting is not valid. ${problems.join("; ")}.`);
}

/** The address at which browsers reach the portal, without a final slash. */
export function portalUrl(): string {
  const { MILBENCH_PUBLIC_URL, PORT } = environment();
  return (MILBENCH_PUBLIC_URL ?? `http://localhost:${PORT}`).replace(/\/+$/, "");
}
