import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{components,lib,db,scripts,e2e}/**/*.test.ts"],
    globalSetup: "e2e/support/postgres-setup.ts",
    // Many tests mostly wait, on Slurm or on a fault's recovery, so they overlap even on two cores.
    maxWorkers: 4,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
