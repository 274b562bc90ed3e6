import { readFileSync } from "node:fs";
import type { RequestListener, Server } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { processEnvironment } from "@/lib/platform/system/environment";
import { inBundle } from "./entries";

type CreateNext = (options: { dev: boolean; dir: string; hostname: string; port: number; httpServer: Server }) => {
  prepare(): Promise<void>;
  getRequestHandler(): RequestListener;
};

/** Loads the built pages with the copy of Next that lies among them, or under `npm run dev` the checkout's. */
export async function loadPages(httpServer: Server, url: URL): Promise<RequestListener> {
  const env = processEnvironment();
  const checkout = env.MUSTER_DEV_CHECKOUT;
  const dir = checkout ?? inBundle("web");
  process.chdir(dir);
  Object.assign(env, {
    NODE_ENV: checkout ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // Where a server action that redirects fetches the next page. Without it, Next asks the request's Host.
    __NEXT_PRIVATE_ORIGIN: url.origin,
  });
  if (!checkout) {
    // What Next's own standalone server does in place of reading next.config.ts.
    const { config } = JSON.parse(readFileSync(join(dir, ".next/required-server-files.json"), "utf8"));
    env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  }
  const createNext: CreateNext = createRequire(join(dir, "package.json"))("next");
  const hostname = url.hostname.replace(/^\[|\]$/g, "");
  const next = createNext({ dev: Boolean(checkout), dir, hostname, port: Number(url.port || 80), httpServer });
  await next.prepare();
  return next.getRequestHandler();
}
