import path from "node:path";
import type { Plugin } from "esbuild";

// Parsing these took a tenth of a short command. A name that is missing here fails the build.
const UNDICI = `
  import Dispatcher from "./lib/dispatcher/dispatcher.js";
  import request from "./lib/api/api-request.js";
  Dispatcher.prototype.request = request;
  export { default as Agent } from "./lib/dispatcher/agent.js";
  export { default as buildConnector } from "./lib/core/connect.js";`;
const ZOD_LOCALES = `export { default as en } from "./en.js";`;

/** Leaves out what two libraries load on import and no command uses: undici's fetch and mocks, and zod's translations. */
export const slimLibraries: Plugin = {
  name: "slim-libraries",
  setup(build) {
    build.onLoad({ filter: /node_modules[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: ZOD_LOCALES,
    }));
    build.onResolve({ filter: /^undici$/ }, ({ importer }) =>
      importer.startsWith(path.resolve("lib")) ? { path: "undici", namespace: "slim" } : undefined,
    );
    build.onLoad({ filter: /^undici$/, namespace: "slim" }, () => ({
      contents: UNDICI,
      resolveDir: path.resolve("node_modules", "undici"),
    }));
  },
};
