import { handoffJson } from "@/lib/model/json-columns";
import type { SearchSource } from "@/lib/model/search-sources";
import type { Status } from "@/lib/model/statuses";
import { withAmendments } from "@/lib/model/versions";
import type { Queries } from "@/lib/platform/db";

export type Stage = "open" | "done" | "archived";

export interface Passage {
  source: SearchSource;
  text: string;
}

/** A card with all that can be found in it. */
export interface Document {
  seq: number;
  id: string;
  boardSlug: string;
  tenant: string | null;
  title: string;
  status: Status;
  assignee: string | null;
  passages: Passage[];
}

/** Hidden cards are left out, and so is what an amendment replaced. */
export async function loadDocuments(db: Queries, seqs: number[]): Promise<Document[]> {
  if (seqs.length === 0) return [];
  const cards = await db.card.findMany({
    where: { seq: { in: seqs }, hiddenAt: null },
    select: {
      ...{ seq: true, id: true, boardSlug: true, tenant: true, title: true, status: true, assignee: true },
      ...{ body: true, result: true },
      comments: { select: { body: true } },
      handoffs: { select: { kind: true, summary: true, result: true, metadata: true }, orderBy: { id: "asc" } },
    },
  });
  return cards.map(({ body, result, comments, handoffs, ...card }) => {
    const inForce = [...new Set(withAmendments(handoffs).map(([, last]) => last))];
    const handedOff = inForce.flatMap((handoff) => [handoff.summary, handoff.result, valuesOf(handoff.metadata)]);
    return {
      ...card,
      status: card.status as Status,
      passages: [
        ...passagesOf("body", [body]),
        ...passagesOf(
          "comment",
          comments.map((comment) => comment.body),
        ),
        ...passagesOf("handoff", [result, ...handedOff]),
      ],
    };
  });
}

function passagesOf(source: SearchSource, texts: (string | null)[]): Passage[] {
  return texts.flatMap((text) => (text ? { source, text } : []));
}

function valuesOf(metadata: string | null): string | null {
  const leaves = (value: unknown): unknown[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [value];
  return metadata && leaves(handoffJson.metadata.read({ metadata })).join(" ");
}

export function headingOf({ id, title }: Document): string {
  return `${id} ${title}`;
}

export function wholeOf(document: Document): string {
  return [headingOf(document), ...document.passages.map(({ text }) => text)].join("\n");
}

function stageOf({ status }: Document): Stage {
  return status === "done" || status === "archived" ? status : "open";
}

/** A token that no text can produce. It lets the index itself keep to a board, a tenant or a stage. */
export function tag(kind: "board" | "tenant" | "stage", value: string): string {
  return `§${kind[0]}${Buffer.from(value).toString("hex")}`;
}

export function tagsOf(document: Document): string[] {
  const tenant = document.tenant === null ? [] : [tag("tenant", document.tenant)];
  return [tag("board", document.boardSlug), tag("stage", stageOf(document)), ...tenant];
}
