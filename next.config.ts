import type { NextConfig } from "next";
import { LIMITS } from "./lib/model/limits";

const config: NextConfig = {
  output: "standalone",
  // Left to itself, Next takes the outermost folder with a lock file, which differs from one install to the next.
  outputFileTracingRoot: process.cwd(),
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    agentUpgrade: false,
    // Well above Muster's own limit, whose refusal names the field and keeps what was typed.
    serverActions: { bodySizeLimit: 2 * LIMITS.requestBytes },
  },
};

export default config;
