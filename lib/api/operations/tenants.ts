import type { Actor } from "@/lib/model/access";
import { forbid } from "@/lib/platform/context";
import type { OperationName } from "./types";

/** These reach cards only one by one, or filter by tenant. A new operation is closed until it is named here. */
const TENANT_AWARE =
  /^(cards|attachments|asks|inbound|intents|notices|patches|memory|requests|uploads)\.|^(me\.show|manifest\.show|lanes\.list|fleet\.status|gates\.list|repos\.(list|show)|skills\.load|forms\.(list|show|submit)|events\.list|runs\.log)$/;

export function requireTenantAware(actor: Actor, name: OperationName): void {
  if (actor.tenant === undefined || TENANT_AWARE.test(name)) return;
  throw forbid(
    `This token is bound to the tenant "${actor.tenant}", and this (${name}) reaches beyond one tenant's cards.`,
  );
}
