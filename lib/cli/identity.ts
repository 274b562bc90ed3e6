import { existsSync } from "node:fs";
import { followStream, httpClient, type Server } from "@/lib/api/client";
import { Refusal } from "@/lib/model/errors";
import { homeFrom } from "@/lib/platform/system/environment";
import { MARKER_VARIABLE } from "@/lib/platform/system/processes";
import { liveServer } from "@/lib/platform/system/server-record";
import { type Connection, type Io, notFromChat } from "./io";

// MUSTER_BOARD is not among them, because people set it too.
const WORKER_VARIABLES = [
  MARKER_VARIABLE,
  "MUSTER_WORKER",
  "MUSTER_CARD",
  "MUSTER_RUN_ID",
  "MUSTER_WORKSPACE",
  "MUSTER_LANE",
  "MUSTER_TENANT",
  "MUSTER_INPUTS",
];

export function insideWorker(io: Io): boolean {
  return WORKER_VARIABLES.some((name) => io.env[name] !== undefined) || io.descendsFromWorker();
}

/** Decides who the caller is, and where their operations run. */
export async function connect(io: Io): Promise<Connection> {
  if (io.guest) return io.guest;
  const { MUSTER_URL: url, MUSTER_TOKEN: rawToken } = io.env;
  const token = rawToken?.trim();
  if (!token) requireMayBeOwner(io);
  if (token && url) return overHttp({ url: url.trim(), token }, io);

  const home = homeFrom(io.env);
  const server = liveServer(home);
  const secret = token ?? home.readOwnerKey();
  if (server && secret) return overHttp({ url: server.url, token: secret }, io);
  if (token && (insideWorker(io) || home.readOwnerKey() === null)) {
    throw new Refusal("unavailable", "MUSTER_TOKEN is set, but there is no server to send it to. Set MUSTER_URL.");
  }
  // Opening it would make an empty board here, which would look like the real one with its cards gone.
  if (!secret && existsSync(home.runnerSettings)) {
    throw new Refusal(
      "unavailable",
      "This is a runner's data folder, and has no board. Set MUSTER_URL and MUSTER_TOKEN to reach the server, or see `muster runner --help` for this host's lanes and settings.",
    );
  }
  const { inProcess } = await import("./in-process");
  return inProcess(io, token);
}

/** For a verb that replaces a file with what it reads: a new data folder would give it an empty board to write. */
export function requireExistingBoard(io: Io): void {
  if (!actsAsOwner(io)) return;
  const home = homeFrom(io.env);
  if (existsSync(home.database) || existsSync(home.runnerSettings)) return;
  throw new Refusal(
    "not_found",
    `There is no board in ${home.root}, so nothing was written. Check MUSTER_HOME, or set MUSTER_URL and MUSTER_TOKEN.`,
  );
}

export function actsAsOwner(io: Io): boolean {
  return !io.guest && !insideWorker(io) && !io.env.MUSTER_URL && io.env.MUSTER_TOKEN === undefined;
}

/** For the verbs that open the data folder themselves, and so can only ever act as its owner. */
export function requireOwner(io: Io, verb: string): void {
  if (io.guest) throw notFromChat(`run \`${verb}\``);
  if (insideWorker(io)) throw new Refusal("forbidden", `A worker may not run \`muster ${verb}\`.`);
  if (io.env.MUSTER_URL || io.env.MUSTER_TOKEN !== undefined) {
    throw new Refusal(
      "forbidden",
      `\`muster ${verb}\` acts as the owner of this machine's data folder. Unset MUSTER_URL and MUSTER_TOKEN to run it.`,
    );
  }
}

function requireMayBeOwner(io: Io): void {
  const refuse = (message: string): Refusal => new Refusal("unauthenticated", message);
  if (insideWorker(io))
    throw refuse("Inside a worker, muster needs the run's MUSTER_TOKEN. It never acts as the owner.");
  if (io.env.MUSTER_TOKEN !== undefined) throw refuse("MUSTER_TOKEN is empty. Give it a token, or unset it.");
  if (io.env.MUSTER_URL) throw refuse("MUSTER_URL is set, but MUSTER_TOKEN is not. Set both, or neither.");
}

function overHttp(server: Server, { clock }: Io): Connection {
  return {
    client: httpClient(server),
    url: server.url,
    listen(onChange, signal) {
      const relay = async (): Promise<void> => {
        for await (const _message of followStream(server, { signal, clock })) onChange();
      };
      // Whatever refused the stream also refuses the listener's next call, which reports it.
      relay().catch(onChange);
    },
    close: async () => {},
  };
}
