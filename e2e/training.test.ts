import { describe, vi } from "vitest";
import { slurmMissing } from "./servers/slurm-cluster";
import { faultCases } from "./training/fault-cases";
import { jobCases } from "./training/job-cases";
import { loopCases } from "./training/loop-cases";
import { withSite } from "./training/site";

// The cases mostly wait for Slurm, so they all run at once.
vi.setConfig({ maxConcurrency: 30 });

describe.skipIf(slurmMissing())("on a real Slurm", { concurrent: true, timeout: 240_000 }, () => {
  withSite();
  jobCases();
  loopCases();
  faultCases();
});
