import type { Output } from "@/lib/api/operations/types";
import { group, plain } from "../../plain";

export const networkVerbs = group("network", "The private hosts that URLs may be fetched from", [
  plain("list", "network.show", formatHosts, { isDefault: true }),
  plain("allow <hosts:add...>", "network.update", formatHosts, {
    summary: "Allow hosts that are not public",
    only: {},
  }),
  plain("remove <hosts:remove...>", "network.update", formatHosts, { summary: "Take hosts off the list", only: {} }),
]);

function formatHosts({ allow }: Output<"network.show">): string[] {
  return allow.length > 0 ? allow : ["Only public addresses are fetched from."];
}
