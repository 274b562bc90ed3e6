import type { Verbs } from "../program";
import { askVerbs } from "./asks";
import { attachmentVerbs } from "./attachments";
import { backupVerbs } from "./backup";
import { blueprintVerb } from "./blueprint";
import { boardVerbs } from "./boards";
import { budgetVerbs } from "./budget";
import { chatVerbs } from "./chat";
import { checkVerbs } from "./checks";
import { checkupVerbs } from "./checkup";
import { createVerb } from "./create";
import { cronVerbs } from "./cron";
import { diagnosticsVerb } from "./diagnostics";
import { editVerbs } from "./edit";
import { eventVerbs } from "./events";
import { fleetVerb } from "./fleet";
import { formVerbs, requestVerbs } from "./forms";
import { gateVerbs } from "./gates";
import { goalVerbs } from "./goal";
import { graphVerb } from "./graph";
import { handoffVerbs } from "./handoff";
import { holdVerbs } from "./holds";
import { hostVerbs, placeVerb } from "./hosts";
import { importVerb } from "./import";
import { insightsVerb } from "./insights";
import { intentVerb } from "./intent";
import { laneVerbs } from "./lanes";
import { learnVerbs } from "./learn";
import { listVerb } from "./list";
import { logVerb } from "./log";
import { manifestVerb } from "./manifest";
import { mcpVerb } from "./mcp";
import { modelVerbs } from "./models";
import { moveVerbs } from "./move";
import { notifyVerbs } from "./notify";
import { overviewVerbs } from "./overview";
import { patchVerbs, proposeVerb } from "./patches";
import { pauseVerbs } from "./pause";
import { pluginVerbs } from "./plugins";
import { proposalVerbs } from "./proposals";
import { reportVerbs } from "./report";
import { reviewVerbs } from "./review";
import { routeVerbs } from "./route";
import { runnerVerbs } from "./runner";
import { sampleVerbs } from "./sample";
import { searchVerb } from "./search";
import { serverVerbs } from "./server";
import { showVerbs } from "./show";
import { memoryVerbs, skillVerbs } from "./skills";
import { swarmVerb } from "./swarm";
import { targetVerbs } from "./targets";
import { telegramVerbs } from "./telegram";
import { tokenVerbs } from "./tokens";
import { portVerb } from "./transfer";
import { upkeepVerbs } from "./upkeep";
import { userVerbs } from "./users";
import { vaultVerbs } from "./vault";
import { viewVerbs } from "./views";
import { watcherVerbs } from "./watchers";
import { workVerbs } from "./work";

/** Every verb, under its heading in the help. */
export const VERBS: Record<string, readonly Verbs[]> = {
  Server: [serverVerbs, runnerVerbs, upkeepVerbs, sampleVerbs, importVerb],
  "Backups and repair": [backupVerbs, checkupVerbs],
  Cards: [createVerb, listVerb, searchVerb, showVerbs, editVerbs, attachmentVerbs],
  Requests: [requestVerbs, formVerbs],
  Routing: [routeVerbs, holdVerbs, moveVerbs, placeVerb, portVerb],
  Orchestration: [graphVerb, swarmVerb, proposalVerbs],
  Work: [workVerbs, handoffVerbs, intentVerb, mcpVerb],
  Checks: [checkVerbs, goalVerbs, gateVerbs, budgetVerbs],
  Blueprints: [blueprintVerb, reportVerbs, pluginVerbs],
  Review: [reviewVerbs, askVerbs],
  "Skills and memory": [proposeVerb, patchVerbs, skillVerbs, memoryVerbs],
  Schedules: [cronVerbs, manifestVerb],
  Documentation: [learnVerbs],
  Obsidian: [vaultVerbs],
  Conversations: [chatVerbs],
  Watching: [overviewVerbs, fleetVerb, diagnosticsVerb, insightsVerb, eventVerbs, logVerb, watcherVerbs, viewVerbs],
  Notifications: [notifyVerbs, targetVerbs, telegramVerbs],
  Settings: [boardVerbs, laneVerbs, hostVerbs, modelVerbs, pauseVerbs, userVerbs, tokenVerbs],
};
