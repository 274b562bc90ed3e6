import type { Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { BoardView } from "@/lib/model/views/fleet";
import { forgetBoard, requireMaySwitch, saveBoard } from "../../current-board";
import { SECRET_FLAGS, VARIABLE_FLAGS } from "../../input/variables";
import { addFields, group, plain, readFields, type Spellings } from "../../plain";
import { guardedVerb, verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, formatCounts, formatPause, table } from "../../text";
import { dailyFacts, dollars } from "../runs/budget";
import { archiveVerbs } from "../upkeep/transfer";

const fields: Spellings<"boards.update"> = {
  default_repo: "--repo <name>",
  env: VARIABLE_FLAGS,
  secret_env: SECRET_FLAGS,
  policy: {
    spread: {
      no_progress_limit: "--idle-limit <number>",
      daily_usd: { parse: dollars },
      auto_accept: { helpOff: "let a proposal wait until someone accepts it" },
    },
  },
};

const current = { board: { help: "the current board unless given" } };

export const boardVerbs = group("boards", "List, create, switch and set up boards", [
  choosingVerbs,
  plain("show|current [slug:board]", "boards.show", formatBoard, { fields: current }),
  plain("set [slug:board]", "boards.update", formatBoard, { fields: { ...fields, ...current } }),
  plain("rename <slug:board> <name>", "boards.update", formatBoard, {
    summary: "Change the name that people see; the slug stays",
    only: {},
  }),
  plain("set-default-workdir <slug:board> [path:default_workdir]", "boards.update", formatBoard, {
    summary: "Set the path of a dir workspace that names none",
    fields: { default_workdir: { help: "leave it out to clear it" } },
    only: { default_workdir: null },
  }),
  removeVerb,
  plain("restore <slug:board>", "boards.restore", ({ slug }) => `Board "${slug}" restored.`),
  archiveVerbs,
]);

/** These read or change which board is the current one, which only the CLI knows. */
function choosingVerbs(boards: Command, session: Session): void {
  verb(boards, "list", "List boards", { isDefault: true })
    .alias("ls")
    .option("--all", "include archived boards")
    .action(async ({ all }) => {
      const found = await session.call("boards.list", { archived: all });
      await session.report(
        found.map((board) => ({ ...board, is_current: board.slug === session.board })),
        formatBoards,
      );
    });

  const create = writeVerb(boards, "create", "Create a board. If it exists, nothing changes").alias("new");
  const sources = addFields(create, "boards.create", ["[slug]"], { fields });
  create.option("--switch", "make it the current board").action(async () => {
    const { board, created } = await createOrFind(session, await readFields<"boards.create">(sources, session));
    if (create.getOptionValue("switch")) switchTo(session, board);
    const outcome = created ? "created" : "already exists, and was left as it is";
    await session.report(board, () => `Board "${board.slug}" ${outcome}.`);
  });

  verb(boards, "switch", "Make a board the current one")
    .alias("use")
    .argument("<slug>")
    .action(async (slug) => {
      const board = await session.call("boards.show", { board: slug });
      switchTo(session, board);
      await session.report(board, () => `The current board is now "${board.slug}".`);
    });
}

function removeVerb(boards: Command, session: Session): void {
  guardedVerb(boards, "rm", "Archive a board: it can still be read, and nothing on it starts")
    .aliases(["remove", "delete", "archive"])
    .argument("<slug>")
    .option("--delete", "accepted; nothing is ever deleted")
    .action(async (slug, options) => {
      const board = await session.write("boards.archive", { board: slug });
      forgetBoard(session.io, board.slug);
      if (options.delete) session.warn("Nothing is deleted: Muster keeps the history of every board.");
      await session.report(
        board,
        () => `Board "${board.slug}" archived. \`muster boards restore ${board.slug}\` brings it back.`,
      );
    });
}

/** Set-up scripts written for Hermes create their boards on every run. */
async function createOrFind(
  session: Session,
  input: Input<"boards.create">,
): Promise<{ board: BoardView; created: boolean }> {
  try {
    return { board: await session.write("boards.create", input), created: true };
  } catch (error) {
    if (!isRefusal(error, "conflict") || error.details.field !== "slug" || !input.slug) throw error;
    const board = await session.call("boards.show", { board: input.slug });
    if (board.archived) throw error;
    return { board, created: false };
  }
}

function switchTo(session: Session, { slug, archived }: BoardView): void {
  requireMaySwitch(session.io);
  if (archived) throw new Refusal("conflict", `The board "${slug}" is archived. Restore it first.`);
  saveBoard(session.io, slug);
  const pinned = session.io.env.MUSTER_BOARD;
  if (pinned && pinned !== slug) session.warn(`MUSTER_BOARD is set to "${pinned}", and wins until it is unset.`);
}

function formatBoards(boards: (BoardView & { is_current: boolean })[]): string[] {
  const rows = boards.map((board) => [
    board.is_current ? "*" : "",
    board.slug,
    board.name + (board.archived ? " (archived)" : ""),
    formatCounts(board.counts),
  ]);
  return table(["", "SLUG", "NAME", "CARDS"], rows, "You are on no board.");
}

function formatBoard(board: BoardView): string[] {
  const { policy } = board;
  return [
    `Board ${board.slug}: ${board.name}`,
    ...facts({
      description: board.description,
      state: board.archived ? "archived" : formatPause(board.pause),
      cards: formatCounts(board.counts),
      repository: board.default_repo,
      "default workdir": board.default_workdir,
      review: policy.review,
      "default assignee": policy.default_assignee,
      slots: policy.slots,
      "failure limit": policy.failure_limit,
      "attempt cap": policy.attempt_cap,
      consequence: policy.consequence,
      "max review rounds": policy.max_review_rounds,
      "idle limit": policy.no_progress_limit,
      "tool failure limit": policy.tool_failure_limit,
      ...dailyFacts(policy),
      "max depth": policy.max_depth,
      "max descendants": policy.max_descendants,
      "auto accept": policy.auto_accept,
      backoff: `${policy.backoff_seconds}s`,
      "max runtime": `${policy.max_runtime_seconds}s`,
      env: board.env_names.join(", "),
      secret: board.secret_names.join(", "),
    }),
  ];
}
