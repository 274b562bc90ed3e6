// The web process. It owns the socket, so that it can pick a port, record it, and close streams when it stops.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { closeStreams } from "@/lib/api/http/open-streams";
import { homeFrom, processEnvironment } from "@/lib/platform/system/environment";
import { captureConsole, processLog } from "@/lib/platform/system/process-log";
import { identify } from "@/lib/platform/system/processes";
import { writeServerRecord } from "@/lib/platform/system/server-record";
import { STOP_SIGNALS, tellParent } from "./entries";
import { loadPages } from "./next-app";
import { requestLog } from "./request-log";
import { addressesOf, listenRefusal, type WebSettings } from "./web-options";

/** How long requests in flight get to finish. */
const DRAIN_MS = 3000;
/** Longer than clients and proxies keep an idle connection, so that they never write to one as it closes. */
const KEEP_ALIVE_MS = 95_000;

const settings: WebSettings = JSON.parse(process.argv[2] ?? "");
const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
const log = processLog("web");
// In development, Next's own reports are laid out to be read.
if (!processEnvironment().MUSTER_DEV_CHECKOUT) captureConsole(log);
// Whoever reads the log may go away, and the server must not follow.
process.stderr.on("error", () => {});
server.on("request", requestLog(log));
// Only a proxy on this machine is believed about who sent a request.
server.on("request", ({ socket: { remoteAddress: from = "" }, headers }) => {
  if (!/^(::1$|(::ffff:)?127\.)/.test(from)) headers["x-forwarded-for"] = from;
});

function stop(): void {
  server.close(() => process.exit(0));
  setInterval(() => {
    closeStreams();
    server.closeIdleConnections();
  }, 20);
  setTimeout(() => process.exit(0), DRAIN_MS);
}

for (const event of [...STOP_SIGNALS, "disconnect"]) process.on(event, stop);
// The supervisor may have died while this file was loading.
if (process.connected === false) process.exit(0);

try {
  await once(server.listen(settings.port, settings.host), "listening");
} catch (error) {
  await tellParent({ type: "refused", error: listenRefusal(settings, error).toJSON() });
  process.exit(1);
}

const address = server.address() as AddressInfo;
const { url, publicUrl } = addressesOf(settings, address);
writeServerRecord(homeFrom(processEnvironment()), { ...identify(process.pid), url, public_url: publicUrl });
// Announced first, so that the workers start while Next loads. Requests wait for it.
const pages = tellParent({ type: "listening", port: address.port, url, publicUrl }).then(() =>
  loadPages(server, new URL(url)),
);
server.on("request", async (request, response) => (await pages)(request, response));
await pages.catch((error: unknown) => {
  // Next has by now put in handlers that would keep the process alive.
  console.error(error);
  process.exit(1);
});
log.info({ url }, "ready");
await tellParent({ type: "ready" });
