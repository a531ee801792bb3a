import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build } from "esbuild";

async function buildCommands(): Promise<void> {
  fs.rmSync("dist/chunks", { recursive: true, force: true });
  await build({
    entryPoints: {
      cli: "scripts/cli/main.ts",
      worker: "scripts/worker.ts",
      runner: "scripts/runner.ts",
      "document-reader": "scripts/document-reader.ts",
    },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minifySyntax: true,
    external: ["node-llama-cpp", "@hyzyla/pdfium", "tesseract.js", "pg-native"],
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    logLevel: "warning",
  });
}

function buildPortal(): void {
  fs.rmSync("dist/web", { recursive: true, force: true });
  const env = { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" } as const;
  execFileSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], { env, stdio: "inherit" });
  // No page has an image to optimise, so the native image library stays out.
  const filter = (file: string) => !/node_modules\/(sharp|@img)(\/|$)/.test(file);
  // Code that opens users' files makes Next.js copy the whole project beside its server.
  for (const part of ["server.js", "package.json", ".next", "node_modules"]) {
    fs.cpSync(`.next/standalone/${part}`, `dist/web/${part}`, { recursive: true, dereference: true, filter });
  }
  fs.cpSync(".next/static", "dist/web/.next/static", { recursive: true });
  if (fs.existsSync("public")) fs.cpSync("public", "dist/web/public", { recursive: true });
}

await buildCommands();
if (!process.argv.includes("--commands-only")) buildPortal();
