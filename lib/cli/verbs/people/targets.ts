import type { Output } from "@/lib/api/operations/types";
import type { TargetView } from "@/lib/model/views/notifications";
import { absolutePath } from "../../input/files";
import { group, plain, type Spellings } from "../../plain";
import { removing } from "../../removal";
import { tableOf } from "../../text";

const formatTargets = tableOf<TargetView>("No targets.", {
  TARGET: "address",
  WHERE: "location",
  VARIABLE: ({ variable, variable_set }) => variable && `${variable}${variable_set ? "" : " (not set)"}`,
  FOR: ({ shared }) => (shared ? "anyone" : "orchestrators"),
});

const fields: Spellings<"targets.add"> = {
  location: [
    { flag: "--path <file>", help: "the file on the server that notices are added to", read: absolutePath },
    { flag: "--url <url>", help: "a webhook's URL, or another address for a bot's API; none for the service's own" },
  ],
  variable: "--secret-env <name>",
  shared: { helpOff: "only orchestrators and admins may, which is the default" },
};

export const targetVerbs = group("targets", "Set up the places that notices can be sent to", [
  plain("list|ls", "targets.list", formatTargets, { isDefault: true }),
  plain("add <address>", "targets.add", formatWithSecret, { fields }),
  plain("update|set <address>", "targets.update", formatWithSecret, { fields }),
  plain("remove|rm <address>", "targets.remove", (_, { address }) => `Removed ${address}.`, removing("target")),
]);

function formatWithSecret({ secret, ...target }: Output<"targets.add">): string[] {
  return [...formatTargets(target), ...(secret ? ["", `Its signing secret, shown only now: ${secret}`] : [])];
}
