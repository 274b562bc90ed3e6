import { fleetBoards } from "@/lib/fleet";
import { listDiagnostics } from "@/lib/views/diagnostics";
import { showInsights } from "@/lib/views/insights";
import { scrapeMetrics } from "@/lib/views/metrics";

export const FLEET_OPERATIONS = {
  "fleet.boards": fleetBoards,
  "fleet.diagnostics": listDiagnostics,
  "fleet.insights": showInsights,
  "fleet.metrics": scrapeMetrics,
} as const;
