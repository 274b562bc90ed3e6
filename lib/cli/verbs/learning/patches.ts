import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { shortHash } from "@/lib/model/skills";
import type { NamedFolder, PatchView } from "@/lib/model/views/patches";
import { readText } from "../../input/files";
import { repeated, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, table } from "../../text";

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

export function patchVerbs(program: Command, session: Session): void {
  const patches = verb(program, "patches", "Read, approve and revert proposed changes to skills, memory and config");

  verb(patches, "list", "List the patches that wait for a decision", { isDefault: true })
    .alias("ls")
    .option("--all", "those that were decided too")
    .option("--before <patch>", "go on from an earlier list", patchId)
    .action(async ({ all, before }) => {
      const input = { board: session.namedBoard, state: all ? "all" : "open", before, limit: 100 } as const;
      await session.report(await session.call("patches.list", input), ({ items, next }) => [
        ...table(
          ["PATCH", "STATUS", "TARGET", "BY", "FROM", "REASON"],
          items.map((one) => [
            one.id,
            one.status,
            one.target,
            one.proposed_by,
            one.task_id ?? one.conversation,
            firstLine(one.reason, 60),
          ]),
          all ? "No patches." : "No patch waits for a decision.",
        ),
        ...(next === null ? [] : [`There are more: add --before ${next}.`]),
      ]);
    });

  verb(patches, "show", "Show a patch with its diff")
    .argument("<patch>", "its number", patchId)
    .action(async (patch) => session.report(await session.call("patches.show", { patch }), formatPatch));

  writeVerb(patches, "approve", "Approve a patch, which writes its file")
    .argument("<patch>", "its number", patchId)
    .option("--hash <hash>", "of the patch that you read")
    .action(async (patch, { hash }) => {
      if (hash === undefined) throw usageError(`Read it with \`muster patches show ${patch}\`, and give its --hash.`);
      await session.report(await session.write("patches.approve", { patch, hash }), ({ target }) => `Wrote ${target}.`);
    });

  writeVerb(patches, "decline", "Decline a patch, or withdraw your own")
    .argument("<patch>", "its number", patchId)
    .option("--reason <text>")
    .action(async (patch, { reason }) =>
      session.report(await session.write("patches.decline", { patch, reason }), () => `Declined patch ${patch}.`),
    );

  writeVerb(patches, "revert", "Put a patch's file back as it was")
    .argument("<patch>", "its number", patchId)
    .action(async (patch) =>
      session.report(await session.write("patches.revert", { patch }), ({ target }) => `Put ${target} back as it was.`),
    );

  folderVerbs(verb(patches, "folders", "Name the folders whose files may be patched"), session);
}

function folderVerbs(folders: Command, session: Session): void {
  const format = (list: NamedFolder[]): string[] =>
    table(
      ["NAME", "PATH", "BOARDS"],
      list.map(({ name, path, boards }) => [name, path, boards?.join(", ") ?? "all"]),
      "No folder is named. Skills and memory need none.",
    );

  verb(folders, "list", "List them", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("patchFolders.list", {}), format));

  writeVerb(folders, "add", "Let workers read a folder on the server, and propose patches to it")
    .argument("<name>")
    .argument("<path>")
    .option("--for-board <slug>", "only this board's workers; repeatable", repeated)
    .action(async (name, path, { forBoard: boards }) => {
      const folder = await session.write("patchFolders.add", { name, path: resolve(session.io.cwd(), path), boards });
      await session.report(folder, () => format([folder]));
    });

  writeVerb(folders, "remove", "Stop patches to a folder. Its files stay as they are")
    .alias("rm")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("patchFolders.remove", { name }), () => `The folder ${name} is closed.`),
    );
}

function patchId(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw usageError(`A patch is named by its number, not "${text}".`);
  return Number(text);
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
