import type { Command } from "@commander-js/extra-typings";
import type { Input, Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { shortHash } from "@/lib/model/skills";
import type { NamedFolder, PatchView } from "@/lib/model/views/patches";
import { absolutePath, readText } from "../../input/files";
import { repeated, usageError } from "../../options";
import { group, plain } from "../../plain";
import { writeVerb } from "../../program";
import { removing } from "../../removal";
import type { Session } from "../../session";
import { facts, formatTime, tableOf } from "../../text";

export function proposeVerb(program: Command, session: Session): void {
  writeVerb(program, "propose", "Propose a change to a skill, a memory or a config file, for a person to approve")
    .argument("[target]", "skill:NAME, memory:NAME or config:FOLDER/PATH")
    .option("--file <path>", "the whole new text; - for standard input")
    .option("--diff <path>", "a unified diff against the current text; - for standard input")
    .option("--reason <text>", "why, for the reviewer")
    .option("--base <hash>", "from --show --json; refuse if the file has changed since")
    .option("--tenant <name>", "whose memory is meant; a worker has its card's")
    .option("--show", "print the target's current text, and propose nothing")
    .option("--targets", "list the targets")
    .action(async (target, { file, diff, reason, base, tenant, show, targets }) => {
      const scope = { board: session.board, tenant };
      if (targets) {
        return session.report(await session.call("patches.targets", scope), (found) => [
          ...found.targets,
          ...(found.truncated ? ["(a folder has more files than are listed)"] : []),
          `For a new file: ${found.new.join(", ")}`,
        ]);
      }
      if (target === undefined) throw usageError("Name a target. --targets lists them.");
      if (show) {
        const current = await session.call("patches.readTarget", { ...scope, target });
        if (session.options.json) return session.print.json(current);
        if (current.text === null) throw new Refusal("not_found", `${current.target} does not exist yet.`);
        return session.print.raw(current.text);
      }
      const source = file ?? diff;
      if (source === undefined || (file !== undefined && diff !== undefined)) {
        throw usageError("Give either --file, with the whole new text, or --diff.");
      }
      if (reason === undefined) throw usageError("Say why, with --reason.");
      const text = await readText(session.io, source, LIMITS.noteBytes);
      const change = file === undefined ? { diff: text } : { content: text };
      const patch = await session.write("patches.propose", { ...scope, ...change, target, reason, base });
      await session.report(patch, () => `Proposed patch ${patch.id} to ${patch.target}. It waits for a person.`);
    });
}

const formatFolders = tableOf<NamedFolder>("No folder is named. Skills and memory need none.", {
  NAME: "name",
  PATH: "path",
  BOARDS: ({ boards }) => boards?.join(", ") ?? "all",
});

export const patchVerbs = group("patches", "Read, approve and revert proposed changes to skills, memory and config", [
  plain("list|ls", "patches.list", formatPatches, {
    summary: "List the patches that wait for a decision, newest first",
    isDefault: true,
    defaults: { state: "open", limit: 100 },
    fields: { state: [{}, { flag: "--all", help: "the same as --state all", sets: "all" }] },
  }),
  plain("show <patch>", "patches.show", formatPatch),
  plain("approve <patch>", "patches.approve", ({ target }) => `Wrote ${target}.`, {
    takesKey: true,
    fields: { hash: { help: "the one that `muster patches show` printed, or its first 7 digits or more" } },
  }),
  plain("decline <patch>", "patches.decline", (_, { patch }) => `Declined patch ${patch}.`),
  plain("revert <patch>", "patches.revert", ({ target }) => `Put ${target} back as it was.`, { takesKey: true }),
  group("folders", "Name the folders whose files may be patched", [
    plain("list|ls", "patchFolders.list", formatFolders, { isDefault: true }),
    plain("add <name> <path>", "patchFolders.add", formatFolders, {
      fields: {
        path: { read: absolutePath },
        boards: { flag: "--for-board <slug>", help: "only this board's workers; repeatable", parse: repeated },
      },
    }),
    plain(
      "remove|rm <name>",
      "patchFolders.remove",
      (_, { name }) => `The folder ${name} is closed.`,
      removing("folder"),
    ),
  ]),
]);

function formatPatches({ items, next }: Output<"patches.list">, { state }: Input<"patches.list">): string[] {
  const format = tableOf<(typeof items)[number]>(state === "open" ? "No patch waits for a decision." : "No patches.", {
    PATCH: "id",
    STATUS: "status",
    TARGET: "target",
    BY: "proposed_by",
    FROM: (patch) => patch.task_id ?? patch.conversation,
    REASON: (patch) => firstLine(patch.reason, 60),
  });
  return [...format(items), ...(next === null ? [] : [`There are more: add --before ${next}.`])];
}

export function formatPatch(patch: PatchView): string[] {
  return [
    `Patch ${patch.id}: ${patch.target}`,
    ...facts({
      status: patch.status,
      hash: shortHash(patch.hash),
      reaches: patch.reach,
      proposed: `${formatTime(patch.created_at)} by ${patch.proposed_by}`,
      from: patch.task_id ?? patch.conversation,
      decided: patch.decided_at && `${formatTime(patch.decided_at)} by ${patch.decided_by}`,
      reverted: patch.reverted_at && `${formatTime(patch.reverted_at)} by ${patch.reverted_by}`,
      reason: patch.reason,
      note: patch.note,
      "in the way": patch.obstacle,
      warning: patch.hidden_characters ? "It adds characters that a screen does not show." : null,
    }),
    "",
    patch.diff.trimEnd(),
  ];
}
