import type { NextConfig } from "next";
import { LIMITS } from "./lib/model/limits";

/** Well above Muster's own limit, whose refusal names the field and keeps what was typed. */
const BODY_BYTES = 2 * LIMITS.requestBytes;

const config: NextConfig = {
  output: "standalone",
  // Left to itself, Next takes the outermost folder with a lock file, which differs from one install to the next.
  outputFileTracingRoot: process.cwd(),
  serverExternalPackages: ["@deepseek-ai/node-addon-landlock-run"],
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    agentUpgrade: false,
    serverActions: { bodySizeLimit: BODY_BYTES },
    // An action's body passes through proxy.ts, which silently cuts it off at this size.
    proxyClientMaxBodySize: BODY_BYTES,
  },
};

export default config;
