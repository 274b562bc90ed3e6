import { z } from "zod";
import { annotateCard, type CardRow } from "@/lib/cards";
import { briefFor, repositoryOf } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import * as field from "@/lib/model/fields";
import { repositoryBrief } from "@/lib/model/views/git-work";
import { read, write } from "@/lib/platform/context";
import type { Card, Prisma } from "@/lib/platform/db";

const UNMERGED = "It may hold work that was never handed off, or files that git ignores";
const NOT_OURS = "It is no longer the folder that Muster made";

type Place = Pick<Card, "id" | "boardSlug" | "repoPath" | "repoName" | "branchName" | "targetBranch">;

export const spentWorkspaces = read({
  summary: "List archived cards whose workspaces are still on this host",
  route: "GET /runners/workspaces",
  access: ["supervise"],
  input: z.strictObject({}),
  output: z.array(
    z.object({
      board: z.string(),
      card: z.string(),
      worktree: z
        .object({
          repo: z.string(),
          branch: z.string(),
          repository: repositoryBrief.nullable(),
          target: z.string().nullable(),
        })
        .nullable(),
    }),
  ),
  async run(ctx) {
    const host = ctx.actor.host ?? LOCAL_HOST;
    const spent = (where: Prisma.CardWhereInput): Promise<Place[]> =>
      ctx.db.card.findMany({
        where: { ...where, status: "archived", stoppingRunId: null },
        select: { id: true, boardSlug: true, repoPath: true, repoName: true, branchName: true, targetBranch: true },
        // Scratch comes first, since `gc` removes only that and stops at a page that has none.
        orderBy: { workspaceKind: "asc" },
        take: 100,
      });
    const left = (await ctx.db.direct.all("LeftWorkspace", { host })).map(({ cardId }) => cardId);
    const hasOwn = await ctx.db.direct.has("Card", { workspaceHost: host, status: "archived" });
    const own = hasOwn ? await spent({ workspaceHost: host }) : [];
    const cards = own.length > 0 || left.length === 0 ? own : await spent({ id: { in: left } });
    return Promise.all(
      cards.map(async (card) => {
        const { repoPath: repo, branchName: branch, targetBranch: target } = card;
        const known = await repositoryOf(ctx, card);
        const repository = known && (await briefFor(ctx, known, host));
        return {
          board: card.boardSlug,
          card: card.id,
          worktree: repo && branch ? { repo, branch, repository, target } : null,
        };
      }),
    );
  },
});

export const forgetWorkspace = write({
  summary: "Record that an archived card's workspace has been dealt with",
  route: "POST /runners/workspaces/{card}",
  access: ["supervise"],
  input: z.strictObject({
    card: field.cardId,
    removed: z.boolean().describe("False if it was not Muster's to remove"),
  }),
  output: z.object({}),
  async run(ctx, { card: id, removed }) {
    await ctx.db.leftWorkspace.deleteMany({ where: { host: ctx.actor.host ?? LOCAL_HOST, cardId: id } });
    const card = await ctx.db.card.findFirst({
      where: { id, workspaceHost: ctx.actor.host ?? LOCAL_HOST, status: "archived" },
    });
    if (!card) return {};
    await annotateCard(ctx, card as CardRow, {
      event: removed ? "workspace_removed" : "workspace_left",
      payload: { path: card.workspacePath, reason: removed ? undefined : card.repoPath ? UNMERGED : NOT_OURS },
      set: { workspaceHost: null },
    });
    return {};
  },
});
