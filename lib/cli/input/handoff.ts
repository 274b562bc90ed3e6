import type { Command } from "@commander-js/extra-typings";
import type { Metadata } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { usageError } from "../options";
import type { Session } from "../session";
import { readText } from "./files";
import { parseMetadata } from "./metadata";

// A type and not an interface, because Commander's options must have an index signature.
export type HandoffOptions = {
  result?: string;
  summary?: string;
  summaryFile?: string;
  metadata?: string;
  metadataFile?: string;
};

export interface HandoffText {
  result?: string;
  summary?: string;
  metadata?: Metadata;
}

export function withHandoffOptions(command: Command): Command<[], HandoffOptions> {
  return command
    .option("--result <text>", "the outcome, in a line")
    .option("--summary <text>", "what was done; the card's children start with it")
    .option("--summary-file <file>", "read the summary from a file, or - for standard input")
    .option("--metadata <json>", "a JSON object, or @FILE")
    .option("--metadata-file <file>", "read the metadata from a file, or - for standard input");
}

export async function readHandoff(session: Session, options: HandoffOptions): Promise<HandoffText> {
  const read = async (name: string, text?: string, file?: string): Promise<string | undefined> => {
    if (text !== undefined && file !== undefined) throw usageError(`Give --${name} or --${name}-file, not both.`);
    return file === undefined ? text : readText(session.io, file, LIMITS.noteBytes);
  };
  const summary = await read("summary", options.summary, options.summaryFile);
  const json =
    options.metadata?.startsWith("@") && options.metadataFile === undefined
      ? await read("metadata", undefined, options.metadata.slice(1))
      : await read("metadata", options.metadata || undefined, options.metadataFile);
  const metadata = json === undefined ? undefined : parseMetadata(json, (warning) => session.warn(warning));
  return { result: options.result, summary, metadata };
}
