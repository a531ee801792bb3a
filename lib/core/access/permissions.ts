export const ROLES = ["leader", "tester", "evaluator", "trainer", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** Who may do what. The server's checks, the navigation and the docs all read this one table. */
export const PERMISSIONS = {
  "account:own": { roles: ROLES, allows: "Manage one's own password, session and API tokens" },
  "boards:view": { roles: ["leader", "evaluator", "trainer"], allows: "View the boards shared with them" },
  "boards:manage": { roles: ["evaluator"], allows: "Make and share boards, and view all results" },
  "models:view": { roles: ["tester", "evaluator", "trainer", "admin"], allows: "List models" },
  "servers:propose": { roles: ["evaluator", "admin"], allows: "Propose a server, and ask for its clearance" },
  "servers:manage": { roles: ["admin"], allows: "Register, change and clear servers and models" },
  "tasks:view": { roles: ["evaluator", "trainer"], allows: "List tasks and preview their prompts" },
  "tasks:manage": { roles: ["evaluator"], allows: "Write, change and export tasks" },
  "datasets:manage": { roles: ["evaluator"], allows: "Import, share and export datasets" },
  "evaluations:run": { roles: ["evaluator", "trainer"], allows: "Run and follow evaluations of their own" },
  "evaluations:all": { roles: ["evaluator"], allows: "Evaluate any model, and follow anyone's evaluations" },
  "answers:view": { roles: ["evaluator", "trainer"], allows: "Audit questions and answers" },
  "close-hold:read": { roles: ["evaluator"], allows: "Read close-hold questions, where their owner agrees" },
  "chat:use": { roles: ["tester", "evaluator", "trainer"], allows: "Chat with models of their own" },
  "chat:all": { roles: ["tester", "evaluator"], allows: "Chat with any model" },
  "chat:vote": { roles: ["tester", "evaluator"], allows: "Vote on replies, and correct them" },
  "preferences:build": { roles: ["trainer"], allows: "Make datasets from votes and corrections" },
  "training:manage": { roles: ["trainer"], allows: "Build training data, and train and serve models" },
  "documents:reserve": { roles: ["evaluator", "trainer"], allows: "Reserve documents for evaluation" },
  "storage:view": { roles: ["evaluator", "trainer", "admin"], allows: "See what takes up the disk" },
  "clusters:view": {
    roles: ["trainer", "admin"],
    allows: "List clusters, and follow and stop served models",
  },
  "clusters:manage": { roles: ["admin"], allows: "Register, test and clear clusters" },
  "users:manage": { roles: ["admin"], allows: "Invite, reset, disable and unlock users, and set roles" },
  "settings:manage": { roles: ["admin"], allows: "Change sign-in, notice and banner settings" },
  "audit-log:view": { roles: ["admin"], allows: "Search and export the audit log" },
  "host:operate": { roles: [], allows: "Name files and folders on the host (command line only)" },
} as const satisfies Record<string, { roles: readonly Role[]; allows: string }>;

export type Permission = keyof typeof PERMISSIONS;

export function rolesAllow(roles: readonly Role[], permission: Permission): boolean {
  return PERMISSIONS[permission].roles.some((role) => roles.includes(role));
}
