import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { judgedCount, shortHash } from "@/lib/model/skills";
import type { SkillVersionView, SkillView } from "@/lib/model/views/patches";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, table } from "../../text";

export function skillVerbs(program: Command, session: Session): void {
  const skills = verb(program, "skills", "See skills, and how each version has done");

  verb(skills, "list", "List skills, with their current versions", { isDefault: true })
    .alias("ls")
    .action(async () =>
      session.report(await session.call("skills.list", {}), (list) =>
        table(
          ["SKILL", "VERSION", "PASSED FIRST TIME", "FLAG", "DESCRIPTION"],
          list.map(({ name, versions: [now], flagged, problem, description }) => [
            name,
            now ? shortHash(now.hash) : null,
            now ? firstTime(now) : null,
            flagged ? "worse" : null,
            problem ?? firstLine(description ?? "", 60),
          ]),
          "No skills. Each is a folder with a SKILL.md, under skills/ in the data folder.",
        ),
      ),
    );

  verb(skills, "show", "Show how the cards that used each version fared")
    .argument("<name>")
    .action(async (name) => {
      for (const skill of await session.call("skills.list", { name })) await session.report(skill, formatSkill);
    });

  writeVerb(skills, "load", "Print a skill. A worker's run is recorded as having used it")
    .argument("<name>")
    .option("--at <hash>", "an earlier version")
    .action(async (name, { at: version }) =>
      session.report(await session.write("skills.load", { name, version }), ({ text }) => text),
    );

  writeVerb(skills, "keep", "Keep a version although it is flagged")
    .argument("<name>")
    .argument("<version>")
    .action(async (name, version) =>
      session.report(await session.write("skills.keep", { name, version }), ({ skill }) => `Kept ${skill} as it is.`),
    );

  verb(skills, "used", "List the version of each skill that a run used")
    .argument("<run>")
    .action(async (run) =>
      session.report(await session.call("runs.skills", { run_id: Number(run) }), (used) =>
        table(
          ["SKILL", "VERSION"],
          used.map(({ skill, hash }) => [skill, shortHash(hash)]),
          "It used none of Muster's skills.",
        ),
      ),
    );
}

export function memoryVerbs(program: Command, session: Session): void {
  const memory = verb(program, "memory", "See the notes that workers are given");

  verb(memory, "list", "List the notes", { isDefault: true })
    .alias("ls")
    .option("--tenant <name>", "only those that reach this tenant's workers")
    .action(async ({ tenant }) => {
      const notes = await session.call("memory.list", { board: session.namedBoard, tenant, limit: 1000 });
      const rows = notes.items.map((note) => [note.name, note.board, note.tenant, firstLine(note.text, 60)]);
      await session.report(notes, () => table(["NAME", "BOARD", "TENANT", "BEGINS"], rows, "Nothing is remembered."));
    });

  verb(memory, "show", "Print a note")
    .argument("<name>")
    .option("--tenant <name>")
    .action(async (name, { tenant }) => {
      const [note] = (await session.call("memory.list", { board: session.board, tenant, name })).items;
      if (!note) throw new Refusal("not_found", `There is no note "${name}". \`muster memory\` lists them.`);
      await session.report(note, ({ text }) => text);
    });
}

function firstTime({ outcomes }: SkillVersionView): string {
  const judged = judgedCount(outcomes);
  return judged === 0 ? "unknown" : `${outcomes.passed} of ${judged}`;
}

function formatSkill({ name, description, problem, flagged, versions }: SkillView): string[] {
  const [now] = versions;
  const rows = versions.map((version) => {
    const { hash, current, outcomes, comparison } = version;
    const { failed_check, changes_requested, rejected, unknown } = outcomes;
    const counts = [failed_check, changes_requested, rejected, unknown].map(String);
    return [
      shortHash(hash) + (current ? " (current)" : ""),
      firstTime(version),
      ...counts,
      comparison.replace("_", " "),
    ];
  });
  return [
    `Skill ${name}`,
    ...facts({
      description,
      problem,
      evidence: now?.explanation,
      next: flagged && now?.patch ? `muster patches revert ${now.patch}` : null,
    }),
    "",
    ...table(
      ["VERSION", "PASSED FIRST TIME", "FAILED A CHECK", "SENT BACK", "REJECTED", "UNKNOWN", "COMPARED"],
      rows,
      "",
    ),
  ];
}
