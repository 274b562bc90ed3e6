import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { inReadTransaction, readSetting, type TaskContext } from "@/lib/platform/context";
import { withDeadline } from "@/lib/platform/system/deadline";
import { followRedirects, type Incoming, send, webUrl } from "./client";

const TIME_LIMIT_SECONDS = 120;

/** Its `url` is where the redirects ended. */
export interface Fetched extends Omit<Incoming, "body"> {
  body: AsyncIterable<Uint8Array>;
}

export interface FetchOptions {
  /** If set, `consume` also gets an answer that has an error status. */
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
  let url = webUrl(address);
  const failure = (cause: string): Refusal =>
    new Refusal("unavailable", `Could not fetch from ${url.host}: ${cause}.`, { field: "url" });
  const late = (): Refusal => failure(`it took over the limit of ${seconds} seconds`);
  const fail = (error: unknown): never => {
    throw isRefusal(error) ? error : failure(messageOf(error));
  };
  async function* chunksOf({ body }: Incoming): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } catch (error) {
      fail(error);
    }
  }

  return withDeadline(ctx.app.clock, { seconds, signal, late }, async (ended) => {
    const answer = await followRedirects(address, (next, redirected) => {
      if (redirected) beforeRedirect?.(next);
      url = next;
      return send(url, allowed, { signal: ended }).catch(fail);
    });
    const { status } = answer;
    try {
      if ((status >= 200 && status < 300) || (anyStatus && status >= 400)) {
        return await consume({ ...answer, body: chunksOf(answer) });
      }
      throw new Refusal(status >= 500 ? "unavailable" : "invalid", `${url.host} answered ${status}.`);
    } finally {
      answer.body.destroy();
    }
  });
}
