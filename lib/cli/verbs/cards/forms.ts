import { basename } from "node:path";
import type { Output } from "@/lib/api/operations/types";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { FormView } from "@/lib/model/forms";
import { LIMITS } from "@/lib/model/limits";
import type { CardView } from "@/lib/model/views/card";
import { bytesOf, readText, requireAttachable } from "../../input/files";
import { repeated, usageError } from "../../options";
import { group, plain, type Spelling, type Spellings, several } from "../../plain";
import type { Session } from "../../session";
import { facts, section, table } from "../../text";

type Answers = Record<string, string | string[]>;

const definition: Spellings<"forms.update"> = {
  fields: {
    flag: "--fields <path>",
    help: "a JSON list of questions, or - for standard input",
    parse: String,
    read: readQuestions,
  },
  repo: "--repo <name>",
  gates: "--gate <names>",
};

const uploads: Spelling = { flag: "--attach <path>", help: "a file; repeatable", parse: repeated, read: sendAhead };

export const formVerbs = group("forms", "Define the forms that teammates fill in", [
  plain("list|ls", "forms.list", formatForms, { isDefault: true, defaults: { archived: true } }),
  plain("show <name>", "forms.show", formatForm),
  plain("add <name>", "forms.add", formatForm, {
    fields: { ...definition, title: { help: "its name unless given" } },
    adjust: ({ name, title }) => ({ title: title ?? name }),
  }),
  plain("set|update <name>", "forms.update", formatForm, {
    summary: "Change a form; --board moves it. Cards already made from it stay as they are",
    fields: definition,
    board: "flag",
  }),
  plain("remove|rm <name>", "forms.remove", (form) => `Removed the form ${form.name}.`),
  plain("submit <name> <what>", "forms.submit", formatFiled, {
    fields: {
      answers: {
        flag: "--answer <key=value>",
        help: "repeatable; repeat a key to pick several choices",
        parse: addAnswer,
      },
      uploads,
    },
  }),
]);

export const requestVerbs = several([
  group("requests", "Ask for something, and see what became of it", [
    plain("list|ls", "requests.list", formatRequests, { isDefault: true }),
    plain("add <what>", "requests.create", formatFiled, { fields: { uploads } }),
  ]),
  plain("route <id> <assignee>", "cards.route", (card) => `Routed ${card.id} to ${card.assignee} (${card.status}).`, {
    fields: { repo: "--repo <name>" },
  }),
  plain("dismiss <id>", "attention.dismiss", (_, { id }) => `Dismissed ${id}.`),
]);

async function readQuestions(path: string, session: Session): Promise<unknown> {
  const text = await readText(session.io, path, LIMITS.noteBytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw usageError(`--fields must hold JSON: ${messageOf(error)}`);
  }
}

function addAnswer(pair: string, earlier: Answers = {}): Answers {
  const split = pair.indexOf("=");
  if (split < 1) throw usageError("Write each --answer as KEY=VALUE. `muster forms show NAME` lists the keys.");
  const [key, value] = [pair.slice(0, split), pair.slice(split + 1)];
  return { ...earlier, [key]: Object.hasOwn(earlier, key) ? [earlier[key] ?? [], value].flat() : value };
}

async function sendAhead(paths: string[], session: Session): Promise<number[]> {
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

function formatForms(forms: Output<"forms.list">): string[] {
  const rows = forms.map((form) => [
    form.name,
    form.archived ? `${form.board} (archived)` : form.board,
    form.lane ?? "(to be routed)",
    form.path,
    form.title,
  ]);
  return table(["NAME", "BOARD", "LANE", "LINK", "TITLE"], rows, "No forms. `muster forms add` makes one.");
}

function formatForm({ title, description, path, board, lane, repo, gates, consequence, fields }: FormView): string[] {
  const rows = fields.map(({ key, type, required, label, options }) => [
    key,
    type,
    required ? "yes" : "no",
    options.length > 0 ? `${label} (${options.join(", ")})` : label,
  ]);
  return [
    description ? `${title}: ${description}` : title,
    ...facts({ link: path, board, lane: lane ?? "(to be routed)", repo, gates: gates.join(", ") || null, consequence }),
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
