import { describeEnd, launch, type Message } from "@/lib/api/server";
import { DailyBackups, type TakeElsewhere } from "@/lib/upkeep/backups";
import type { MakeTick } from "./worker-loop";

/** A backup runs in a child process, since SQLite copies and checks a database in one call that cannot be interrupted. */
const takeInChild: TakeElsewhere = (kind, signal) =>
  new Promise((resolve, reject) => {
    const child = launch({ entry: "backup", args: [kind] });
    // An unfinished backup has no name yet, and the next one clears it away.
    signal.addEventListener("abort", () => child.kill("SIGKILL"));
    let reason: string | undefined;
    child.on("message", (message: Message) => {
      if (message.type === "refused") reason = message.error.message;
    });
    child.on("error", reject);
    child.once("close", (code, endSignal) => {
      if (code === 0) resolve();
      else reject(new Error(reason ?? `The backup's process ${describeEnd(code, endSignal)}.`));
    });
  });

export const backups: MakeTick = (app, { tasks }) => new DailyBackups(app, takeInChild, tasks.signal);
