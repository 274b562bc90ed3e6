import { randomBytes } from "node:crypto";

/** The code word is in the body only, so a summary that holds it proves that the card was read. */
export function probeBody(): string {
  return [
    "This card only tests that you can work with the board. Change no files and start nothing.",
    `Complete it at once, with exactly this summary: probe-${randomBytes(4).toString("hex")}`,
  ].join("\n\n");
}

export function codeWordIn(body: string | null): string | null {
  return /probe-[0-9a-f]{8}/.exec(body ?? "")?.[0] ?? null;
}
