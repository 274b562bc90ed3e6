import { readIfPresent, writeAtomically } from "./files";
import type { Home } from "./home";
import { isAlive, type ProcessIdentity } from "./processes";

export const DEFAULT_PORT = 4180;

/** How the CLI, and links made by any process, find the web server. It outlasts the server. */
export interface ServerRecord extends ProcessIdentity {
  /** Where the server answers on this machine. */
  url: string;
  /** Where people reach it. */
  public_url: string;
}

export function writeServerRecord(home: Home, record: ServerRecord): void {
  writeAtomically(home.path("server.json"), `${JSON.stringify(record, null, 2)}\n`);
}

function readServerRecord(home: Home): ServerRecord | null {
  const text = readIfPresent(home.path("server.json"));
  try {
    return text === null ? null : (JSON.parse(text) as ServerRecord);
  } catch {
    return null;
  }
}

/** The owner's key goes only to a process that is provably still the server that wrote the record. */
export function liveServer(home: Home): ServerRecord | null {
  const record = readServerRecord(home);
  return record && isAlive(record) ? record : null;
}

export function publicUrlOf(home: Home): string {
  return readServerRecord(home)?.public_url ?? `http://127.0.0.1:${DEFAULT_PORT}`;
}
