import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build, type Metafile } from "esbuild";

const READ_THROUGH_DEFAULT = ["chardet", "iconv-lite", "picomatch"];

/** Once bundled, a CommonJS package that is imported on demand has no named exports, which tests of the source miss. */
function checkLateImports({ inputs }: Metafile): void {
  for (const [file, { imports }] of Object.entries(inputs)) {
    if (file.includes("node_modules/")) continue;
    for (const { kind, path, original = path } of imports) {
      if (kind !== "dynamic-import" || inputs[path]?.format !== "cjs") continue;
      if (!READ_THROUGH_DEFAULT.includes(original))
        throw new Error(`${file}: import "${original}" statically.`);
    }
  }
}

async function buildCommands(): Promise<void> {
  fs.rmSync("dist/chunks", { recursive: true, force: true });
  const { metafile } = await build({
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
    mainFields: ["module", "main"],
    minifySyntax: true,
    external: ["node-llama-cpp", "@hyzyla/pdfium", "tesseract.js", "pg-native"],
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    logLevel: "warning",
    metafile: true,
  });
  checkLateImports(metafile);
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
