import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  poweredByHeader: false,
  images: { unoptimized: true },
  // Bundled rather than linked from node_modules, because `npm pack` drops links.
  transpilePackages: ["pg"],
  // `npm test` checks the types.
  typescript: { ignoreBuildErrors: true },
  // Nothing here may reach outside a closed network, or write into the checkout.
  agentRules: false,
  experimental: { agentUpgrade: false, authInterrupts: true, serverActions: { bodySizeLimit: "10mb" } },
};

export default config;
