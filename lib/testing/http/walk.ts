import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { handleRequest } from "@/lib/api/http/handler";
import { takesJsonBody } from "@/lib/api/http/input";
import { type App, OPERATIONS, type Operation, type OperationName } from "@/lib/api/operations";
import type { Queries } from "@/lib/platform/db";
import { systemClock } from "@/lib/platform/system/clock";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { type Credential, makeCallers } from "./callers";
import type { Sample } from "./samples";
import { makeShared, makeThings } from "./things";

export const NAMES = Object.keys(OPERATIONS) as OperationName[];

/** The folders that requests change, and that later requests depend on. */
const FOLDERS = ["memory"];

export interface Answer {
  status: number;
  body: string;
  /** Whether the database changed. */
  wrote: boolean;
}

/** An install with a full board and every kind of caller, which each request finds in the same state. */
export async function startWalk() {
  // Deep in a folder of its own, so that a path that climbs out can be seen, and harms nothing.
  const outside = tempFolder();
  const root = join(outside, "1", "2", "3", "home");
  mkdirSync(root, { recursive: true });
  const world = createWorld({ MUSTER_HOME: root, HOME: tempFolder(), PATH: "", BOT_TOKEN: "1:not-a-real-bot" });
  const shared = await makeShared(world);
  const things = await makeThings(world, shared, "work", "acme");
  const callers = await makeCallers(world, things);

  const watcher = new Sqlite(world.app.home.database, { readonly: true });
  onTestFinished(() => void watcher.close());
  const version = () => watcher.pragma("data_version", { simple: true });

  /** Remembers the install as it is. The function that it gives puts it back so. */
  async function mark() {
    const copy = tempFolder();
    await watcher.backup(join(copy, "db"));
    for (const name of FOLDERS) cpSync(join(root, name), join(copy, name), { recursive: true });
    const saved = new Sqlite(join(copy, "db"));
    onTestFinished(() => void saved.close());
    return async () => {
      await saved.backup(world.app.home.database, { progress: () => 1e6 });
      for (const name of FOLDERS) {
        rmSync(join(root, name), { recursive: true });
        cpSync(join(copy, name), join(root, name), { recursive: true });
      }
    };
  }
  let rewind = await mark();

  /** Putting the install back is slow, so an operation that is one transaction is rolled back at its very end. */
  const rehearsal = { isOn: false, wrote: false };
  const { database } = world.app;
  const changes = async (db: Queries) =>
    String(await db.$queryRawUnsafe("SELECT total_changes() AS n").then(([{ n }]) => n));
  async function write<Value>(work: (db: Queries) => Promise<Value>): Promise<Value> {
    if (!rehearsal.isOn) return database.write(work);
    let outcome: { value: Value } | undefined;
    try {
      return await database.write(async (db) => {
        const before = await changes(db);
        outcome = { value: await work(db) };
        rehearsal.wrote ||= (await changes(db)) !== before;
        throw new Error("Rolling back");
      });
    } catch (error) {
      if (outcome) return outcome.value;
      throw error;
    }
  }
  const app: App = {
    ...world.app,
    clock: { ...systemClock, now: () => world.clock.now() },
    database: new Proxy(database, {
      get(target, key) {
        const member = key === "write" ? write : Reflect.get(target, key);
        return typeof member === "function" ? member.bind(target) : member;
      },
    }),
  };

  /** Hands any request to the server's handler. A stream is cut off at once. */
  async function send(
    method: string,
    path: string,
    headers: Credential,
    body?: BodyInit,
    rehearse = false,
  ): Promise<Answer> {
    const before = version();
    Object.assign(rehearsal, { isOn: rehearse, wrote: false });
    const request = new Request(`http://localhost${path}`, {
      method,
      headers: { host: "localhost", ...headers },
      body,
    });
    const response = await handleRequest(app, request);
    const isEndless = response.ok && path.includes("/events/stream");
    if (isEndless) await response.body?.cancel();
    const text = isEndless ? "" : await response.text();
    const committed = version() !== before;
    if (committed) await rewind();
    return { status: response.status, body: text, wrote: committed || rehearsal.wrote };
  }

  /** Calls an operation at its own route, or at the one that all operations share. */
  function call(name: OperationName, input: Sample, headers: Credential, { byName = false } = {}): Promise<Answer> {
    const operation: Operation = OPERATIONS[name];
    const [method, pattern] = byName ? ["POST", `/operations/${name}`] : operation.route.split(" ");
    const rest = { ...input };
    const path = pattern.replace(/\{(\w+)\}/g, (_, field) => {
      const value = rest[field] ?? things.board;
      delete rest[field];
      return encodeURIComponent(String(value));
    });
    const rehearse = operation.mode === "write";
    if (takesJsonBody(method, operation))
      return send(method, `/api/v1${path}`, headers, JSON.stringify(rest), rehearse);
    const query = new URLSearchParams(Object.entries(rest).map(([field, value]) => [field, String(value)]));
    const file = name === "boards.import" ? shared.archive : "Hello";
    return send(method, `/api/v1${path}?${query}`, headers, operation.upload ? file : undefined, rehearse);
  }

  return {
    ...callers,
    world,
    outside,
    things,
    send,
    call,
    mark,
    /** Makes later requests find the install in a state that was marked. */
    async startFrom(state: () => Promise<void>) {
      rewind = state;
      await state();
    },
  };
}

export function brief({ status, body, wrote }: Answer): string {
  return `${status}${wrote ? ", and wrote" : ""} ${body.replace(/^\{"error":\{"code":"\w+","message":/, "").slice(0, 160)}`;
}
