import type { NewEvent } from "@/lib/model/events";
import { eventJson } from "@/lib/model/json-columns";
import type { WriteContext } from "@/lib/platform/context";
import { tellSubscribers } from "@/lib/platform/outbox";

export async function appendEvent(ctx: WriteContext, event: NewEvent): Promise<void> {
  ctx.app.checkEvent?.(event);
  const payload = eventJson.payload.write(ctx.app.redactor.value(event.payload));
  await ctx.db.direct.insert("Event", { ...event, payload, actor: ctx.actor.name, createdAt: ctx.now });
  await tellSubscribers(ctx, event);
  ctx.announce();
}
