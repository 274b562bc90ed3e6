import type { Verbs } from "../program";
import { mcpVerb } from "./api/mcp";
import { serverVerbs } from "./api/server";
import { blueprintVerb } from "./automation/blueprint";
import { chatVerbs } from "./automation/chat";
import { cronVerbs } from "./automation/cron";
import { graphVerb } from "./automation/graph";
import { modelVerbs } from "./automation/models";
import { pluginVerbs } from "./automation/plugins";
import { proposalVerbs } from "./automation/proposals";
import { swarmVerb } from "./automation/swarm";
import { attachmentVerbs } from "./cards/attachments";
import { boardVerbs } from "./cards/boards";
import { commentVerbs } from "./cards/comments";
import { createVerb } from "./cards/create";
import { editVerbs } from "./cards/edit";
import { formVerbs, requestVerbs } from "./cards/forms";
import { holdVerbs } from "./cards/holds";
import { intentVerb } from "./cards/intent";
import { listVerb } from "./cards/list";
import { networkVerbs } from "./cards/network";
import { repoVerbs } from "./cards/repos";
import { routeVerbs } from "./cards/route";
import { searchVerb } from "./cards/search";
import { watcherVerbs } from "./cards/watchers";
import { fleetVerb } from "./fleet/fleet";
import { hostVerbs, placeVerb } from "./fleet/hosts";
import { pauseVerbs } from "./fleet/pause";
import { learnVerbs } from "./learning/learn";
import { patchVerbs, proposeVerb } from "./learning/patches";
import { memoryVerbs, skillVerbs } from "./learning/skills";
import { deliveryVerbs } from "./people/deliveries";
import { notifyVerbs } from "./people/notify";
import { targetVerbs } from "./people/targets";
import { telegramVerbs } from "./people/telegram";
import { tokenVerbs } from "./people/tokens";
import { userVerbs } from "./people/users";
import { checkVerbs } from "./review/checks";
import { gateVerbs } from "./review/gates";
import { goalVerbs } from "./review/goal";
import { handoffVerbs } from "./review/handoff";
import { landingVerbs } from "./review/landing";
import { moveVerbs } from "./review/move";
import { reviewVerbs } from "./review/review";
import { runnerVerbs } from "./runner/runner";
import { askVerbs } from "./runs/asks";
import { budgetVerbs } from "./runs/budget";
import { laneVerbs } from "./runs/lanes";
import { workVerbs } from "./runs/work";
import { backupVerbs } from "./upkeep/backup";
import { doctorVerbs } from "./upkeep/doctor";
import { eraseVerb } from "./upkeep/erase";
import { importVerb } from "./upkeep/import";
import { sampleVerbs } from "./upkeep/sample";
import { portVerb } from "./upkeep/transfer";
import { upkeepVerbs } from "./upkeep/upkeep";
import { vaultVerbs } from "./upkeep/vault";
import { dependentsVerb } from "./views/dependents";
import { diagnosticsVerb } from "./views/diagnostics";
import { eventVerbs } from "./views/events";
import { insightsVerb } from "./views/insights";
import { logVerb } from "./views/log";
import { manifestVerb } from "./views/manifest";
import { overviewVerbs } from "./views/overview";
import { reportVerbs } from "./views/report";
import { showVerbs } from "./views/show";
import { viewVerbs } from "./views/views";

/** Every verb, under its heading in the help. */
export const VERBS: Record<string, readonly Verbs[]> = {
  Server: [serverVerbs, runnerVerbs, upkeepVerbs, sampleVerbs, importVerb],
  "Backups and repair": [backupVerbs, doctorVerbs, eraseVerb],
  Cards: [createVerb, listVerb, searchVerb, showVerbs, editVerbs, commentVerbs, attachmentVerbs, networkVerbs],
  Requests: [requestVerbs, formVerbs],
  Routing: [routeVerbs, holdVerbs, moveVerbs, placeVerb, portVerb],
  Orchestration: [graphVerb, swarmVerb, proposalVerbs],
  Work: [workVerbs, handoffVerbs, intentVerb, mcpVerb],
  Checks: [checkVerbs, goalVerbs, gateVerbs, budgetVerbs],
  Blueprints: [blueprintVerb, reportVerbs, pluginVerbs],
  Review: [reviewVerbs, landingVerbs, askVerbs],
  "Skills and memory": [proposeVerb, patchVerbs, skillVerbs, memoryVerbs],
  Schedules: [cronVerbs, manifestVerb],
  Documentation: [learnVerbs],
  Obsidian: [vaultVerbs],
  Conversations: [chatVerbs],
  Watching: [overviewVerbs, fleetVerb, diagnosticsVerb, insightsVerb, eventVerbs, logVerb, watcherVerbs, viewVerbs],
  Notifications: [notifyVerbs, deliveryVerbs, targetVerbs, telegramVerbs],
  Settings: [
    boardVerbs,
    repoVerbs,
    laneVerbs,
    hostVerbs,
    modelVerbs,
    pauseVerbs,
    userVerbs,
    tokenVerbs,
    dependentsVerb,
  ],
};
