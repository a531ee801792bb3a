import { z } from "zod";
import { oneLine } from "@/lib/core/input-rules";
import { clusterLimits, clusterSettings } from "@/lib/core/slurm/settings";

export const byId = z.object({ id: z.uuid() });
export const HOPS = ["jump", "login"] as const;

const word = (pattern: RegExp, message: string) =>
  z.string().trim().max(253, message).regex(pattern, message).default("");
const host = word(
  /^([A-Za-z0-9:][\w.:-]*)?$/,
  "Enter a host's name or address alone, such as login.hpc.example.",
);
const user = word(/^(\w[\w.@-]*)?$/, "Enter an account's name, such as milbench.");
const PORT = "Enter a port from 1 to 65535.";
const port = z.number(PORT).int(PORT).min(1, PORT).max(65_535, PORT).nullable().default(null);

const access = z
  .enum(["key", "site", "none"])
  .describe("With MilBench's own key, with the site's own SSH configuration, or not by SSH at all");

/** All that an administrator sets, but for the key. */
export const clusterDefinition = z.strictObject({
  name: oneLine(100, "Enter a name."),
  access: access.default("key"),
  host,
  port,
  user,
  jumpHost: host,
  jumpPort: port,
  jumpUser: user,
  ...clusterSettings.shape,
});
export type ClusterDefinition = z.infer<typeof clusterDefinition>;

export const clusterInput = clusterDefinition.extend({
  privateKey: z
    .string()
    .max(20_000, "That is too long for a key.")
    .optional()
    .describe("Write-only. Without it MilBench keeps the key that it has, or makes one"),
});
export type ClusterInput = z.input<typeof clusterInput>;

/** "host-key": the cluster shows another key than the confirmed one. */
const state = z.enum([
  "no-ssh",
  "unconfirmed",
  "untested",
  "connected",
  "unreachable",
  "needs-sign-in",
  "host-key",
]);

/** What a trainer sees: no address, account or key. */
export const clusterChoice = z.object({
  id: z.uuid(),
  name: z.string(),
  usesSsh: z.boolean(),
  cleared: z.boolean(),
  state,
  limits: clusterLimits,
});
export type ClusterChoice = z.infer<typeof clusterChoice>;

export const clusterSummary = clusterChoice.extend({
  definition: clusterDefinition,
  publicKey: z.string().nullable(),
  /** In the order in which they are passed, with the fingerprint that was confirmed. */
  hops: z.array(z.object({ hop: z.enum(HOPS), host: z.string(), fingerprint: z.string().nullable() })),
  clearance: z.object({ by: z.string().nullable(), at: z.iso.datetime() }).nullable(),
});
export type ClusterSummary = z.infer<typeof clusterSummary>;

export const clusterCheck = z.object({
  name: z.string(),
  outcome: z.enum(["passed", "warning", "failed"]),
  message: z.string(),
});
export type ClusterCheck = z.infer<typeof clusterCheck>;
