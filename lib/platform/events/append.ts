import { toJson } from "@/lib/model/json";
import type { Status } from "@/lib/model/statuses";
import type { WriteContext } from "@/lib/platform/context";
import { tellSubscribers } from "@/lib/platform/outbox";

export interface NewEvent {
  kind: string;
  boardSlug?: string;
  cardId?: string | null;
  runId?: number | null;
  status?: Status;
  payload?: Record<string, unknown>;
}

export async function appendEvent(ctx: WriteContext, { payload, ...event }: NewEvent): Promise<void> {
  const stored = toJson(ctx.app.redactor.value(payload));
  await ctx.db.direct.insert("Event", { ...event, payload: stored, actor: ctx.actor.name, createdAt: ctx.now });
  await tellSubscribers(ctx, { ...event, payload });
  ctx.announce();
}
