import type { Command } from "@commander-js/extra-typings";
import { formatSpend } from "@/lib/model/budgets";
import { firstLine, formatAge } from "@/lib/model/format";
import { laneState } from "@/lib/model/lane-state";
import type { BoardSummary, FleetView } from "@/lib/model/views/fleet";
import type { RunningView } from "@/lib/model/views/running";
import { verb } from "../../program";
import type { Session } from "../../session";
import { formatCounts, formatPause, formatTime, section, table } from "../../text";
import { formatHosts } from "./hosts";

export function fleetVerb(program: Command, session: Session): void {
  verb(program, "fleet", "Show what is running now, and every board, host, lane and clock").action(async () => {
    const fleet = await session.call("fleet.status", {});
    const [boards, running] = [await session.call("fleet.boards", {}), await session.call("fleet.running", {})];
    await session.report({ ...fleet, boards, running }, formatFleet);
  });
}

function formatFleet(fleet: Omit<FleetView, "boards"> & { boards: BoardSummary[]; running: RunningView[] }): string[] {
  const slots = (used: number, total: number | null): string => (total === null ? `${used}` : `${used}/${total}`);
  const clocks = fleet.clocks.map(({ name, state, last_tick_at, error }) => [
    name,
    error ? `${state}: ${error}` : state,
    last_tick_at === null ? "never" : formatTime(last_tick_at),
  ]);
  const boards = fleet.boards.map((board) => [
    board.slug,
    formatCounts(board.counts),
    board.needs_person,
    slots(board.running, board.slots),
    formatSpend(board.spend_today),
    formatPause(board.pause) ?? "open",
  ]);
  const lanes = fleet.lanes.map((lane) => [
    lane.name,
    slots(lane.running, lane.slots),
    lane.queued,
    formatPause(lane.pause) ?? laneState(lane, fleet),
  ]);
  return [
    `Slots${fleet.hosts.length > 1 ? " on the server" : ""}: ${fleet.slots.used} of ${fleet.slots.total} in use`,
    ...(fleet.pause ? [`Everything is ${formatPause(fleet.pause)}`] : []),
    ...section("Clocks", table(["NAME", "STATE", "LAST TICK"], clocks, "No clocks.")),
    ...section("Running now", formatRunning(fleet.running, fleet.now)),
    ...section(
      "Boards",
      table(["SLUG", "CARDS", "NEEDS A PERSON", "SLOTS", "TODAY (UTC)", "STATE"], boards, "No boards."),
    ),
    ...section("Hosts", formatHosts(fleet.hosts)),
    ...section("Lanes", table(["NAME", "SLOTS", "QUEUE", "STATE"], lanes, "No lanes. `muster lanes add` makes one.")),
  ];
}

function formatRunning(runs: RunningView[], now: number): string[] {
  const rows = runs.map((run) => [
    run.run_id,
    [run.subject, run.task_id ?? run.job_id ?? run.conversation_id].join(" "),
    run.by,
    run.host,
    run.state,
    formatAge(now - run.started_at),
    `${formatAge(now - run.last_sign_at)} ago`,
    formatSpend(run.spend),
    run.title && firstLine(run.title, 60),
  ]);
  return table(
    ["RUN", "FOR", "BY", "HOST", "STATE", "AGE", "LAST SIGN", "SPEND", "TITLE"],
    rows,
    "Nothing is running.",
  );
}
