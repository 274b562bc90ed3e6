import type { IncomingHttpHeaders } from "node:http";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { inReadTransaction, readSetting, type TaskContext } from "@/lib/platform/context";
import { causeOf, open, webUrl } from "@/lib/platform/system/public-request";

export const POST_LIMIT_SECONDS = 30;
const ANSWER_BYTES = 256 * 1024;

export interface Post {
  headers?: Record<string, string>;
  /** JSON. */
  body: string;
  signal?: AbortSignal;
  /** Where the answer is cut off. */
  answerBytes?: number;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Posts under the same address rules as a fetch. It follows no redirect, and its errors name only the host. */
export async function postUntrusted(ctx: TaskContext, address: string, post: Post): Promise<Answer> {
  const url = webUrl(address);
  const allowed = await inReadTransaction(ctx, (reading) => readSetting(reading, "fetch_allow"));
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const cancelTimer = ctx.app.clock.after(POST_LIMIT_SECONDS * 1000, abort);
  post.signal?.addEventListener("abort", abort);
  try {
    post.signal?.throwIfAborted();
    const headers = { "content-type": "application/json; charset=utf-8", ...post.headers };
    const response = await open(url, allowed, stop.signal, { headers, body: post.body });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > (post.answerBytes ?? ANSWER_BYTES)) break;
    }
    return { status: response.statusCode ?? 0, headers: response.headers, text: Buffer.concat(chunks).toString() };
  } catch (error) {
    if (isRefusal(error)) throw error;
    const cause = stop.signal.aborted ? `no answer within ${POST_LIMIT_SECONDS} seconds` : causeOf(error);
    throw new Refusal("unavailable", `Could not reach ${url.host}: ${cause}.`);
  } finally {
    cancelTimer();
    post.signal?.removeEventListener("abort", abort);
  }
}
