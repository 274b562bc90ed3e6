import { type Actor, can } from "@/lib/model/access";
import { type Address, addressForms, chatOf, describeAddress, parseAddress } from "@/lib/model/addresses";
import { Refusal } from "@/lib/model/errors";
import type { Context } from "@/lib/platform/context";
import type { Target, TelegramChat } from "@/lib/platform/db";
import { requireOwnConversation, whyClosed } from "./conversations";

export function mayUseTarget(actor: Actor, target: Pick<Target, "shared">): boolean {
  return target.shared || can(actor, "route");
}

/** Returns the normalised address, if it leads somewhere and the actor may send that board's notices there. */
export async function requireAddress(
  ctx: Context,
  text: string,
  field: string,
  board?: string | null,
): Promise<string> {
  const { actor } = ctx;
  const address = parseAddress(text);
  if (!address) throw new Refusal("invalid", `"${text}" is not an address. Write ${addressForms(text)}.`, { field });
  if (address.kind === "conversation") await requireOwnConversation(ctx, address, field, board);
  const gone = await whyUnreachable(ctx, address);
  if (gone) throw new Refusal("not_found", gone, { field });
  const chat = await telegramChatOf(ctx, address);
  if (chat && chat.personId === actor.personId) return address.text;
  if (address.kind === "conversation") return address.text;
  const target = await targetOf(ctx, address);
  const own = address.rest === "" || (actor.kind === "person" && address.rest === actor.name);
  if (target ? mayUseTarget(actor, target) : own || can(actor, "route")) return address.text;
  const rule = `that takes the role orchestrator or admin${target ? ", unless an admin shares the target" : ""}`;
  throw new Refusal("forbidden", `${actor.name} may not send to ${describeAddress(text)}: ${rule}.`, { field });
}

export async function targetOf(ctx: Context, { target }: Address): Promise<Target | null> {
  return target === null ? null : ctx.db.target.findUnique({ where: { address: target } });
}

async function telegramChatOf(ctx: Context, { kind, rest }: Address): Promise<TelegramChat | null> {
  return kind === "telegram" ? ctx.db.telegramChat.findUnique({ where: { id: chatOf(rest).chat } }) : null;
}

export async function whyUnreachable(ctx: Context, address: Address): Promise<string | null> {
  if (address.target !== null && !(await targetOf(ctx, address))) {
    return `No target "${address.target}" is set up. An admin adds one in Settings, or with \`muster targets add\`.`;
  }
  if ((await telegramChatOf(ctx, address))?.unpairedAt) {
    return `Nothing is sent to ${describeAddress(address.text)}, which was unpaired. Pair it again with \`muster telegram pair\`.`;
  }
  if (address.kind === "conversation") return whyClosed(ctx, address);
  if (address.kind !== "inbox" || address.rest === "") return null;
  const person = await ctx.db.person.findFirst({ where: { name: address.rest, disabledAt: null } });
  return person ? null : `Nobody is named "${address.rest}".`;
}
