import { createHmac } from "node:crypto";
import { hostname } from "node:os";
import { httpClient } from "@/lib/api/client";
import type { Client } from "@/lib/api/operations/types";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { TOKEN_PREFIX } from "@/lib/model/redact";
import { VERSION } from "@/lib/model/version";
import type { GatePolicy, HostStanding } from "@/lib/model/views/hosts";
import type { Home } from "@/lib/platform/system/home";
import { sha256 } from "@/lib/platform/system/random";
import { forgetLastWord } from "./last-word";
import { changeSettings, type JoinedServer } from "./settings";

const SILENCE_MS = 30_000;
const ANSWER_MS = 10_000;

/** Trades a join code for this host's membership. The same command can be run again, however its first run ended. */
export async function joinServer(home: Home, url: string, code: string, name = ownName()): Promise<void> {
  const settings = changeSettings(home, {});
  const token = TOKEN_PREFIX + createHmac("sha256", settings.seed).update(code).digest("base64url");
  const as = (bearer: string): Client => httpClient({ url, token: bearer, silenceMs: SILENCE_MS });

  async function join(): Promise<{ host: string }> {
    try {
      return await as(code).call("hosts.join", { version: VERSION, name, token_sha256: sha256(token) });
    } catch (refusal) {
      if (!isRefusal(refusal, "unauthenticated")) throw refusal;
      // This host may itself have used the code, and lost the server's answer.
      return as(token)
        .call("runner.standing", {})
        .catch(() => Promise.reject(/join code/.test(refusal.message) ? refusal : unknownCode(url)));
    }
  }

  if (settings.server?.token === token) return moveServer(home, settings.server, url);
  const { host } = await join();
  changeSettings(home, { server: { url, host, token } });
  forgetLastWord(home);
}

/** Saves another address for the server, once the server has answered there and knows this host. */
export async function moveServer(home: Home, server: JoinedServer, url: string): Promise<void> {
  if (url === server.url) return;
  try {
    await askStanding({ ...server, url });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const cause = error.code === "unauthenticated" ? `${url} does not accept the host "${server.host}". ` : "";
    throw new Refusal(error.code, `${cause}${error.message} The saved address, ${server.url}, is kept.`);
  }
  changeSettings(home, { server: { ...server, url } });
}

export function askStanding({ url, token }: JoinedServer, gates?: GatePolicy): Promise<HostStanding> {
  return httpClient({ url, token, silenceMs: ANSWER_MS }).call("runner.standing", { gates });
}

function unknownCode(url: string): Refusal {
  const how = "Paste the whole line again, or get a new one from Settings or `muster hosts add`.";
  return new Refusal("unauthenticated", `${url} does not know this join code. ${how}`);
}

function ownName(): string {
  const [short = ""] = hostname().toLowerCase().split(".");
  return short.replace(/[^a-z0-9_-]+/g, "-").replace(/^[_-]+/, "") || "runner";
}
