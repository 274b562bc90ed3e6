import { basename } from "node:path";
import { type Command, Option } from "@commander-js/extra-typings";
import type { Input, Output } from "@/lib/api/operations/types";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { Answer, FormView } from "@/lib/model/forms";
import { LIMITS } from "@/lib/model/limits";
import { CONSEQUENCES, type Consequence } from "@/lib/model/statuses";
import type { CardView } from "@/lib/model/views/card";
import { bytesOf, readText, requireAttachable } from "../../input/files";
import { atLeast, list, nullIfNone, repeated, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, section, table } from "../../text";

type FormOptions = {
  title?: string;
  description?: string;
  fields?: string;
  lane?: string;
  gate?: string[];
  consequence?: Consequence | "none";
};

export function formVerbs(program: Command, session: Session): void {
  const forms = verb(program, "forms", "Define the forms that teammates fill in");
  const show = (form: FormView): Promise<void> => session.report(form, formatForm);

  verb(forms, "list", "List the forms", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("forms.list", { board: session.namedBoard }), formatForms));

  verb(forms, "show", "Show a form and its questions")
    .argument("<name>")
    .action(async (name) => show(await session.call("forms.show", { name })));

  withFormOptions(writeVerb(forms, "add", "Add a form to the board")).action(async (name, options) => {
    const form = { ...(await definitionOf(session, options)), title: options.title ?? name };
    await show(await session.write("forms.add", { ...form, name, board: session.board }));
  });

  withFormOptions(writeVerb(forms, "set", "Change a form; --board moves it"))
    .alias("update")
    .action(async (name, options) => {
      const changes = await definitionOf(session, options);
      await show(await session.write("forms.update", { ...changes, name, board: session.options.board }));
    });

  writeVerb(forms, "remove", "Remove a form. Cards made from it stay")
    .alias("rm")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("forms.remove", { name }), (form) => `Removed the form ${form.name}.`),
    );

  writeVerb(forms, "submit", "Fill in a form")
    .argument("<name>")
    .argument("<what>", "what is wanted")
    .option("--answer <key=value>", "repeatable; repeat a key to pick several choices", repeated)
    .option("--attach <path>", "repeatable", repeated)
    .action(async (name, what, { answer, attach }) => {
      const input = { name, what, answers: answersOf(answer), uploads: await sendAhead(session, attach) };
      await session.report(await session.write("forms.submit", input), formatFiled);
    });
}

export function requestVerbs(program: Command, session: Session): void {
  const requests = verb(program, "requests", "Ask for something, and see what became of it");

  verb(requests, "list", "List your requests, newest first", { isDefault: true })
    .alias("ls")
    .option("--before <next>", "the next page", atLeast(1))
    .action(async ({ before }) =>
      session.report(await session.call("requests.list", { board: session.namedBoard, before }), formatRequests),
    );

  writeVerb(requests, "add", "Ask for something, for an orchestrator to route")
    .argument("<what>")
    .option("--done-when <text>", "how to tell that it is done")
    .option("--attach <path>", "repeatable", repeated)
    .action(async (what, { doneWhen, attach }) => {
      const input = { board: session.board, what, done_when: doneWhen, uploads: await sendAhead(session, attach) };
      await session.report(await session.write("requests.create", input), formatFiled);
    });

  writeVerb(program, "route", "Give a request to a lane or a person, and release it from triage")
    .argument("<id>")
    .argument("<assignee>")
    .option("--note <text>", "kept as a comment")
    .action(async (id, assignee, { note }) =>
      session.report(
        await session.write("cards.route", { ...session.card(id), assignee, note }),
        (card) => `Routed ${card.id} to ${card.assignee} (${card.status}).`,
      ),
    );

  writeVerb(program, "dismiss", "Take a card's mention or notice out of your inbox")
    .argument("<id>")
    .action(async (id) => session.report(await session.write("attention.dismiss", { id }), () => `Dismissed ${id}.`));
}

function withFormOptions(command: Command): Command<[string], FormOptions> {
  return command
    .argument("<name>", "the end of its link")
    .option("--title <text>")
    .option("--description <text>")
    .option("--fields <path>", "a JSON list of questions, or - for standard input")
    .option("--lane <name>", "who does the work; with none, an orchestrator routes each request")
    .option("--gate <names>", "named gates; repeatable, or none", list)
    .addOption(new Option("--consequence <level>").choices([...CONSEQUENCES, "none"] as const));
}

async function definitionOf(session: Session, options: FormOptions): Promise<Omit<Input<"forms.update">, "name">> {
  const { title, description, lane, gate, consequence } = options;
  const definition = { title, description, lane: nullIfNone(lane), gates: gate, consequence: nullIfNone(consequence) };
  if (options.fields === undefined) return definition;
  const text = await readText(session.io, options.fields, LIMITS.noteBytes);
  try {
    return { ...definition, fields: JSON.parse(text) };
  } catch (error) {
    throw usageError(`--fields must hold JSON: ${messageOf(error)}`);
  }
}

function answersOf(pairs: string[] = []): Record<string, Answer> {
  const answers = new Map<string, string | string[]>();
  for (const pair of pairs) {
    const split = pair.indexOf("=");
    if (split < 1) throw usageError("Write each --answer as KEY=VALUE. `muster forms show NAME` lists the keys.");
    const [key, value] = [pair.slice(0, split), pair.slice(split + 1)];
    const earlier = answers.get(key);
    answers.set(key, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(answers);
}

async function sendAhead(session: Session, paths: string[] = []): Promise<number[]> {
  for (const path of paths) requireAttachable(session.io, path);
  const ids: number[] = [];
  for (const path of paths) {
    ids.push((await session.write("uploads.add", { filename: basename(path) }, bytesOf(session.io, path))).id);
  }
  return ids;
}

function formatFiled({ id, status, assignee }: CardView): string {
  return `Created ${id}. ${status === "triage" ? "It waits for an orchestrator to route it." : `It is in line for ${assignee}.`}`;
}

function formatForms(forms: FormView[]): string[] {
  const rows = forms.map((form) => [form.name, form.board, form.lane ?? "(to be routed)", form.path, form.title]);
  return table(["NAME", "BOARD", "LANE", "LINK", "TITLE"], rows, "No forms. `muster forms add` makes one.");
}

function formatForm({ title, description, path, board, lane, gates, consequence, fields }: FormView): string[] {
  const rows = fields.map(({ key, type, required, label, options }) => [
    key,
    type,
    required ? "yes" : "no",
    options.length > 0 ? `${label} (${options.join(", ")})` : label,
  ]);
  return [
    description ? `${title}: ${description}` : title,
    ...facts({ link: path, board, lane: lane ?? "(to be routed)", gates: gates.join(", ") || null, consequence }),
    ...section("Questions", table(["KEY", "TYPE", "REQUIRED", "LABEL"], rows, "Only what is wanted.")),
  ];
}

function formatRequests({ items, next }: Output<"requests.list">): string[] {
  if (items.length === 0) return ["You have asked for nothing yet. `muster requests add` does."];
  const lines = items.flatMap(({ id, title, words, question, result }) => [
    `${id}  ${firstLine(title, 100)}`,
    `  ${words}`,
    ...(question ? [`  Question: ${firstLine(question)}`, `  Answer with: muster unblock ${id} --reason "…"`] : []),
    ...(result ? [`  Result: ${firstLine(result)}`] : []),
  ]);
  return next === null ? lines : [...lines, "", `Older ones: muster requests --before ${next}`];
}
