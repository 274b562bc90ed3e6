// The archive's layout is a promise: docs/operate/transfer.md describes it,
// and what was written once must always be read.
import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { BRANCH_NAME } from "@/lib/model/repositories";

export const FORMAT = "muster-board";
/** Raise it only if an older Muster would misread the archive. A new table or column needs no new version. */
export const FORMAT_VERSION = 1;

export const MANIFEST = "manifest.json";
export const PEOPLE = "people.json";
/** Comes last, so an archive that has it is whole. */
export const CHECKSUMS = "SHA256SUMS";
export const ROWS_ENTRY = /^tables\/([A-Za-z]{1,64})\/\d{6}\.jsonl$/;
export const FILE_ENTRY = /^files\/([0-9a-f]{64})$/;
export const LOG_ENTRY = /^logs\/(\d{1,15})\/(\d{1,9}\.log)$/;

const archivedRepository = z.object({
  name: field.boardSlug,
  named: z.boolean(),
  branch: z.string().regex(BRANCH_NAME).nullable(),
  root_commit: field.commit.nullable(),
  remote: z.string().nullable(),
  location: z.string().regex(/^[^-]/),
});
export type ArchivedRepository = z.output<typeof archivedRepository>;

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  format_version: z.int().min(1),
  muster_version: z.string().max(100),
  exported_at: z.iso.datetime(),
  board: z.string(),
  counts: z.record(z.string(), z.int().min(0)),
  attachments: z.boolean(),
  logs: z.boolean(),
  /** The names of the board's variables, whose values are withheld. */
  env_names: z.array(z.string()),
  /** Jobs whose webhook secret is withheld. */
  webhook_jobs: z.array(z.string()),
  /** What the names of repositories in its rows stand for. Their settings stay behind. */
  repositories: z.array(archivedRepository).default([]),
});
export type Manifest = z.output<typeof manifestSchema>;

export function refuseArchive(cause: string): Refusal {
  return new Refusal("invalid", `${cause} Nothing was imported.`);
}

export function damaged(how: string): Refusal {
  return refuseArchive(`The archive is damaged: ${how}.`);
}

export function notAnArchive(why: string): Refusal {
  return refuseArchive(
    `This is not a board that Muster exported: ${why}. For one from Hermes, unpack it and run \`muster import hermes\`.`,
  );
}

export function parseEntry(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(`${name} is not JSON`);
  }
}

export function readManifest(text: string): Manifest {
  const found = parseEntry(text, MANIFEST) as Partial<Manifest> | null;
  if (found?.format !== FORMAT) throw notAnArchive(`its format is ${JSON.stringify(found?.format ?? null)}`);
  if (Number(found.format_version) > FORMAT_VERSION) {
    throw refuseArchive(
      `The archive has format ${found.format_version}, from Muster ${found.muster_version}. This Muster reads up to ` +
        `format ${FORMAT_VERSION}: upgrade it.`,
    );
  }
  const { data, error } = manifestSchema.safeParse(found);
  if (!data) throw damaged(`its manifest has no valid ${error.issues[0]?.path.join(".")}`);
  return data;
}
