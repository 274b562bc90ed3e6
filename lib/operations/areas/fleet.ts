import { listDiagnostics } from "@/lib/diagnostics";
import { fleetBoards } from "@/lib/fleet";
import { showInsights } from "@/lib/insights";

export const FLEET_OPERATIONS = {
  "fleet.boards": fleetBoards,
  "fleet.diagnostics": listDiagnostics,
  "fleet.insights": showInsights,
} as const;
