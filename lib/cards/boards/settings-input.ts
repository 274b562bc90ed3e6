import { z } from "zod";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { boardJson } from "@/lib/model/json-columns";
import { boardPolicy } from "@/lib/model/policy";
import { patchMarks, secretMarksPatch } from "@/lib/model/secrets";
import type { Context } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { loadNamedRepository } from "../repositories/store";

export const boardSettings = z.strictObject({
  name: field.label.optional().describe("The name that people see"),
  description: z.string().max(2000).optional().describe("What the board is for"),
  icon: z.string().max(32).optional().describe("An emoji"),
  color: z.string().max(32).optional().describe("A colour"),
  default_workdir: field.absolutePath.nullable().optional().describe("The path of a dir workspace that names none"),
  default_repo: field.boardSlug
    .nullish()
    .describe("The repository that a card works in, unless it asks for another workspace"),
  policy: boardPolicy.partial().optional(),
  env: field.environmentPatch.optional().describe("Variables for this board's workers; null removes one"),
  secret_env: secretMarksPatch.optional(),
});

type BoardColumns = Pick<Board, "policy" | "env" | "secretEnv"> & Partial<Board>;

export async function toColumns(
  ctx: Context,
  { default_workdir, default_repo, policy = {}, env, secret_env, ...plain }: z.output<typeof boardSettings>,
  current: BoardColumns = { policy: boardJson.policy.write({}), env: boardJson.env.write({}), secretEnv: null },
): Promise<BoardColumns> {
  if (default_repo) await loadNamedRepository(ctx, default_repo, "default_repo");
  const variables = field.patchEnvironment(boardJson.env.read(current), env);
  const marks = patchMarks(boardJson.secretEnv.read(current) ?? {}, { env, secret_env }, Object.keys(variables));
  return {
    ...given({ ...plain, defaultWorkdir: default_workdir, defaultRepo: default_repo }),
    policy: boardJson.policy.write({ ...boardJson.policy.read(current), ...given(policy) }),
    env: boardJson.env.write(variables),
    secretEnv: boardJson.secretEnv.write(marks),
  };
}
