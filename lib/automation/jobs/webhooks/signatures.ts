import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { Webhook } from "standardwebhooks";

export const REPLAY_WINDOW_SECONDS = 300;

export interface HookRequest {
  headers: Headers;
  body: Buffer;
}

/** Null unless the request is signed with the secret. Its id comes from signed parts alone, which nobody else can change. */
export function readSignature(secret: string, { headers, body }: HookRequest, now: Date): { id: string } | null {
  const standard = headers.get("webhook-signature");
  if (standard === null) {
    const expected = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    // GitHub signs only the body, so its delivery id proves nothing.
    const id = `body ${createHash("sha256").update(body).digest("hex")}`;
    return same(expected, headers.get("x-hub-signature-256") ?? "") ? { id } : null;
  }
  const id = headers.get("webhook-id");
  const timestamp = headers.get("webhook-timestamp") ?? "";
  if (!id || !/^\d{1,12}$/.test(timestamp)) return null;
  if (Math.abs(now.getTime() / 1000 - Number(timestamp)) > REPLAY_WINDOW_SECONDS) return null;
  // The library's own `verify` reads the system's clock.
  const expected = new Webhook(secret).sign(id, new Date(Number(timestamp) * 1000), body);
  return standard.split(" ").some((signature) => same(expected, signature)) ? { id } : null;
}

function same(expected: string, given: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(expected), digest(given));
}
