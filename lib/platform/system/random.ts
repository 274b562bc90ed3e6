import { createHash, randomBytes } from "node:crypto";
import { TOKEN_PREFIX } from "@/lib/model/redact";

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString("hex");
}

export function drawCardId(): string {
  return `t_${randomHex(4)}`;
}

export function drawToken(): string {
  return TOKEN_PREFIX + randomBytes(32).toString("base64url");
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
