import { createHmac } from "node:crypto";
import { hostname } from "node:os";
import { httpClient } from "@/lib/client";
import { isRefusal } from "@/lib/model/errors";
import { TOKEN_PREFIX } from "@/lib/model/redact";
import { VERSION } from "@/lib/model/version";
import type { Home } from "@/lib/system/home";
import { sha256 } from "@/lib/system/random";
import { offerOf } from "./offer";
import { changeSettings } from "./settings";

const SILENCE_MS = 30_000;

/** Trades a join code for this host's place. The same line can be run again, however its first run ended. */
export async function joinServer(home: Home, url: string, code: string, name = ownName()): Promise<void> {
  const settings = changeSettings(home, {});
  const token = TOKEN_PREFIX + createHmac("sha256", settings.seed).update(code).digest("base64url");
  const as = (bearer: string): ReturnType<typeof httpClient> =>
    httpClient({ url, token: bearer, silenceMs: SILENCE_MS });

  async function join(): Promise<{ host: string }> {
    try {
      return await as(code).call("hosts.join", { version: VERSION, name, token_sha256: sha256(token) });
    } catch (refusal) {
      if (!isRefusal(refusal, "unauthenticated")) throw refusal;
      // It may be this host that used the code, and never heard.
      return as(token)
        .call("runner.announce", offerOf(settings))
        .catch(() => Promise.reject(refusal));
    }
  }

  const { host } = settings.server?.token === token ? settings.server : await join();
  changeSettings(home, { server: { url, host, token } });
}

function ownName(): string {
  const [short = ""] = hostname().toLowerCase().split(".");
  return short.replace(/[^a-z0-9_-]+/g, "-").replace(/^[_-]+/, "") || "runner";
}
