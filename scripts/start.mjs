import "./set-up.mjs";

process.argv.splice(2, 0, "serve");
await import("./milbench.mjs");
