import { listDiagnostics } from "@/lib/diagnostics";
import { fleetBoards } from "@/lib/fleet";
import { showInsights } from "@/lib/insights";
import { scrapeMetrics } from "@/lib/metrics";

export const FLEET_OPERATIONS = {
  "fleet.boards": fleetBoards,
  "fleet.diagnostics": listDiagnostics,
  "fleet.insights": showInsights,
  "fleet.metrics": scrapeMetrics,
} as const;
