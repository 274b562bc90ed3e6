import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { vi } from "vitest";
import type { Input } from "@/lib/api/operations";
import { POLL_SECONDS } from "@/lib/runner/a2a/exchange";
import { nthRun } from "@/lib/testing/runner/agents/runs";
import { createFleet } from "@/lib/testing/workers/fleet";

export interface Setup {
  lane?: Partial<Input<"lanes.add">>;
  card?: Partial<Input<"cards.create">>;
  fleet?: ReturnType<typeof createFleet>;
}

/** One card on the a2a lane "peer". Nothing is dispatched yet. */
export async function stageCard(url: string, { lane, card, fleet = createFleet() }: Setup = {}) {
  await fleet.owner.call("lanes.add", { name: "peer", kind: "a2a", url, ...lane });
  const { id } = await fleet.card({ title: "Count the stock", assignee: "peer", max_retries: 1, ...card });
  const runs = () =>
    fleet.app.database.read((db) => db.run.findMany({ where: { cardId: id }, orderBy: { id: "asc" } }));
  return {
    ...fleet,
    id,
    run: (nth = 1) => nthRun(fleet, id, nth),
    /** Waits until the nth run has stored the peer's task in this state. That is no event, so it notifies nobody. */
    stored: (state: string, nth = 1) =>
      vi.waitUntil(async () => (await runs())[nth - 1]?.peerTask?.includes(`"${state}"`), { timeout: 60_000 }),
    attach: (filename: string, content: Buffer | string) =>
      fleet.owner.call("attachments.add", { id, filename }, { upload: Readable.from([Buffer.from(content)]) }),
    async attachments() {
      const files: Record<string, Buffer> = {};
      for (const { id: attachment_id, filename } of await fleet.owner.call("attachments.list", { id })) {
        files[filename] = await buffer((await fleet.owner.download("attachments.download", { attachment_id })).content);
      }
      return files;
    },
    /** Lets each poll's wait pass, until the promise settles. */
    async polling<Value>(awaited: Promise<Value>) {
      let settled = false;
      const result = awaited.finally(() => {
        settled = true;
      });
      while (!settled) {
        await Promise.race([result, fleet.clock.timerIn(POLL_SECONDS)]);
        if (!settled) fleet.clock.advance(POLL_SECONDS);
      }
      return result;
    },
  };
}
