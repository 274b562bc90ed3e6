import type { IncomingMessage } from "node:http";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { inReadTransaction, readSetting, type TaskContext } from "@/lib/platform/context";
import { causeOf, MAX_REDIRECTS, open, REDIRECTS, webUrl } from "@/lib/platform/system/public-request";

const TIME_LIMIT_SECONDS = 120;

export interface Fetched {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  headers: IncomingMessage["headers"];
  body: AsyncIterable<Uint8Array>;
}

export interface FetchOptions {
  /** Hands `consume` an error's answer too. */
  anyStatus?: boolean;
  /** Throws to refuse a redirect, before anything is asked of its target. */
  beforeRedirect?(to: URL): void;
  seconds?: number;
  signal?: AbortSignal;
}

/** Fetches a URL that a user or an agent supplied. `consume` bounds the size, and shares the time limit. */
export async function fetchUntrusted<Value>(
  ctx: TaskContext,
  address: string,
  consume: (fetched: Fetched) => Promise<Value>,
  { anyStatus, beforeRedirect, seconds = TIME_LIMIT_SECONDS, signal }: FetchOptions = {},
): Promise<Value> {
  const allowed = await inReadTransaction(ctx, (reading) => readSetting(reading, "fetch_allow"));
  const stop = new AbortController();
  const cancelTimer = ctx.app.clock.after(seconds * 1000, () => stop.abort());
  const ended = signal ? AbortSignal.any([stop.signal, signal]) : stop.signal;
  const failure = (url: URL, error: unknown): Refusal => {
    if (isRefusal(error)) return error;
    const cause = stop.signal.aborted ? `it took over the limit of ${seconds} seconds` : causeOf(error);
    return new Refusal("unavailable", `Could not fetch from ${url.host}: ${cause}.`, { field: "url" });
  };
  async function* bodyOf(url: URL, response: IncomingMessage): AsyncGenerator<Uint8Array> {
    try {
      yield* response;
    } catch (error) {
      throw failure(url, error);
    }
  }

  try {
    let url = webUrl(address);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await open(url, allowed, ended).catch((error) => Promise.reject(failure(url, error)));
      const { statusCode: status = 0, headers } = response;
      try {
        if ((status >= 200 && status < 300) || (anyStatus && status >= 400)) {
          return await consume({ url, status, headers, body: bodyOf(url, response) });
        }
        if (!REDIRECTS.includes(status) || !headers.location) {
          throw new Refusal(status >= 500 ? "unavailable" : "invalid", `${url.host} answered ${status}.`);
        }
        url = webUrl(headers.location, url);
        beforeRedirect?.(url);
      } finally {
        response.destroy();
      }
    }
    throw new Refusal("invalid", `The URL redirects more than the limit of ${MAX_REDIRECTS} times.`, { field: "url" });
  } finally {
    cancelTimer();
  }
}
