import type { Verbs } from "../program";
import { attachmentVerbs } from "./attachments";
import { boardVerbs } from "./boards";
import { createVerb } from "./create";
import { editVerbs } from "./edit";
import { eventVerbs } from "./events";
import { handoffVerbs } from "./handoff";
import { holdVerbs } from "./holds";
import { laneVerbs } from "./lanes";
import { listVerb } from "./list";
import { logVerb } from "./log";
import { overviewVerbs } from "./overview";
import { pauseVerbs } from "./pause";
import { reviewVerbs } from "./review";
import { routeVerbs } from "./route";
import { sampleVerbs } from "./sample";
import { serverVerbs } from "./server";
import { showVerbs } from "./show";
import { tokenVerbs } from "./tokens";
import { upkeepVerbs } from "./upkeep";
import { userVerbs } from "./users";
import { workVerbs } from "./work";

/** Every verb, under its heading in the help. */
export const VERBS: Record<string, readonly Verbs[]> = {
  Server: [serverVerbs, upkeepVerbs, sampleVerbs],
  Cards: [createVerb, listVerb, showVerbs, editVerbs, attachmentVerbs],
  Routing: [routeVerbs, holdVerbs],
  Work: [workVerbs, handoffVerbs],
  Review: [reviewVerbs],
  Watching: [overviewVerbs, eventVerbs, logVerb],
  Settings: [boardVerbs, laneVerbs, pauseVerbs, userVerbs, tokenVerbs],
};
