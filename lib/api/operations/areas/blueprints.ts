import * as blueprints from "@/lib/automation/blueprints";
import * as reports from "@/lib/views/reports";

export const BLUEPRINT_OPERATIONS = {
  "blueprints.list": blueprints.listBlueprints,
  "blueprints.find": blueprints.findBlueprints,
  "blueprints.preview": blueprints.previewBlueprint,
  "blueprints.use": blueprints.useBlueprint,
  "plugins.list": blueprints.listPlugins,
  "plugins.update": blueprints.updatePlugin,
  "reports.standup": reports.standupReport,
  "reports.stale": reports.staleReport,
  "reports.probe": reports.probeReport,
  "reports.flow": reports.flowReport,
  "reports.jobs": reports.registryReport,
} as const;
