import type { Tool } from "../tool";
import { BLUEPRINT_TOOLS } from "./blueprints";
import { CARD_TOOLS } from "./cards";
import { CHECK_TOOLS } from "./checks";
import { CRON_TOOL } from "./cron";
import { FILE_TOOLS } from "./files";
import { INTENT_TOOL } from "./intent";
import { MANIFEST_TOOLS } from "./manifest";
import { OVERSIGHT_TOOLS } from "./oversight";
import { PATCH_TOOLS } from "./patches";
import { PLANNING_TOOLS } from "./planning";
import { PORT_TOOL } from "./transfer";
import { REVIEW_TOOLS, WORK_TOOLS } from "./work";

export const TOOLS: Tool[] = [
  ...WORK_TOOLS,
  INTENT_TOOL,
  ...FILE_TOOLS,
  ...CARD_TOOLS,
  ...REVIEW_TOOLS,
  ...OVERSIGHT_TOOLS,
  ...BLUEPRINT_TOOLS,
  ...CHECK_TOOLS,
  ...PLANNING_TOOLS,
  PORT_TOOL,
  CRON_TOOL,
  ...PATCH_TOOLS,
  ...MANIFEST_TOOLS,
];
