import { setMaxListeners } from "node:events";
import { SYSTEM } from "@/lib/model/access";
import { addSeconds } from "@/lib/model/time";
import { type App, type Context, inReadTransaction } from "@/lib/platform/context";
import type { Delivery } from "@/lib/platform/db";
import { attemptDelivery } from "./attempt";

/** After a try that could not even be recorded. */
const TROUBLE_SECONDS = 5;

type Head = Pick<Delivery, "id" | "queue" | "nextAt">;

/** Works the outbox: each queue by itself and in order, so that no receiver holds up another. */
export class OutboxSender {
  private readonly sending = new Map<string, Promise<void>>();
  private readonly restingUntil = new Map<string, Date>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly app: App,
    private readonly onSettled: () => void = () => {},
  ) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** Starts what is due, and waits for none of it. */
  async tick(): Promise<{ busy: boolean; nextAt: Date | null }> {
    const heads = await inReadTransaction({ app: this.app, actor: SYSTEM }, headsOfQueues);
    const now = this.app.clock.now();
    for (const [queue, until] of this.restingUntil) if (until <= now) this.restingUntil.delete(queue);
    let nextAt: Date | null = null;
    for (const head of heads) {
      if (this.sending.has(head.queue) || this.stopping.signal.aborted) continue;
      const rested = this.restingUntil.get(head.queue) ?? now;
      const dueAt = new Date(Math.max(rested.getTime(), head.nextAt.getTime()));
      if (dueAt <= now) this.sending.set(head.queue, this.send(head));
      else if (nextAt === null || dueAt < nextAt) nextAt = dueAt;
    }
    return { busy: this.sending.size > 0, nextAt };
  }

  /** Sends until nothing more is due at this time, and says when something will be. */
  async drain(): Promise<Date | null> {
    for (;;) {
      await Promise.all(this.sending.values());
      const { busy, nextAt } = await this.tick();
      if (!busy) return nextAt;
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.sending.values());
  }

  private async send({ id, queue }: Head): Promise<void> {
    const rest = await attemptDelivery(this.app, id, this.stopping.signal).catch((error: unknown) => {
      this.app.log.error({ err: error, delivery: id }, "could not record a delivery; it will be tried again");
      return TROUBLE_SECONDS;
    });
    this.restingUntil.set(queue, addSeconds(this.app.clock.now(), rest));
    this.sending.delete(queue);
    this.onSettled();
  }
}

/** Hops from queue to queue along the index, so a dead receiver's backlog is never read. */
async function headsOfQueues(ctx: Context): Promise<Head[]> {
  const heads: Head[] = [];
  if (!(await ctx.db.direct.has("Delivery", { state: "pending" }))) return heads;
  for (;;) {
    const head = await ctx.db.delivery.findFirst({
      where: { state: "pending", queue: { gt: heads.at(-1)?.queue ?? "" } },
      orderBy: [{ queue: "asc" }, { id: "asc" }],
      select: { id: true, queue: true, nextAt: true },
    });
    if (!head) return heads;
    heads.push(head);
  }
}
