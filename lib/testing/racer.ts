// The program that `race` runs. Any error but a lost race for a card ends it with a failure.
import { once } from "node:events";
import { type App, clientFor, openApp } from "@/lib/api/operations";
import { LOCAL_HOST, OWNER, runnerActor } from "@/lib/model/access";
import { isRefusal } from "@/lib/model/errors";

const times = <Value>(count: number, work: () => Promise<Value>) => Promise.all(Array.from({ length: count }, work));

const RACES = {
  open: async (app: App) => [app.ownerKey],

  /** Goes for the very cards that every other racer wants next. */
  async claimAsOutsider(app: App) {
    const owner = clientFor(app, OWNER);
    const won: string[] = [];
    for (;;) {
      const head = await owner.call("cards.list", { board: "default", status: "ready", limit: 4 });
      if (head.length === 0) return won;
      for (const { id } of head) {
        try {
          won.push((await owner.call("cards.claim", { id })).id);
        } catch (error) {
          if (!isRefusal(error, "conflict")) throw error;
        }
      }
    }
  },

  async claimAsRunner(app: App) {
    const runner = clientFor(app, runnerActor(LOCAL_HOST));
    const { runner_id } = await runner.call("runner.register", { pid: process.pid, birth: null, standing: false });
    const won: string[] = [];
    for (;;) {
      const { assignments } = await runner.call("runner.claim", { runner_id, max: 40 });
      if (assignments.length === 0) return won;
      won.push(...assignments.map(({ card }) => card.id));
    }
  },

  async createWithKeys(app: App) {
    const owner = clientFor(app, OWNER);
    const card = { board: "default", title: "Once" };
    const created = await Promise.all([
      times(15, () => owner.call("cards.create", { ...card, idempotency_key: "on the card" })),
      times(15, () => owner.call("cards.create", card, { idempotencyKey: "on the request" })),
    ]);
    return created.flat().map(({ id }) => id);
  },

  async increment(app: App) {
    const where = { slug: "default" };
    return times(50, () =>
      app.database.write(async (db) => {
        const { description } = await db.board.findUniqueOrThrow({ where });
        return (await db.board.update({ where, data: { description: String(Number(description) + 1) } })).description;
      }),
    );
  },
};

export type RaceName = keyof typeof RACES;

process.send?.([]);
await once(process, "message");
const app = openApp({ name: "racer", env: process.env });
const result = await RACES[process.argv[2] as RaceName](app);
await app.database.close();
process.send?.(result, () => process.disconnect());
