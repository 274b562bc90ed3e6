import { envOf } from "@/lib/cards/boards";
import { boardJson } from "@/lib/model/json-columns";
import { configOf, type LaneConfig } from "@/lib/model/lanes";
import { Redactor } from "@/lib/model/redact";
import { foreignSecrets, type Secret, secretsIn, secretsOfLane, variablesOf } from "@/lib/model/secrets";
import type { Context } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";

const IS_SET = { gt: "" };

export function secretsOfBoard(board: Board): Secret[] {
  return secretsIn(envOf(board), boardJson.secretEnv.read(board) ?? {});
}

/** The secrets in the server's environment, and those that it drew for webhooks. A lane may mark what it is passed. */
async function secretsOfServer({ app, db }: Context, lane?: LaneConfig): Promise<Secret[]> {
  const targets = await db.direct.all("Target", {}, ["variable", "secret"]);
  const models = await db.direct.all("Model", {}, ["keyVariable"]);
  const forges = await db.direct.all("Repository", { tokenVariable: IS_SET }, ["tokenVariable"]);
  const hooks = await db.direct.all("Job", { webhookSecret: IS_SET }, ["webhookSecret"]);
  const keys = [
    ...targets.flatMap(({ variable }) => variable ?? []),
    ...models.flatMap(({ keyVariable }) => keyVariable ?? []),
    ...forges.flatMap(({ tokenVariable }) => tokenVariable ?? []),
  ];
  const drawn = [...targets.flatMap(({ secret }) => secret ?? []), ...hooks.flatMap((job) => job.webhookSecret ?? [])];
  return [
    ...secretsIn(app.env, lane?.secret_env, keys),
    ...drawn.map((value): Secret => ({ name: "a webhook's secret", value, reach: "anywhere" })),
  ];
}

/**
 * Every secret that the server knows. Those of other lanes and boards count too, since a card's workspace outlasts its
 * lane, and workers share a home.
 */
export async function knownSecrets(ctx: Context, board?: Board, lane?: LaneConfig): Promise<Secret[]> {
  const { app, db } = ctx;
  const boards = await db.direct.all("Board", { env: IS_SET });
  const lanes = (await db.direct.all("Lane", {}, ["config"])).map(configOf);
  const elsewhere = [...boards.flatMap(secretsOfBoard), ...lanes.flatMap((other) => secretsOfLane(other, app.env))];
  return [
    ...(await secretsOfServer(ctx, lane)),
    ...(board ? secretsOfBoard(board) : []),
    ...(lane ? secretsIn(lane.env, lane.secret_env) : []),
    ...foreignSecrets(elsewhere, board ? envOf(board) : {}, lane ? variablesOf(lane, app.env) : {}),
  ];
}

/** Keeps every known secret off the board. */
export async function redactorForRun(ctx: Context, runId: number): Promise<Redactor> {
  const run = await ctx.db.direct.get("Run", { id: runId });
  const board = await ctx.db.direct.get("Board", { slug: run.boardSlug });
  const row = await ctx.db.direct.one("Lane", { name: run.lane ?? "" });
  return new Redactor(await knownSecrets(ctx, board, row ? configOf(row) : undefined));
}
