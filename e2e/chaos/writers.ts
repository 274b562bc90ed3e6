import { setTimeout as sleep } from "node:timers/promises";
import { httpClient } from "@/lib/api/client";
import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import { type ErrorBody, isRefusal, messageOf } from "@/lib/model/errors";
import { liveServer } from "@/lib/platform/system/server-record";
import { Dice } from "./dice";
import type { Stage } from "./stage";

export const WRITERS = 20;
/** Enough to keep the agents busy, and few enough for them to finish soon after the last fault. */
const BACKLOG = 8;

/** What the writers were told. Each write leaves a mark, a text that no other write holds. */
export interface Ledger {
  acknowledged: string[];
  refused: (ErrorBody & { mark: string; writer: number; operation: OperationName })[];
  /** Writes that got no answer, and were sent again under the same idempotency key. */
  repeated: number;
}

export class Writers {
  readonly ledger: Ledger = { acknowledged: [], refused: [], repeated: 0 };
  private stopping = false;
  private readonly loops: Promise<void>[];

  constructor(
    private readonly stage: Stage,
    seed: number,
  ) {
    this.loops = Array.from({ length: WRITERS }, (_, writer) => this.loop(writer, new Dice(seed, `writer ${writer}`)));
  }

  /** Resolves once this many more writes have been acknowledged. */
  async progress(writes: number): Promise<void> {
    const goal = this.ledger.acknowledged.length + writes;
    await this.stage.until("writes to be acknowledged", () => this.ledger.acknowledged.length >= goal);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.loops);
  }

  private async loop(writer: number, dice: Dice): Promise<void> {
    let parents: string[] = [];
    for (let round = 0; !this.stopping; round++) {
      const name = `${writer}.${round}`;
      const [chained, released, pauseMs] = [dice.below(3) === 0, dice.below(4) > 0, dice.below(400)];
      if (this.isShortOfWork()) {
        const work = { assignee: "agent", gates: ["grep -q $MUSTER_CARD result.txt"], parents: chained ? parents : [] };
        const title = `work ${name}`;
        const card = await this.write(writer, title, "cards.create", { board: "default", title, ...work });
        if (card) parents = [card.id];
      }
      await this.tendByHand(writer, name, released);
      await sleep(pauseMs);
    }
  }

  private async tendByHand(writer: number, name: string, released: boolean): Promise<void> {
    const [title, body, filename, summary] = [`card ${name}`, `comment ${name}`, `file ${name}`, `summary ${name}`];
    const held = { initial_status: "blocked", block_reason: "Wait for the word" } as const;
    const card = await this.write(writer, title, "cards.create", { board: "default", title, ...held });
    if (!card) return;
    const { id } = card;
    await this.write(writer, body, "cards.comment", { id, body });
    await this.write(writer, filename, "attachments.add", { id, filename }, [Buffer.from(filename)]);
    if (released && (await this.write(writer, `unblocked ${id}`, "cards.unblock", { id }))) {
      await this.write(writer, summary, "cards.complete", { id, summary });
    }
  }

  /** Sends a write until Muster answers it. Null unless it was acknowledged. */
  private async write<Name extends OperationName>(
    writer: number,
    mark: string,
    operation: Name,
    input: Input<Name>,
    upload?: Uint8Array[],
  ): Promise<Output<Name> | null> {
    let unanswered = false;
    while (!this.stopping) {
      const server = liveServer(this.stage.home);
      try {
        if (server) {
          const client = httpClient({ url: server.url, token: this.stage.install.ownerKey });
          const result = await client.call(operation, input, { idempotencyKey: mark, upload });
          this.ledger.acknowledged.push(mark);
          return result;
        }
      } catch (error) {
        const message = messageOf(error);
        if (message.startsWith("No answer from Muster")) {
          if (!unanswered) this.ledger.repeated++;
          unanswered = true;
        } else if (!unanswered || !isRefusal(error, "unavailable")) {
          // After an attempt that may have committed, "not now" says nothing of whether the write is there.
          this.ledger.refused.push({
            code: isRefusal(error) ? error.code : "internal",
            message,
            mark,
            writer,
            operation,
          });
          return null;
        }
      }
      await sleep(100);
    }
    return null;
  }

  private isShortOfWork(): boolean {
    if (!this.stage.web()) return false;
    try {
      const waiting = "SELECT sum(count) AS cards FROM Tally WHERE assignee = 'agent' AND status <> 'done'";
      return (this.stage.rows<{ cards: number | null }>(waiting)[0]?.cards ?? 0) < BACKLOG;
    } catch {
      // A reader is turned away for a moment while the file is being recovered.
      return false;
    }
  }
}
