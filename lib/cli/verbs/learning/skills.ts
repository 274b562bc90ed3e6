import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { judgedCount, shortHash } from "@/lib/model/skills";
import type { SkillVersionView, SkillView } from "@/lib/model/views/patches";
import { group, plain } from "../../plain";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, table, tableOf } from "../../text";

const formatSkills = tableOf<SkillView>(
  "No skills. Each is a folder with a SKILL.md, under skills/ in the data folder.",
  {
    SKILL: "name",
    VERSION: ({ versions: [now] }) => now && shortHash(now.hash),
    "PASSED FIRST TIME": ({ versions: [now] }) => now && firstTime(now),
    FLAG: ({ flagged }) => (flagged ? "worse" : null),
    DESCRIPTION: ({ problem, description }) => problem ?? firstLine(description ?? "", 60),
  },
);

const formatUsed = tableOf<Output<"runs.skills">[number]>("It used none of Muster's skills.", {
  SKILL: "skill",
  VERSION: ({ hash }) => shortHash(hash),
});

const formatNotes = tableOf<Output<"memory.list">["items"][number]>("Nothing is remembered.", {
  NAME: "name",
  BOARD: "board",
  TENANT: "tenant",
  BEGINS: ({ text }) => firstLine(text, 60),
});

export const skillVerbs = group("skills", "See skills, and how each version has done", [
  plain("list|ls", "skills.list", formatSkills, { isDefault: true, fields: { name: false } }),
  showSkillVerb,
  plain("load <name>", "skills.load", ({ text }) => text, { fields: { version: "--at <hash>" } }),
  plain("keep <name> <version>", "skills.keep", ({ skill }) => `Kept ${skill} as it is.`),
  plain("used <run:run_id>", "runs.skills", formatUsed),
]);

export const memoryVerbs = group("memory", "See the notes that workers are given", [
  plain("list|ls", "memory.list", ({ items }) => formatNotes(items), {
    isDefault: true,
    defaults: { limit: 1000 },
    fields: { name: false },
  }),
  showNoteVerb,
]);

function showSkillVerb(skills: Command, session: Session): void {
  verb(skills, "show", "Show how the cards that used each version fared")
    .argument("<name>")
    .action(async (name) => {
      for (const skill of await session.call("skills.list", { name })) await session.report(skill, formatSkill);
    });
}

function showNoteVerb(memory: Command, session: Session): void {
  verb(memory, "show", "Print a note")
    .argument("<name>")
    .option("--tenant <name>", "whose memory is meant; a worker has its card's")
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
