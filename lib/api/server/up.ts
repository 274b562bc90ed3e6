import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { homeFrom, processEnvironment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import type { Message } from "./entries";
import { type Supervisor, supervise } from "./supervisor";
import { resolveWebOptions, type WebOptions } from "./web-options";

const HEALTH_RETRY_MS = 100;
const HEALTH_TRIES = 300;

/** `muster up`: the web server and the workers. */
export function runUp(options: WebOptions = {}): Promise<number> {
  return supervise((supervisor) => serve(supervisor, options, true));
}

/** `muster web`: the web server alone. */
export function runWeb(options: WebOptions = {}): Promise<number> {
  return supervise((supervisor) => serve(supervisor, options, false));
}

async function serve(supervisor: Supervisor, options: WebOptions, withWorkers: boolean): Promise<void> {
  const settings = resolveWebOptions(options);
  const home = homeFrom(processEnvironment());
  await supervisor.reserve("web");
  if (withWorkers) await supervisor.reserve("workers");
  await supervisor.prepare();

  const { url, publicUrl } = await new Promise<{ url: string; publicUrl: string }>((resolve, reject) => {
    let listened = false;
    const onMessage = (message: Message): void => {
      if (message.type === "refused" && listened) supervisor.log.error(message.error.message);
      if (message.type !== "listening" || listened) return;
      listened = true;
      // A restarted server keeps the port that the first one picked.
      settings.port = message.port;
      // Only now, so that a start that is refused its port has claimed no card.
      const workers = withWorkers ? supervisor.start(() => ({ entry: "workers" })) : null;
      Promise.all([web, workers]).then(() => resolve(message), reject);
    };
    const web = supervisor.start(() => ({ entry: "web", args: [JSON.stringify(settings)] }), onMessage);
    web.catch(reject);
  });

  if (withWorkers) await untilHealthy(url, supervisor.signal);
  const link = await setupLink(home, url, supervisor.signal);
  const lines = [
    `Muster is running at ${publicUrl}${publicUrl === url ? "" : ` (on this machine, ${url})`}`,
    `Data folder: ${home.root}`,
    ...(withWorkers ? [] : ["Cards run only while `muster daemon` does."]),
    link
      ? `Open this one-time link to become the first admin:\n\n  ${link}\n`
      : "For a one-time sign-in link, run `muster users link NAME`.",
  ];
  process.stdout.write(`\n${lines.join("\n")}\n`);
}

async function untilHealthy(url: string, signal: AbortSignal): Promise<void> {
  let answer = "";
  for (let tries = 0; tries < HEALTH_TRIES; tries++) {
    const response = await fetch(`${url}/api/health`, { signal }).catch(() => null);
    answer = response ? `${response.status} ${await response.text()}` : "none";
    if (response?.ok) return;
    await sleep(HEALTH_RETRY_MS, undefined, { signal });
  }
  throw new Refusal("unavailable", `Muster started, but ${url}/api/health stayed unhealthy. Its answer: ${answer}`);
}

async function setupLink(home: Home, url: string, signal: AbortSignal): Promise<string | null> {
  const headers = { authorization: `Bearer ${home.readOwnerKey()}` };
  const response = await fetch(`${url}/api/v1/operations/users.setupLink`, { method: "POST", headers, signal });
  if (!response.ok) throw new Refusal("unavailable", `Muster could not make a sign-in link: ${await response.text()}`);
  return ((await response.json()) as Output<"users.setupLink">).sign_in_url;
}
