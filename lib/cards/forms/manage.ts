import { z } from "zod";
import { requireNotBelowBoard, requireProvable, withGates } from "@/lib/cards";
import { loadBoard, loadOpenBoard } from "@/lib/cards/boards";
import { loadNamedRepository } from "@/lib/cards/repositories";
import { seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { formView, hasOptions, type Question, question } from "@/lib/model/forms";
import { given } from "@/lib/model/json";
import { cardJson, formJson, repositoryJson } from "@/lib/model/json-columns";
import { quoted } from "@/lib/model/seen";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { boardScope, type Context, read, type SeenGuard, write } from "@/lib/platform/context";
import type { Form } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { requireAssignee } from "./route";
import { firstMissingGate, loadForm, toFormView } from "./store";

const formName = field.boardSlug.describe("The end of its link");

const definition = z.strictObject({
  name: formName,
  board: field.boardSlug,
  title: field.label.describe("Shown at the top of the form"),
  description: z.string().trim().max(2000).optional().describe("Shown above the questions"),
  fields: z
    .array(question.partial({ key: true }))
    .max(50)
    .optional()
    .describe("Asked after what is wanted. A key that is omitted is made from the label"),
  lane: field.name.nullish().describe("With none, its requests wait for an orchestrator to route them"),
  repo: field.boardSlug.nullish().describe("The repository that its cards work in, in place of the board's"),
  gates: z.array(field.name).max(20).optional().describe("Named gates that each of its cards must pass"),
  consequence: z.enum(CONSEQUENCES).nullish().describe("Raises the board's, for each of its cards"),
});
type Definition = z.output<typeof definition>;

const formGuard: SeenGuard<{ name: string }> = {
  look: async (ctx, { name }) => ({ subject: `The form "${name}"`, facts: await loadForm(ctx, name) }),
  says: {
    fields: ({ now }) =>
      `its questions have been edited, and are now ${quoted((now as Question[]).map(({ label }) => label).join(", "))}`,
  },
};

export const listForms = read({
  summary: "List the forms",
  route: "GET /forms",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    archived: z.boolean().default(false).describe("Include the forms of archived boards"),
  }),
  output: z.array(
    formView.extend({ archived: z.boolean().describe("Its board is archived, so it takes no requests") }),
  ),
  async run(ctx, { board, archived }) {
    const where = { slug: boardScope(ctx.actor).boardSlug, archivedAt: archived ? undefined : null };
    const boards = board ? [await loadBoard(ctx, board)] : await ctx.db.board.findMany({ where });
    const isArchived = new Map(boards.map(({ slug, archivedAt }) => [slug, archivedAt !== null]));
    const forms = await ctx.db.form.findMany({
      where: { boardSlug: { in: [...isArchived.keys()] } },
      orderBy: { name: "asc" },
    });
    return forms.map((form) => ({ ...toFormView(form), archived: isArchived.get(form.boardSlug) ?? false }));
  },
});

export const showForm = read({
  summary: "Show a form and its questions",
  route: "GET /forms/{name}",
  access: ["read"],
  input: z.strictObject({ name: formName }),
  output: formView,
  run: (ctx, { name }) => loadForm(ctx, name),
});

export const addForm = write({
  summary: "Add a form",
  route: "POST /forms",
  access: ["administer"],
  input: definition,
  output: formView,
  async run(ctx, input) {
    const holder = await ctx.db.form.findUnique({ where: { name: input.name } });
    if (holder) throw new Refusal("conflict", await whyTaken(ctx, holder), { field: "name" });
    const form = await ctx.db.form.create({ data: { ...(await columnsOf(ctx, input)), createdAt: ctx.now } });
    await appendEvent(ctx, { kind: "form_added", boardSlug: form.boardSlug, payload: { form: form.name } });
    return toFormView(form);
  },
});

export const updateForm = write({
  summary: "Change a form. Cards already made from it stay as they are",
  route: "PATCH /forms/{name}",
  access: ["administer"],
  guard: formGuard,
  input: definition.partial({ board: true, title: true }),
  output: formView,
  async run(ctx, { name, ...changes }) {
    const data = await columnsOf(ctx, { ...(await loadForm(ctx, name)), ...given(changes) });
    const form = await ctx.db.form.update({ where: { name }, data });
    const payload = { form: name, fields: Object.keys(given(changes)) };
    await appendEvent(ctx, { kind: "form_updated", boardSlug: form.boardSlug, payload });
    return toFormView(form);
  },
});

export const removeForm = write({
  summary: "Remove a form. Cards made from it stay",
  route: "DELETE /forms/{name}",
  access: ["administer"],
  guard: formGuard,
  input: z.strictObject({ name: formName }),
  output: formView,
  async run(ctx, { name }) {
    const form = await loadForm(ctx, name);
    await ctx.db.form.delete({ where: { name } });
    await appendEvent(ctx, { kind: "form_removed", boardSlug: form.board, payload: { form: name } });
    return form;
  },
});

async function whyTaken(ctx: Context, { name, boardSlug }: Form): Promise<string> {
  if (!seesBoard(ctx.actor, boardSlug)) return `The name "${name}" is taken. Choose another.`;
  const board = `${(await loadBoard(ctx, boardSlug)).archivedAt ? "archived " : ""}board "${boardSlug}"`;
  return `The name "${name}" is taken by a form on the ${board}. Move or remove that one, or choose another name.`;
}

/** Refuses now, to the admin, whatever would otherwise be refused to each teammate who fills the form in. */
async function columnsOf(ctx: Context, form: Definition): Promise<Omit<Form, "createdAt">> {
  const { name, title, description = "", fields = [], lane = null, repo = null, gates = [], consequence = null } = form;
  const board = await loadOpenBoard(ctx, form.board);
  if (lane !== null) await requireAssignee(ctx, lane, "lane");
  const missing = await firstMissingGate(ctx, gates);
  if (missing) throw new Refusal("not_found", `There is no gate "${missing}".`, { field: "gates" });
  if (consequence) requireNotBelowBoard(consequence, board);
  const repoName = repo ?? board.defaultRepo;
  const usual = repoName === null ? [] : repositoryJson.gates.read(await loadNamedRepository(ctx, repoName));
  if (lane !== null || consequence !== null) {
    await requireProvable(ctx, board, { consequence, gates: cardJson.gates.write(await withGates(ctx, usual, gates)) });
  }
  const stored = {
    fields: formJson.fields.write(questionsOf(fields)),
    gates: formJson.gates.write([...new Set(gates)]),
  };
  return { name, boardSlug: board.slug, title, description, lane, repo, consequence, ...stored };
}

function questionsOf(fields: NonNullable<Definition["fields"]>): Question[] {
  const keys = new Set<string>();
  return fields.map((asked, index) => {
    const key = asked.key ?? (keyFrom(asked.label) || `field_${index + 1}`);
    const refuse = (fault: string): Refusal =>
      new Refusal("invalid", `The question "${asked.label}" ${fault}.`, { field: "fields" });
    if (keys.has(key)) throw refuse(`has the same key as another, "${key}". Give it a label or a key of its own`);
    if (hasOptions(asked.type) && asked.options.length === 0) throw refuse("needs options to choose from");
    if (!hasOptions(asked.type) && asked.options.length > 0) throw refuse("has options, but is not a choice");
    keys.add(key);
    return { ...asked, key, options: [...new Set(asked.options)] };
  });
}

function keyFrom(label: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.join("_")].slice(0, 64).join("");
}
