import { z } from "zod";
import { annotateCard, noteOnCard } from "@/lib/cards";
import { inReadTransaction, task, write } from "@/lib/core";
import { issueCredential } from "@/lib/credentials";
import { RunLog } from "@/lib/logs";
import * as field from "@/lib/model/fields";
import { buildContext } from "@/lib/runs";
import { loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

export const beginTurn = write({
  summary: "Start a turn: get the worker's token, its context, and the files to lay out for it",
  route: "POST /runners/{runner_id}/runs/{run_id}/turns",
  access: ["supervise"],
  secret: true,
  input: ownRunRef.extend({ workspace: field.absolutePath, inputs: field.absolutePath }),
  output: z.object({
    turn: z.int(),
    token: z.string(),
    context: z.string(),
    files: z.array(z.object({ attachment_id: z.int(), path: z.string() })),
  }),
  async run(ctx, { workspace, inputs, ...ref }) {
    const { run, card: claimed } = await loadOwnOpenRun(ctx, ref);
    const turn = run.turns + 1;
    await ctx.db.run.updateMany({ where: { id: run.id }, data: { turns: turn, phase: "working" } });
    const workspaceHost = claimed.workspaceKind === "scratch" ? run.host : null;
    const card =
      claimed.workspacePath === workspace && claimed.workspaceHost === workspaceHost
        ? claimed
        : await annotateCard(ctx, claimed, {
            event: "workspace_made",
            payload: { path: workspace },
            runId: run.id,
            set: { workspacePath: workspace, workspaceHost },
          });
    const { text: context, files } = await buildContext(ctx, card, inputs);
    const { secret: token } = await issueCredential(ctx, { kind: "run", runId: run.id });
    return { turn, token, context, files: files.map(({ attachment_id, path }) => ({ attachment_id, path })) };
  },
});

export const reportSpawn = write({
  summary: "Record the process that a turn started",
  route: "POST /runners/{runner_id}/runs/{run_id}/spawned",
  access: ["supervise"],
  input: ownRunRef.extend({ pid: z.int().positive(), birth: z.string().nullable() }),
  output: z.object({}),
  async run(ctx, { pid, birth, ...ref }) {
    const { id, cardId, boardSlug, turns } = await loadOwnRun(ctx, ref);
    await ctx.db.run.updateMany({ where: { id }, data: { workerPid: pid, workerBirth: birth } });
    if (cardId)
      await noteOnCard(ctx, { id: cardId, boardSlug }, { event: "spawned", payload: { pid, turn: turns }, runId: id });
    return {};
  },
});

export const appendRunLog = task({
  summary: "Add output to a run's log",
  route: "POST /runners/{runner_id}/runs/{run_id}/log",
  access: ["supervise"],
  input: ownRunRef.extend({ text: z.string() }),
  output: z.object({}),
  async run(outer, { text, ...ref }) {
    const run = await inReadTransaction(outer, (ctx) => loadOwnRun(ctx, ref));
    new RunLog(outer.app.home, run).append(text);
    return {};
  },
});
