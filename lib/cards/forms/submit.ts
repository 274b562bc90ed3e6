import { z } from "zod";
import { createCard, highestConsequence, insertCard, loadCard, type NewCard, newCard, toCardView } from "@/lib/cards";
import { loadOpenBoard, policyOf } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine, formatBytes } from "@/lib/model/format";
import { answer, DONE_WHEN } from "@/lib/model/forms";
import { LIMITS } from "@/lib/model/limits";
import { type CardView, cardView, warnedCardView } from "@/lib/model/views/card";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { quoted, writeAnswers } from "./answers";
import { firstMissingGate, loadForm } from "./store";
import { attachUploads, uploadIds } from "./uploads";

const TITLE_CHARACTERS = 160;

const wanted = {
  what: field.requiredNote.describe("What is wanted. Its first line is the card's title"),
  uploads: uploadIds,
};

export const createRequest = write({
  summary: "Ask for something. It waits in the orchestrators' inbox to be routed",
  route: "POST /boards/{board}/requests",
  access: ["create"],
  input: z.strictObject({
    board: field.boardSlug,
    ...wanted,
    done_when: field.note.optional().describe("How to tell that it is done"),
  }),
  output: cardView,
  async run(ctx, { board, done_when = null, ...request }) {
    const sections = writeAnswers([DONE_WHEN], { done_when });
    return file(ctx, await loadOpenBoard(ctx, board), { ...request, sections }, { triage: true });
  },
});

export const submitForm = write({
  summary: "Fill in a form. Its lane, repository, gates and consequence are the form's own",
  route: "POST /forms/{name}/submit",
  access: ["create"],
  input: z.strictObject({
    name: field.boardSlug,
    ...wanted,
    answers: z.record(z.string().max(200), answer).default({}).describe("By the key of each question"),
  }),
  output: cardView,
  async run(ctx, { name, answers, ...request }) {
    const { lane, repo, gates, consequence, fields, ...form } = await loadForm(ctx, name);
    const board = await loadOpenBoard(ctx, form.board);
    // Card creation would take a missing gate's name for a shell line: it would refuse a member, and run it for an
    // orchestrator.
    const missing = await firstMissingGate(ctx, gates);
    if (missing) {
      throw new Refusal("conflict", `This form needs the check "${missing}", which was removed. Tell an admin.`);
    }
    return file(
      ctx,
      board,
      { ...request, sections: writeAnswers(fields, answers) },
      {
        assignee: lane,
        triage: lane === null,
        repo,
        gates,
        consequence: consequence ? highestConsequence(consequence, policyOf(board).consequence) : undefined,
      },
    );
  },
});

export const createWithFiles = write({
  summary: "Create a card together with files that were sent ahead",
  route: "POST /boards/{board}/cards-with-files",
  access: ["create"],
  input: createCard.input.omit({ idempotency_key: true }).extend({ uploads: uploadIds }),
  output: warnedCardView,
  async run(ctx, { uploads, ...input }) {
    const created = await createCard.run(ctx, input, undefined);
    await attachUploads(ctx, await loadCard(ctx, { id: created.id }), uploads);
    return created;
  },
});

async function file(
  ctx: WriteContext,
  board: Board,
  request: { what: string; sections: string[]; uploads: number[] },
  settings: Partial<NewCard>,
): Promise<CardView> {
  const what = request.what.trim();
  const title = firstLine(what, TITLE_CHARACTERS);
  const body = [...(title === what ? [] : [quoted(what)]), ...request.sections].join("\n\n");
  if (Buffer.byteLength(body) > LIMITS.bodyBytes) {
    throw new Refusal("too_large", `Together, the answers are over the limit of ${formatBytes(LIMITS.bodyBytes)}.`);
  }
  const { card } = await insertCard(ctx, board, { ...newCard.parse({ title }), body: body || null, ...settings });
  await attachUploads(ctx, card, request.uploads);
  return toCardView(card);
}
