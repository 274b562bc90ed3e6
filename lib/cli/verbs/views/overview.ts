import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { isAlarming } from "@/lib/model/backup-alarm";
import { firstLine, formatAge } from "@/lib/model/format";
import { COLUMNS } from "@/lib/model/statuses";
import type { FleetView } from "@/lib/model/views/fleet";
import type { AttentionView } from "@/lib/model/views/people";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatCounts, formatPause, formatTime, section, table } from "../../text";
import { formatLanes } from "../runs/lanes";

const INBOX_PAGE = 500;

export function overviewVerbs(program: Command, session: Session): void {
  verb(program, "status", "Show the dispatcher, the slots in use, and what is paused").action(async () =>
    session.report(await session.call("fleet.status", {}), formatFleet),
  );

  verb(program, "inbox", "List what needs a person, oldest first")
    .option("--all", "include what is addressed to others")
    .action(async ({ all }) => {
      const items: AttentionView[] = [];
      for (let more = true; more; ) {
        const query = { board: session.namedBoard, all, after: items.at(-1)?.id, limit: INBOX_PAGE };
        const page = await session.call("attention.list", query);
        items.push(...page.items);
        more = page.items.length === INBOX_PAGE;
      }
      await session.report(items, formatInbox);
    });

  verb(program, "stats", "Count the board's cards by status and assignee").action(async () =>
    session.report(await session.call("boards.stats", { board: session.board }), formatStats),
  );

  verb(program, "assignees", "List the lanes, and every name that the board's cards are assigned to").action(
    async () => {
      const assignees = await session.call("boards.assignees", { board: session.board });
      const rows = assignees.map(({ name, kind, counts }) => [name, kind ?? "(no such lane)", formatCounts(counts)]);
      await session.report(assignees, () =>
        table(["NAME", "KIND", "CARDS"], rows, "No assignees. `muster lanes add` makes one."),
      );
    },
  );
}

function formatFleet({ dispatcher, backup, pause, slots, lanes, hosts, boards }: FleetView): string[] {
  const lastSeen = dispatcher.last_tick_at === null ? "" : ` (last seen ${formatTime(dispatcher.last_tick_at)})`;
  const rows = boards.map((board) => [board.slug, board.running, board.slots, formatPause(board.pause) ?? "open"]);
  return [
    `Dispatcher: ${dispatcher.alive ? "running" : `not running${lastSeen}. Start it with \`muster up\`.`}`,
    `Slots: ${slots.used} of ${slots.total} in use`,
    ...(isAlarming(backup) ? [`Backup: ${backup}. An admin can see why with \`muster backup list\`.`] : []),
    ...(pause ? [`Everything is ${formatPause(pause)}`] : []),
    ...section("Lanes", formatLanes(lanes, hosts)),
    ...section("Boards", table(["SLUG", "RUNNING", "SLOTS", "STATE"], rows, "No boards.")),
  ];
}

function formatInbox(items: AttentionView[]): string[] {
  const rows = items.map(({ kind, also, task_id, board, person, role, title, detail }) => [
    [...new Set([kind, ...also.map((other) => other.kind)])].join(","),
    task_id,
    board,
    person ?? role,
    firstLine(title, 80) + (detail ? `: ${firstLine(detail, 120)}` : ""),
  ]);
  return table(["KIND", "CARD", "BOARD", "FOR", "WHAT"], rows, "Nothing needs you.");
}

function formatStats(stats: Output<"boards.stats">): string[] {
  const { by_status, by_assignee, unassigned, oldest_ready_age_seconds: age } = stats;
  const rows = Object.entries({
    ...by_assignee,
    ...(Object.keys(unassigned).length > 0 && { "(unassigned)": unassigned }),
  });
  return [
    "By status:",
    ...facts(Object.fromEntries(COLUMNS.map((status) => [status, by_status[status] ?? 0]))),
    ...section(
      "By assignee",
      rows.map(([name, counts]) => `${name}: ${formatCounts(counts)}`),
    ),
    ...(age === null ? [] : ["", `The oldest ready card is ${formatAge(age)} old.`]),
  ];
}
