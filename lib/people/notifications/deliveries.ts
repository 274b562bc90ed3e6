import { randomUUID } from "node:crypto";
import { z } from "zod";
import { can } from "@/lib/model/access";
import { type Address, describeAddress, parseAddress } from "@/lib/model/addresses";
import { DELIVERY_STATES, type DeliveryState } from "@/lib/model/delivery-states";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { addSeconds, epoch } from "@/lib/model/time";
import { type DeliveryView, deliveryView, NOTIFICATIONS_PATH } from "@/lib/model/views/notifications";
import {
  boardScope,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  read,
  task,
  write,
} from "@/lib/platform/context";
import type { Delivery, Prisma } from "@/lib/platform/db";
import {
  RETRY_SECONDS,
  requireAddress,
  SendFailure,
  targetOf,
  underPresentTitles,
  whyUnreachable,
} from "@/lib/platform/outbox";
import { noteRecovery } from "./attempt";
import { sendPart } from "./senders";

export const listDeliveries = read({
  summary: "List deliveries, newest first: one's own, and as an orchestrator those of one's boards",
  route: "GET /deliveries",
  access: ["read"],
  input: z.strictObject({
    state: z.enum(DELIVERY_STATES).optional().describe("Only those in this state"),
    board: field.boardSlug.optional(),
    firing_id: field.rowId.optional().describe("Only those of this run of a job"),
    before: field.rowId.optional().describe("The id of the last one of the page before"),
    limit: z.int().min(1).max(500).default(50),
  }),
  output: z.array(deliveryView),
  async run(ctx, { state, board, firing_id, before, limit }) {
    const rows = await ctx.db.delivery.findMany({
      where: { state, boardSlug: board, firingId: firing_id, id: { lt: before }, AND: visible(ctx) },
      omit: { text: true },
      orderBy: { id: "desc" },
      take: limit,
    });
    return (await underPresentTitles(ctx, rows)).map(toView);
  },
});

export const retryDelivery = write({
  summary: "Try a failed or waiting delivery again now",
  route: "POST /deliveries/{delivery}/retry",
  access: ["read"],
  input: z.strictObject({ delivery: field.rowId.describe("The delivery's id") }),
  output: deliveryView,
  async run(ctx, { delivery: id }) {
    const delivery = await ctx.db.delivery.findFirst({ where: { id, AND: visible(ctx) } });
    if (!delivery) throw new Refusal("not_found", `There is no delivery ${id}.`);
    if (delivery.state === "delivered") throw new Refusal("conflict", `Delivery ${id} has already arrived.`);
    const address = parseAddress(delivery.to);
    const obstacle = address ? await whyUnreachable(ctx, address) : delivery.error;
    if (obstacle) throw new Refusal("conflict", obstacle);
    ctx.announce();
    const data = { state: "pending", nextAt: ctx.now, expiresAt: addSeconds(ctx.now, RETRY_SECONDS), endedAt: null };
    return toView(await ctx.db.delivery.update({ where: { id }, data }));
  },
});

export const testAddress = task({
  summary: "Send a test notice to an address now, and say whether it arrived",
  route: "POST /deliveries/test",
  access: ["read"],
  input: z.strictObject({ to: field.label }),
  output: z.object({ to: z.string() }),
  async run(ctx, { to }) {
    const { address, target } = await inReadTransaction(ctx, async (reading) => {
      const address = parseAddress(await requireAddress(reading, to, "to")) as Address;
      return { address, target: await targetOf(reading, address) };
    });
    const notice = {
      messageId: `msg_${randomUUID().replaceAll("-", "")}`,
      kind: "test",
      title: "A test from Muster",
      text: `${ctx.actor.name} sent this to see that notices arrive here.`,
      link: NOTIFICATIONS_PATH,
      // One who is bound to some boards has nothing in their inbox that belongs to no board.
      boardSlug: ctx.actor.boards?.[0] ?? null,
      cardId: null,
      personId: ctx.actor.personId ?? null,
      failure: false,
      createdAt: ctx.app.clock.now(),
    };
    const outcome = await sendPart({ ...ctx, address, target, notice }, 0);
    if (outcome instanceof SendFailure) {
      throw new Refusal("conflict", `The test did not reach ${describeAddress(to)}. ${outcome.message}`);
    }
    await inWriteTransaction(ctx, async (writing) => {
      await noteRecovery(writing, address.text);
      const waiting = { state: "pending", queue: address.queue, error: { not: null } };
      await writing.db.delivery.updateMany({ where: waiting, data: { nextAt: writing.now } });
      writing.announce();
    });
    return { to: address.text };
  },
});

/** What is forwarded from a person's inbox is for them and the admins to see. */
function visible({ actor }: Context): Prisma.DeliveryWhereInput {
  if (can(actor, "install")) return {};
  const own = { personId: actor.personId ?? -1 };
  const shared = { boardSlug: { not: null }, NOT: { kind: { startsWith: "inbox." } } };
  return { ...boardScope(actor), ...(can(actor, "route") ? { OR: [own, shared] } : own) };
}

function toView(row: Omit<Delivery, "text">): DeliveryView {
  return {
    id: row.id,
    to: row.to,
    state: row.state as DeliveryState,
    kind: row.kind,
    title: row.title,
    board: row.boardSlug,
    task_id: row.cardId,
    firing_id: row.firingId,
    attempts: row.attempts,
    error: row.error,
    created_at: epoch(row.createdAt),
    next_at: row.state === "pending" ? epoch(row.nextAt) : null,
    ended_at: epoch(row.endedAt),
  };
}
