import { npm } from "./set-up.mjs";

for (const step of ["lint", "types", "test:unit", "test:browser"]) npm(["run", step]);
