import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import { type Actor, can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { type TokenView, tokenView } from "@/lib/model/views/people";
import { issueCredential } from "@/lib/people/credentials";
import { read, requirePermission, write } from "@/lib/platform/context";
import type { Credential } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { loadActivePerson } from "./store";

export const listTokens = read({
  summary: "List API tokens: one's own, or for an admin everyone's",
  route: "GET /tokens",
  access: ["account", "install"],
  input: z.strictObject({ person: field.name.optional().describe("Only this person's") }),
  output: z.array(tokenView),
  async run(ctx, { person: name }) {
    const tokens = await ctx.db.credential.findMany({
      where: { ...liveTokensOf(ctx.actor), person: { name } },
      include: { person: true },
      orderBy: { id: "asc" },
    });
    return tokens.map((token) => toTokenView(token, token.person?.name ?? ""));
  },
});

export const createToken = write({
  summary: "Make an API token. It is shown this once",
  route: "POST /tokens",
  access: ["account", "install"],
  secret: true,
  input: z.strictObject({
    person: field.name.optional().describe("Whose token it is; the caller's if omitted"),
    label: field.label.optional().describe("What it is for"),
    board: field.boardSlug.optional().describe("Bind the token to this board"),
    tenant: field.label.optional().describe("Bind the token to this tenant's cards"),
    expires_in: field.duration.optional(),
  }),
  output: tokenView.extend({ token: z.string() }),
  async run(ctx, { person: name = ctx.actor.name, label, board, tenant, expires_in }) {
    if (name !== ctx.actor.name) requirePermission(ctx.actor, ["install"], "make a token for someone else");
    else if (ctx.actor.kind === "owner") throw new Refusal("invalid", "Say whose token it is.", { field: "person" });
    const person = await loadActivePerson(ctx, name);
    if (board !== undefined) await loadBoard(ctx, board);
    const { secret, credential } = await issueCredential(ctx, {
      kind: "api",
      personId: person.id,
      label,
      boardSlug: board,
      tenant,
      lifeSeconds: expires_in,
    });
    await appendEvent(ctx, { kind: "token_made", payload: { id: credential.id, person: name, label, board, tenant } });
    return { ...toTokenView(credential, name), token: secret };
  },
});

export const revokeToken = write({
  summary: "Revoke an API token",
  route: "DELETE /tokens/{token_id}",
  access: ["account", "install"],
  input: z.strictObject({ token_id: field.rowId }),
  output: tokenView,
  async run(ctx, { token_id: id }) {
    const token = await ctx.db.credential.findFirst({
      where: { id, ...liveTokensOf(ctx.actor) },
      include: { person: true },
    });
    if (!token?.person) throw new Refusal("not_found", `There is no token ${id}.`);
    await ctx.db.credential.update({ where: { id }, data: { revokedAt: ctx.now } });
    await appendEvent(ctx, { kind: "token_revoked", payload: { id, person: token.person.name } });
    return toTokenView(token, token.person.name);
  },
});

function liveTokensOf(actor: Actor): Partial<Credential> {
  return { kind: "api", revokedAt: null, ...(!can(actor, "install") && { personId: actor.personId ?? 0 }) };
}

function toTokenView(token: Credential, person: string): TokenView {
  const { id, label, boardSlug: board, tenant } = token;
  return { id, person, label, board, tenant, created_at: epoch(token.createdAt), expires_at: epoch(token.expiresAt) };
}
