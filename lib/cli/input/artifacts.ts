import { existsSync } from "node:fs";
import { basename, join, parse, resolve } from "node:path";
import { Refusal } from "@/lib/model/errors";
import type { Metadata } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { isWithin } from "@/lib/platform/system/paths";
import { MARKER_VARIABLE } from "@/lib/platform/system/processes";
import type { CardRef, Session } from "../session";
import { bytesOf, requireAttachable } from "./files";

interface Declared {
  artifacts: string[];
  metadata?: Metadata;
}

const URL_PREFIX = /^\w+:\/\//;

/**
 * Turns the caller's paths into what a hand-off can declare. A runner copies the files of its worker's workspace
 * itself, once the worker has stopped; any other file is uploaded first, and declared by name.
 */
export async function declareArtifacts(session: Session, ref: CardRef, given: Declared): Promise<Declared> {
  const { env } = session.io;
  const workspace = env[MARKER_VARIABLE] && ref.id === session.ownCard ? env.MUSTER_WORKSPACE : undefined;
  const listed = listedIn(given.metadata);
  const paths = [...listed.filter((entry) => !URL_PREFIX.test(entry)), ...given.artifacts];
  const fileOf = (path: string): string => resolve(session.io.cwd(), path);
  const files = [...new Set(paths.map(fileOf))];
  if (files.length === 0) return given;
  if (files.length > LIMITS.artifacts) {
    throw new Refusal("too_large", `A hand-off is limited to ${LIMITS.artifacts} artifacts. Put them in an archive.`);
  }

  const names = await namesOfAttached(session, ref, paths);
  for (const path of paths) if (!names.has(fileOf(path))) requireAttachable(session.io, fileOf(path));
  for (const file of files.filter((other) => !names.has(other))) {
    if (workspace && isWithin(workspace, file)) {
      names.set(file, file);
      continue;
    }
    // A declared name stands for the workspace's file of that name, or else for the newest such attachment.
    const taken = (name: string): boolean =>
      [...names.values()].includes(name) || (workspace !== undefined && existsSync(join(workspace, name)));
    const upload = { id: ref.id, board: ref.board, filename: freeName(file, taken) };
    names.set(file, (await session.write("attachments.add", upload, bytesOf(session.io, file))).filename);
  }

  // The metadata stays as it was written wherever its entry already leads to the right file.
  const inMetadata = listed.map((entry) => {
    const name = names.get(fileOf(entry));
    if (name === undefined || URL_PREFIX.test(entry)) return entry;
    return name === (workspace ? resolve(workspace, entry) : basename(entry)) ? entry : name;
  });
  const covered = new Set(listed.map(fileOf));
  return {
    artifacts: [...names]
      .filter(([file]) => !covered.has(file))
      // With its path, a runner can tell whether an uploaded file is the one that the gates find there.
      .map(([file, name]) => (!workspace && name === basename(file) && existsSync(file) ? file : name)),
    metadata: listed.length > 0 ? { ...given.metadata, artifacts: inMetadata } : given.metadata,
  };
}

function listedIn(metadata: Metadata | undefined): string[] {
  const listed = metadata?.artifacts;
  return Array.isArray(listed) && listed.every((entry) => typeof entry === "string") ? listed : [];
}

/** A name that is no file here may be one of the card's attachments. */
async function namesOfAttached(
  session: Session,
  { id, board }: CardRef,
  paths: string[],
): Promise<Map<string, string>> {
  const absent = paths.filter((path) => !existsSync(resolve(session.io.cwd(), path)));
  const attachments = absent.length > 0 ? await session.call("attachments.list", { id, board }) : [];
  const attached = absent.filter((path) => attachments.some(({ filename }) => filename === path));
  return new Map(attached.map((name) => [resolve(session.io.cwd(), name), name]));
}

function freeName(file: string, taken: (name: string) => boolean): string {
  const { name, ext, base } = parse(file);
  let candidate = base;
  for (let number = 2; taken(candidate); number++) candidate = `${name}-${number}${ext}`;
  return candidate;
}
