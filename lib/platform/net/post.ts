import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { inReadTransaction, readSetting, type TaskContext } from "@/lib/platform/context";
import { withDeadline } from "@/lib/platform/system/deadline";
import { type Incoming, send, webUrl } from "./client";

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
  headers: Incoming["headers"];
  text: string;
}

/** Posts under the same address rules as a fetch. It follows no redirect, and its errors name only the host. */
export async function postUntrusted(ctx: TaskContext, address: string, post: Post): Promise<Answer> {
  const url = webUrl(address);
  const allowed = await inReadTransaction(ctx, (reading) => readSetting(reading, "fetch_allow"));
  const late = (): Error => new Error(`no answer within ${POST_LIMIT_SECONDS} seconds`);
  const exchange = async (signal: AbortSignal): Promise<Answer> => {
    const sent = { "content-type": "application/json; charset=utf-8", ...post.headers };
    const { status, headers, body } = await send(url, allowed, {
      method: "POST",
      headers: sent,
      body: post.body,
      signal,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > (post.answerBytes ?? ANSWER_BYTES)) break;
    }
    return { status, headers, text: Buffer.concat(chunks).toString() };
  };
  try {
    return await withDeadline(ctx.app.clock, { seconds: POST_LIMIT_SECONDS, signal: post.signal, late }, exchange);
  } catch (error) {
    throw isRefusal(error) ? error : new Refusal("unavailable", `Could not reach ${url.host}: ${messageOf(error)}.`);
  }
}
