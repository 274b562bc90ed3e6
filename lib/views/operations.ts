import { boardColumn, boardMatches, boardSnapshot } from "./board/board";
import { showCard, whyCard } from "./board/card";
import { boardGraph } from "./board/graph";
import { liveActivity, liveChanges } from "./board/live";
import { boardMoves } from "./board/moves";
import { showRunSteps } from "./board/steps";
import { showDependents } from "./dependents/list";
import { listDiagnostics } from "./diagnostics/list";
import { showInsights } from "./insights/show";
import { listLoops } from "./loops/list";
import { showManifest } from "./loops/show";
import { scrapeMetrics } from "./metrics/scrape";
import { flowReport } from "./reports/flow";
import { probeReport } from "./reports/probe";
import { registryReport } from "./reports/registry";
import { staleReport } from "./reports/stale";
import { standupReport } from "./reports/standup";
import { listViews, removeView, saveView } from "./saved/views";

export const OPERATIONS = {
  "boards.snapshot": boardSnapshot,
  "boards.column": boardColumn,
  "boards.graph": boardGraph,
  "boards.matches": boardMatches,
  "boards.moves": boardMoves,
  "cards.show": showCard,
  "cards.why": whyCard,
  "events.changes": liveChanges,
  "runs.steps": showRunSteps,
  "runs.activity": liveActivity,

  "fleet.diagnostics": listDiagnostics,

  "fleet.insights": showInsights,

  "manifest.list": listLoops,
  "manifest.show": showManifest,

  "fleet.metrics": scrapeMetrics,

  "reports.standup": standupReport,
  "reports.stale": staleReport,
  "reports.probe": probeReport,
  "reports.flow": flowReport,
  "reports.jobs": registryReport,

  "dependents.list": showDependents,

  "views.list": listViews,
  "views.save": saveView,
  "views.remove": removeView,
} as const;
