import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { alertKey } from "@/lib/platform/outbox";
import { isAddressedTo } from "./address";
import { resolveAttention } from "./records";

export const clearAttention = write({
  summary: "Take a delivered notice, or the alert about a failed delivery, out of the inbox",
  route: "POST /attention/{entry}/clear",
  access: ["read"],
  guard: { field: "entry" },
  input: z.strictObject({ entry: field.rowId.describe("The id of the entry in the inbox") }),
  output: z.object({ dismissed: z.int() }),
  async run(ctx, { entry }) {
    const record = ctx.actor.kind === "run" ? null : await ctx.db.attention.findUnique({ where: { id: entry } });
    const clearable = record?.kind === "notice" || record?.openKey?.startsWith(alertKey(""));
    if (!record?.openKey || !clearable || !isAddressedTo(record, ctx.actor)) {
      throw new Refusal("not_found", `You have no notice ${entry}.`);
    }
    await resolveAttention(ctx, record.openKey);
    await appendEvent(ctx, { kind: "notice_dismissed", boardSlug: record.boardSlug ?? undefined });
    return { dismissed: 1 };
  },
});
