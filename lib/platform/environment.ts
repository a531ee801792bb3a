import { isIP } from "node:net";
import os from "node:os";
import path from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";

const PORT_RULE = "must be a port number, from 1 to 65535";
const webUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" });

const variables = z.object({
  MILBENCH_HOME: z
    .string()
    .default(defaultHome)
    .transform((folder) => path.resolve(folder)),
  MILBENCH_SECRET: z.string().min(32, "must have at least 32 characters").optional(),
  MILBENCH_HOST: z
    .string()
    .refine(
      (host) => isIP(host) || /^[\w.-]+$/.test(host),
      "must be an address such as 0.0.0.0, with no port",
    )
    .default("127.0.0.1"),
  MILBENCH_PUBLIC_URL: webUrl.optional(),
  MILBENCH_TRUSTED_PROXIES: z
    .string()
    .refine(
      (list) => list.split(/[\s,]+/).every((address) => !address || isIP(address)),
      "must list IP addresses, not names or ranges",
    )
    .default(""),
  MILBENCH_METRICS_TOKEN: z.string().min(32, "must have at least 32 characters").optional(),
  MILBENCH_PASSPHRASE: z.string().optional(),
  MILBENCH_DEBUG: z.stringbool("must be 1 or 0").default(false),
  MILBENCH_POSTGRES_BIN: z.string().optional(),
  MILBENCH_SSH_CONFIG: z
    .string()
    .regex(/^[~/][^"\n]*$/, "must be a full path")
    .default("~/.ssh/config"),
  MILBENCH_URL: webUrl.optional(),
  MILBENCH_TOKEN: z.string().optional(),
  PORT: z.coerce.number(PORT_RULE).int(PORT_RULE).min(1, PORT_RULE).max(65_535, PORT_RULE).default(3000),
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// address" }).optional(),
  HF_ENDPOINT: webUrl.default("https://huggingface.co"),
  HF_TOKEN: z.string().optional(),
  NODE_EXTRA_CA_CERTS: z.string().optional(),
});

export type Environment = z.infer<typeof variables>;

/** With those that a command reads for itself, and the one that the launcher sets. */
export const SETTING_NAMES = [
  ...Object.keys(variables.shape),
  ...["MILBENCH_API_KEY", "MILBENCH_JUDGE_API_KEY", "MILBENCH_PROGRAM"],
];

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
