import { createInterface } from "node:readline";
import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import type { BlueprintList, BlueprintView, Slot } from "@/lib/model/views/blueprints";
import { confirmPlan, reportStanding } from "../../confirm-job";
import { usageError } from "../../options";
import { writeVerb } from "../../program";
import type { Session } from "../../session";
import { oneLine, section, table } from "../../text";

export function blueprintVerb(program: Command, session: Session): void {
  writeVerb(program, "blueprint", "List blueprints, or fill one in and confirm its job")
    .alias("blueprints")
    .argument("[name]", "a key, its start, or a near spelling")
    .argument("[values...]", "slot=value")
    .option("--show", "only show its slots")
    .option("--tz <zone>", "the time zone of its schedule (default: that of all jobs)")
    .option("-y, --yes", "confirm without being asked")
    .action(async (name, pairs, { show, tz: timezone, yes }) => {
      if (name === undefined || name === "list")
        return session.report(await session.call("blueprints.list", {}), formatList);
      const given = Object.fromEntries(pairs.map(splitPair));
      const blueprint = await findOne(session, name);
      if (show) return session.report(blueprint, formatBlueprint);
      if (!session.options.json) await session.print.lines(formatHeading(blueprint));
      // With --yes a default is taken as meant, and only what has none is asked for.
      const open = blueprint.slots.filter((slot) => !(slot.name in given) && (!yes || isRequired(slot)));
      const values = { ...given, ...(await ask(session, open)) };
      const filling = { board: session.board, key: blueprint.key, values, timezone };
      const { plan, hash } = await session.call("blueprints.preview", filling);
      const confirm = await confirmPlan(session, plan, yes);
      await reportStanding(session, await session.write("blueprints.use", { ...filling, confirm, hash }));
    });
}

function splitPair(pair: string): [string, string] {
  const at = pair.indexOf("=");
  if (at < 1) throw usageError(`"${pair}" is not slot=value. Put quotes around a value that has spaces.`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

async function findOne(session: Session, name: string): Promise<BlueprintView> {
  const { matches, suggestions } = await session.call("blueprints.find", { name });
  const [only, ...others] = matches;
  if (!only) {
    const hint =
      suggestions.length > 0 ? `Did you mean ${suggestions.join(" or ")}?` : "`muster blueprint` lists them.";
    throw new Refusal("not_found", `No blueprint is named like "${name}". ${hint}`);
  }
  if (others.length === 0) return only;
  const lines = matches.map(({ key, description }) => oneLine(`  ${key}: ${description}`));
  throw usageError([`Several blueprints match "${name}". Name one:`, ...lines].join("\n"));
}

function isRequired(slot: Slot): boolean {
  return slot.default === null && !slot.optional;
}

function hintOf({ type, options, help }: Slot): string {
  if (type === "weekdays") return "everyday, weekdays, weekends, or days such as mon,thu";
  return type === "time" ? "HH:MM" : options.join(", ") || (help ?? "");
}

/** Asks only on a terminal. Elsewhere the operation names what is missing. */
async function ask({ io }: Session, slots: Slot[]): Promise<Record<string, string>> {
  if (slots.length === 0 || !io.stdin().isTTY) return {};
  const reader = createInterface({ input: io.stdin(), terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  const answers: Record<string, string> = {};
  for (const slot of slots) {
    const hint = hintOf(slot);
    do {
      io.stderr.write(oneLine(`${slot.label}${hint && ` (${hint})`}${slot.default ? ` [${slot.default}]` : ""}: `));
      const line = await lines.next();
      if (line.done) throw new Refusal("conflict", "It was not filled in, so nothing has changed.");
      answers[slot.name] = line.value.trim();
    } while (answers[slot.name] === "" && isRequired(slot));
  }
  reader.close();
  return answers;
}

function formatList({ blueprints, problems }: BlueprintList): string[] {
  const rows = blueprints.map(({ key, category, description }) => [key, category, description]);
  return [
    ...table(["KEY", "CATEGORY", "DOES"], rows, "There are no blueprints."),
    ...section(
      "Could not be read",
      problems.map(({ file, cause }) => oneLine(`${file}: ${cause}`)),
    ),
  ];
}

function formatHeading({ key, title, description, needs }: BlueprintView): string[] {
  return [oneLine(`${title} (${key}): ${description}`), oneLine(needs ?? "It needs no model.")];
}

function formatBlueprint(blueprint: BlueprintView): string[] {
  const rows = blueprint.slots.map((slot) => [
    slot.name,
    isRequired(slot) ? "(required)" : slot.default,
    slot.label,
    hintOf(slot),
  ]);
  return [...formatHeading(blueprint), "", ...table(["SLOT", "DEFAULT", "MEANS", "TAKES"], rows, "It has no slots.")];
}
