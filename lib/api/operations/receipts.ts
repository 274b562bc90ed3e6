import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { Refusal } from "@/lib/model/errors";
import { canonicalJson } from "@/lib/model/json";
import { addSeconds } from "@/lib/model/time";
import type { WriteContext } from "@/lib/platform/context";
import { dropOldestReceipts } from "@/lib/platform/db";

const MAX_KEY_LENGTH = 255;
const KEPT_SECONDS = 30 * 86_400;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface KeyedRequest {
  key: string;
  /** Everything that makes it this request and no other. */
  identity: unknown;
  secret: boolean;
}

/** Does the work once per key. The receipt commits with the work, so a race or a crash cannot split them. */
export async function once(ctx: WriteContext, request: KeyedRequest, work: () => Promise<unknown>): Promise<unknown> {
  const { key, secret } = request;
  if (key.length === 0 || key.length > MAX_KEY_LENGTH) {
    throw new Refusal("invalid", `An idempotency key must be 1 to ${MAX_KEY_LENGTH} characters.`);
  }
  const { actor, app } = ctx;
  // A token bound to one board must not be handed what another token of the same person did elsewhere.
  const actorKey = [actor.key, actor.run?.id, actor.boards, ...(actor.tenant ? [actor.tenant] : [])].join("/");
  // Keyed, because the input may hold a password.
  const requestHash = createHmac("sha256", app.ownerKey).update(canonicalJson(request.identity)).digest("hex");
  const cipherKey = createHmac("sha256", app.ownerKey).update("receipts").digest();

  const receipt = await ctx.db.direct.one("Receipt", { actorKey, key });
  if (receipt && receipt.requestHash !== requestHash) {
    throw new Refusal("conflict", `The idempotency key "${key}" was already used for a different request.`);
  }
  if (receipt) return JSON.parse(secret ? decrypt(cipherKey, receipt.result) : receipt.result);

  const value = await work();
  const json = JSON.stringify(value);
  const result = secret ? encrypt(cipherKey, json) : json;
  await ctx.db.direct.insert("Receipt", { actorKey, key, requestHash, result, createdAt: ctx.now });
  await dropOldestReceipts(ctx.db, addSeconds(ctx.now, -KEPT_SECONDS));
  return value;
}

function encrypt(key: Buffer, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce);
  const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

function decrypt(key: Buffer, stored: string): string {
  const bytes = Buffer.from(stored, "base64");
  const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString("utf8");
}
