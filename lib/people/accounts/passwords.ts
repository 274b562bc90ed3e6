import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";

export const password = z.string().min(8, "must be at least 8 characters").max(1000);

// One of the scrypt settings that OWASP lists: 32 MiB of memory, three passes.
const COST = { N: 2 ** 15, r: 8, p: 3 };

export async function hashPassword(text: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await derive(text, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, key.toString("base64url")].join("$");
}

/** Takes as long for an account that has no password, or does not exist, as for one that does. */
export async function verifyPassword(text: string, stored: string | null | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", expected = ""] = stored?.split("$") ?? [];
  const key = await derive(text, salt, { N: Number(N), r: Number(r), p: Number(p) });
  const wanted = Buffer.from(expected, "base64url");
  return wanted.length === key.length && timingSafeEqual(wanted, key);
}

function derive(text: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(text.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
