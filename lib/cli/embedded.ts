import { Readable, Writable } from "node:stream";
import { type App, type Client, clientFor, OPERATIONS, type Operation, toRefusal } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { messageOf, Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { restrictVerbs } from "./embedded-verbs";
import { splitLine } from "./embedded-words";
import { type Connection, type Io, notFromChat } from "./io";
import { run } from "./run";

const MAX_LINE_CHARACTERS = 20_000;
export const MAX_OUTPUT_CHARACTERS = 12_000;
/** For a verb that waits for something, such as a hand-off's checks. */
export const WAIT_SECONDS = 15;
/** Long enough for a verb that asks a model. */
const LIMIT_SECONDS = 180;

export interface EmbeddedCommand {
  /** Such as `kanban list --status ready`, or `blueprint standup`. */
  line: string;
  actor: Actor;
  board: string;
  /** Running it again with this key changes nothing more. */
  key: string;
  /** Cuts it off, with no output. */
  signal?: AbortSignal;
}

/** Runs a slash command through the CLI's own verbs, for someone who is not on this machine. Resolves to its output. */
export async function runEmbedded(app: App, command: EmbeddedCommand): Promise<string | null> {
  let words: string[];
  try {
    words = wordsOf(command.line);
  } catch (error) {
    return messageOf(error);
  }
  const output = new Output();
  const [waited, expired] = [new AbortController(), new AbortController()];
  const io: Io = {
    env: { MUSTER_BOARD: command.board },
    // Every path that a verb opens is resolved against this.
    cwd() {
      throw notFromChat("read or write a file");
    },
    stdin: () =>
      new Readable({
        read() {
          this.destroy(notFromChat("read standard input"));
        },
      }),
    stdout: output.stream(),
    stderr: output.stream(),
    clock: app.clock,
    descendsFromWorker: () => false,
    interruption: () => waited.signal,
    guest: connectionFor(app, command, expired.signal),
  };
  const timers = [
    app.clock.after(WAIT_SECONDS * 1000, () => waited.abort()),
    app.clock.after(LIMIT_SECONDS * 1000, () => expired.abort()),
  ];
  const tooLate = new Promise((resolve) => expired.signal.addEventListener("abort", resolve));
  const cutOff = (): void => {
    waited.abort();
    expired.abort();
  };
  command.signal?.addEventListener("abort", cutOff);
  try {
    await Promise.race([run(words, io, restrictVerbs), tooLate]);
  } finally {
    for (const cancel of timers) cancel();
    command.signal?.removeEventListener("abort", cutOff);
  }
  if (command.signal?.aborted) return null;
  const text = app.redactor.text(output.text).trimEnd();
  const notes = [
    output.full && "(Cut short. Narrow it down, or use the `muster` CLI for all of it.)",
    expired.signal.aborted && `It was given up after ${LIMIT_SECONDS} seconds. Its last step may still take effect.`,
  ];
  const shown = clip(text, MAX_OUTPUT_CHARACTERS, { mark: "" });
  return [shown, ...notes].filter(Boolean).join("\n") || "It printed nothing.";
}

function wordsOf(line: string): string[] {
  if (line.length > MAX_LINE_CHARACTERS) {
    throw new Refusal("too_large", `A slash command is limited to ${MAX_LINE_CHARACTERS} characters.`);
  }
  const [name = "", ...words] = splitLine(line);
  if (name.toLowerCase() !== "kanban") return [name.toLowerCase(), ...words];
  return words.length > 0 ? words : ["--help"];
}

function connectionFor(app: App, { actor, key }: EmbeddedCommand, expired: AbortSignal): Connection {
  const client = clientFor(app, actor);
  let writes = 0;
  const call: Client["call"] = async (name, input, options) => {
    const operation: Operation = OPERATIONS[name];
    if (expired.aborted) throw new Refusal("conflict", "The time is up.");
    const changes = operation.mode === "write";
    // Everyone on the board can read the transcript.
    if (changes && operation.secret) throw notFromChat("show a credential");
    if (changes) writes += 1;
    try {
      return await client.call(name, input, {
        ...options,
        idempotencyKey: options?.idempotencyKey ?? `${key}#${writes}`,
      });
    } catch (error) {
      throw toRefusal(app, error);
    }
  };
  const download: Client["download"] = (name, input) =>
    name === "cards.stream" ? client.download(name, input) : Promise.reject(notFromChat("download a file"));
  return {
    client: { call, download },
    url: null,
    listen: (onChange, signal) => signal.addEventListener("abort", app.database.notifier.listen(onChange)),
    close: async () => {},
  };
}

/** Once it is full it acts as a closed pipe, so that a verb stops fetching pages. */
class Output {
  text = "";

  get full(): boolean {
    return this.text.length > MAX_OUTPUT_CHARACTERS;
  }

  stream(): Writable {
    return new Writable({
      write: (chunk: Buffer, _encoding, done) => {
        if (!this.full) this.text += chunk.toString();
        done(this.full ? Object.assign(new Error("The output is full"), { code: "EPIPE" }) : undefined);
      },
    });
  }
}
