import { z } from "zod";
import { openBoardSlugs } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { memoryView } from "@/lib/model/views/patches";
import { type Context, read } from "@/lib/platform/context";
import { boundTenant, type Scope, scopeFields, scopeOf } from "./scope";
import { memoryNames, readMemory, scopesReaching, tenantScopes } from "./store";

export const listMemory = read({
  summary: "List the notes that workers are given",
  route: "GET /memory",
  access: ["read"],
  input: scopeFields.partial().extend({ name: field.label.optional(), limit: z.int().min(1).max(1000).default(100) }),
  output: z.object({ items: z.array(memoryView), total: z.int() }),
  async run(ctx, { board, tenant, name: only, limit }) {
    const { home } = ctx.app;
    const scopes: Scope[] = [];
    for (const slug of await openBoardSlugs(ctx, board)) scopes.push(...(await visibleScopes(ctx, slug, tenant)));
    const notes = scopes
      .flatMap((scope) => memoryNames(home, scope).map((name) => ({ scope, name })))
      .filter(({ name }) => only === undefined || name === only);
    const items = notes.slice(0, limit).flatMap(({ scope, name }) => readMemory(home, scope, name) ?? []);
    return { items, total: notes.length };
  },
});

async function visibleScopes(ctx: Context, board: string, tenant?: string): Promise<Scope[]> {
  const scope = await scopeOf(ctx, { board, tenant });
  const seesAll = tenant === undefined && (await boundTenant(ctx)) === undefined;
  return seesAll ? [scope, ...tenantScopes(ctx.app.home, board)] : scopesReaching(scope);
}
