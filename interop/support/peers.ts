import { existsSync } from "node:fs";
import { inPeer } from "@/scripts/lib/peers.mjs";

/** A file of an installed peer. A missing one fails the test. */
export function peerFile(name: string, path: string): string {
  const file = inPeer(name, path.replace("{platform}", process.platform).replace("{arch}", process.arch));
  if (!existsSync(file)) throw new Error(`${file} is missing. \`npm run test:slow -- interop\` installs it.`);
  return file;
}
