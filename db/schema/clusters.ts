import { boolean, index, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { ClusterSettings } from "@/lib/core/slurm/settings";
import type { SlurmStatus } from "@/lib/core/slurm/states";

export interface SshHop {
  host: string;
  /** Null leaves these two to OpenSSH. */
  port: number | null;
  user: string | null;
  /** The type and key that an administrator confirmed. */
  hostKey: string | null;
}

export const clusters = pgTable("clusters", {
  id: randomId(),
  name: text().notNull().unique(),
  /** With MilBench's own key, with the site's own SSH configuration, or not at all. */
  access: text().$type<"key" | "site" | "none">().notNull(),
  login: jsonText<SshHop>(),
  jump: jsonText<SshHop>(),
  encryptedKey: text(),
  publicKey: text(),
  settings: jsonText<ClusterSettings>().notNull(),
  /** How the last contact went. */
  link: text().$type<"connected" | "unreachable" | "needs-sign-in" | "host-key">(),
  polledAt: moment(),
  /** When an administrator cleared it for close-hold questions. */
  clearedAt: moment(),
  clearedBy: text(),
  createdAt: createdAt(),
});

/** Every job that MilBench meant to submit, stored before the cluster is contacted. */
export const clusterJobs = pgTable(
  "cluster_jobs",
  {
    name: text().primaryKey(),
    clusterId: uuid()
      .notNull()
      .references(() => clusters.id, { onDelete: "cascade" }),
    folder: text().notNull(),
    slurmId: text(),
    status: jsonText<SlurmStatus>(),
    /** It has ended or been forgotten, so it is left out of the next query. */
    settled: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [index().on(table.clusterId, table.settled)],
);
