import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { authenticate, type Client, clientFor, type Input, OPERATIONS, openApp } from "@/lib/api/operations";
import { OWNER, type Role } from "@/lib/model/access";
import { EVENTS, type NewEvent } from "@/lib/model/events";
import { FakeClock } from "./clock";

/** A folder that is removed when the test ends. */
export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "muster-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Fails on any result that its operation's output schema does not describe. */
export function checked(client: Client): Client {
  return {
    ...client,
    async call(name, input, options) {
      const result = await client.call(name, input, options);
      OPERATIONS[name].output.parse(result);
      return result;
    },
  };
}

/** Fails on a payload that its kind's schema does not describe. Types alone miss the fields that a spread adds. */
function checkEvent({ kind, payload = {} }: NewEvent): void {
  const { error } = EVENTS[kind].safeParse(payload);
  if (error) throw new Error(`The payload of "${kind}" does not fit its schema: ${z.prettifyError(error)}`);
}

/** A private install with a real database and a clock that stands still. */
export function createWorld(extraEnv: Record<string, string> = {}) {
  const clock = new FakeClock();
  const folder = tempFolder();
  const env = {
    MUSTER_HOME: join(folder, "home"),
    XDG_STATE_HOME: join(folder, "state"),
    MUSTER_LOG_LEVEL: "warn",
    ...extraEnv,
  };
  const app = openApp({ name: "test", env, clock });
  app.checkEvent = checkEvent;
  onTestFinished(() => app.database.close());
  const owner = checked(clientFor(app, OWNER));

  /** Authenticates on every call, as a surface does. */
  const as = (token: string): Client & { token: string } => ({
    token,
    call: async (name, input, options) =>
      checked(clientFor(app, await authenticate(app, token))).call(name, input, options),
    download: async (name, input) => clientFor(app, await authenticate(app, token)).download(name, input),
  });
  const show = (id: string) => owner.call("cards.show", { id });

  return {
    app,
    env,
    clock,
    owner,
    as,
    show,
    status: async (id: string) => (await show(id)).task.status,
    eventKinds: async (id: string) => (await show(id)).events.map((event) => event.kind),
    person: async (name: string, ...roles: Role[]) => as((await owner.call("users.add", { name, roles })).token),
    card: (input: Partial<Input<"cards.create">> = {}, by: Client = owner) =>
      by.call("cards.create", { board: "default", title: "A card", ...input }),

    /** Claims a card as an outside worker, and returns a client that speaks for the run. */
    async claim(id: string, by: Client = owner) {
      const claim = await by.call("cards.claim", { id });
      return { ...as(claim.token), runId: claim.run_id };
    },

    /** Resolves once `probe` gives something truthy. It is asked again after each commit, never on a timer. */
    async until<Value>(probe: () => Promise<Value>) {
      for (;;) {
        let unlisten = () => {};
        const notified = new Promise<void>((resolve) => {
          unlisten = app.database.notifier.listen(resolve);
        });
        try {
          const value = await probe();
          if (value) return value;
          await notified;
        } finally {
          unlisten();
        }
      }
    },
  };
}

export type World = ReturnType<typeof createWorld>;
