import { attachUrl } from "@/lib/cards/attachments";
import { beginIntent, finishIntent, listIntents } from "@/lib/cards/intents";
import { showNetwork, updateNetwork } from "@/lib/platform/net";
import { collectNotices } from "@/lib/runs/steering";

export const TOOL_OPERATIONS = {
  "attachments.addUrl": attachUrl,
  "intents.begin": beginIntent,
  "intents.finish": finishIntent,
  "intents.list": listIntents,
  "me.notices": collectNotices,
  "network.show": showNetwork,
  "network.update": updateNetwork,
} as const;
