import { attachUrl } from "@/lib/attachments";
import { showNetwork, updateNetwork } from "@/lib/fetching";
import { beginIntent, finishIntent, listIntents } from "@/lib/intents";
import { collectNotices } from "@/lib/notices";

export const TOOL_OPERATIONS = {
  "attachments.addUrl": attachUrl,
  "intents.begin": beginIntent,
  "intents.finish": finishIntent,
  "intents.list": listIntents,
  "me.notices": collectNotices,
  "network.show": showNetwork,
  "network.update": updateNetwork,
} as const;
