import { posix } from "node:path";
import { z } from "zod";
import { type GateSpec, gateCommand } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { repositoryJson } from "@/lib/model/json-columns";
import { BRANCH_NAME, FORGES, isUrl, LAND_METHODS } from "@/lib/model/repositories";
import type { Context } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { withGates } from "../check-choice";
import { currentGates } from "../checks";
import { distinctGates } from "./identify";

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/\S+|[\w.][\w.@-]*:(?!:|\/\/)\S+)$/i;

export const locationField = z
  .string()
  .trim()
  .pipe(field.path)
  .refine((text) => !isUrl(text) || GIT_URL.test(text), "must be an absolute path, or a git URL")
  // Workers can read their checkout's remotes, and everyone who reads a card can read where it works.
  .refine(
    (text) => !/^(?:https?:\/\/[^/]*@|[a-z]+:\/\/[^/:]*:[^/]*@)/i.test(text),
    "must hold no credentials. Give them to git on that host, with a credential helper or an SSH key",
  )
  .transform((text) => (isUrl(text) ? text : posix.resolve(text)))
  .describe("An absolute path on that host, or a URL that the host keeps a clone of");

const copiedPath = field.path
  .transform((text) => posix.normalize(text.trim()).replace(/\/$/, ""))
  .refine(
    (text) => !/^(?:\/|\.\.?(?:\/|$))|(?:^|\/)\.git(?:\/|$)/i.test(text),
    "must be a path inside the repository, and outside .git",
  );

export const repositorySettings = z.strictObject({
  branch: field.label
    .regex(BRANCH_NAME, "is not a name that a git branch can have")
    .optional()
    .describe("The target of new cards. If omitted, the one that is checked out now, or the remote's default"),
  setup: gateCommand.nullish().describe("A shell line that makes a new checkout ready, such as npm ci"),
  copy: z.array(copiedPath).max(100).optional().describe("Ignored files to copy into each checkout, such as .env"),
  gates: z.array(gateCommand).max(20).optional().describe("For each of its cards: a gate's name, or a shell line"),
  gate_timeout: field.duration.optional().describe("For the shell lines; 5 minutes if omitted"),
  land: z.enum(LAND_METHODS).nullish().describe("How work lands on approval. Without it, work lands only on request"),
  forge: z.enum(FORGES).nullish().describe("For pull requests. If omitted, github for github.com and else gitea"),
  forge_url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .refine((text) => !/^\w+:\/\/[^/]*@/.test(text), "must hold no credentials")
    .nullish()
    .describe("The repository's page on its forge, if that does not follow from its remote"),
  token_variable: field.variableName.nullish().describe("The server's variable that holds the forge's token"),
});
type Settings = z.output<typeof repositorySettings>;

/** The columns for the settings that were given. */
export async function settingColumns(
  ctx: Context,
  settings: Settings,
  known?: Repository,
): Promise<Partial<Repository>> {
  const { branch, setup, copy, gates, gate_timeout: timeout, land, forge } = settings;
  if (timeout !== undefined && !gates?.length)
    throw new Refusal("invalid", "A gate timeout needs the gates that it is for.", { field: "gate_timeout" });
  return given({
    ...{ branch, setup, land, forge, forgeUrl: settings.forge_url, tokenVariable: settings.token_variable },
    copy: copy && repositoryJson.copy.write([...new Set(copy)]),
    gates: gates && repositoryJson.gates.write(await chooseGates(ctx, gates, timeout, known)),
  });
}

/** A named gate that has been removed lives on in the repository's copy, for as long as its name is given again. */
async function chooseGates(ctx: Context, asked: string[], timeout?: number, known?: Repository): Promise<GateSpec[]> {
  const copies = known ? await currentGates(ctx, repositoryJson.gates.read(known)) : [];
  let gates: GateSpec[] = [];
  for (const text of asked) {
    const copy = copies.find(({ name }) => name === text.trim().toLowerCase());
    gates = copy ? distinctGates([...gates, copy]) : await withGates(ctx, gates, [text], timeout);
  }
  return gates;
}

export function requireWayToLand(land: string | null, home: string): void {
  if (land !== "merge" || !isUrl(home)) return;
  throw new Refusal("invalid", `${home} is a URL, so a local merge would reach no one. Use push or pull-request.`, {
    field: "land",
  });
}
