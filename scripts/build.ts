import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build, type Metafile } from "esbuild";
import { RUNTIME_PLATFORMS } from "@/lib/adapters/embeddings/thread";
import { slimLibraries } from "./slim-libraries";

const READ_THROUGH_DEFAULT = ["iconv-lite", "picomatch", "yaml"];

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
      arithmetic: "scripts/arithmetic.ts",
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
    plugins: [slimLibraries],
    external: ["node-llama-cpp", "onnxruntime-node", "@hyzyla/pdfium", "tesseract.js", "pg-native"],
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    logLevel: "warning",
    metafile: true,
  });
  checkLateImports(metafile);
}

/** As a dependency, its install script would download CUDA libraries from outside the registry. */
function copyOnnxRuntime(): void {
  fs.rmSync("dist/node_modules", { recursive: true, force: true });
  const parts = [
    ...["package.json", "dist/cjs"].map((part) => `onnxruntime-common/${part}`),
    ...["package.json", "dist"].map((part) => `onnxruntime-node/${part}`),
    ...RUNTIME_PLATFORMS.map((platform) => `onnxruntime-node/bin/napi-v6/${platform}`),
  ];
  // Not the GPU libraries, if they were downloaded, nor the second copy of the one for macOS.
  const filter = (file: string) => !/_providers_|\.\d+\.\d+\.dylib$|\.map$/.test(file);
  for (const part of parts)
    fs.cpSync(`node_modules/${part}`, `dist/node_modules/${part}`, { recursive: true, filter });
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
if (!process.argv.includes("--commands-only")) {
  copyOnnxRuntime();
  buildPortal();
}
