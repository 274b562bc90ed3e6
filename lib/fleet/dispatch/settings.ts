import { envOf } from "@/lib/cards/boards";
import { isExempt } from "@/lib/model/confinement";
import { boardSettingsOf } from "@/lib/model/lane-check";
import { DEFAULT_LANE_CONFIG, type LaneConfig } from "@/lib/model/lanes";
import { isRemote } from "@/lib/model/placement";
import type { Secret } from "@/lib/model/secrets";
import type { ConfineLevel } from "@/lib/model/views/confinement";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Board, Run } from "@/lib/platform/db";
import { knownSecrets, secretsOfBoard } from "@/lib/runs";

/** What a run's host is told. No command or secret of the server's lanes leaves the server. */
export async function settingsFor(
  ctx: Context,
  { host: name }: Run,
  config: LaneConfig,
  board: Board,
): Promise<{ config: LaneConfig; env: Record<string, string>; secrets: Secret[] }> {
  const variables = { env: envOf(board), secrets: secretsOfBoard(board) };
  if (!isRemote(name))
    return {
      config: { ...config, confine: await levelFor(ctx, config, board) },
      ...variables,
      secrets: await knownSecrets(ctx, board, config),
    };
  const host = await ctx.db.host.findUniqueOrThrow({ where: { name } });
  return {
    config: { ...DEFAULT_LANE_CONFIG, ...boardSettingsOf(config) },
    ...(host.boardEnv ? variables : { env: {}, secrets: [] }),
  };
}

async function levelFor(ctx: Context, { confine, command }: LaneConfig, board: Board): Promise<ConfineLevel> {
  const { confine: usual = "standard", can_confine: ability = null } = await readSetting(ctx, "local_host");
  return isExempt({ sample: board.sample, command }, ability) ? "none" : (confine ?? usual);
}
