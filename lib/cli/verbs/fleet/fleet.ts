import type { Command } from "@commander-js/extra-typings";
import { formatSpend } from "@/lib/model/budgets";
import { laneState } from "@/lib/model/lane-state";
import type { BoardSummary, FleetView } from "@/lib/model/views/fleet";
import { verb } from "../../program";
import type { Session } from "../../session";
import { formatCounts, formatPause, formatTime, section, table } from "../../text";
import { formatHosts } from "./hosts";

export function fleetVerb(program: Command, session: Session): void {
  verb(program, "fleet", "Show every board, host, lane and clock").action(async () => {
    const fleet = await session.call("fleet.status", {});
    await session.report({ ...fleet, boards: await session.call("fleet.boards", {}) }, formatFleet);
  });
}

function formatFleet(fleet: Omit<FleetView, "boards"> & { boards: BoardSummary[] }): string[] {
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
    ...section(
      "Boards",
      table(["SLUG", "CARDS", "NEEDS A PERSON", "SLOTS", "TODAY (UTC)", "STATE"], boards, "No boards."),
    ),
    ...section("Hosts", formatHosts(fleet.hosts)),
    ...section("Lanes", table(["NAME", "SLOTS", "QUEUE", "STATE"], lanes, "No lanes. `muster lanes add` makes one.")),
  ];
}
