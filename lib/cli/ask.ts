import { createInterface } from "node:readline";
import type { Session } from "./session";

/** Asks on the terminal. Anything but a yes is a no. */
export async function answersYes({ io }: Session, question: string): Promise<boolean> {
  io.stderr.write(`${question} [y/N] `);
  for await (const answer of createInterface({ input: io.stdin(), terminal: false })) {
    io.stdin().pause();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}
