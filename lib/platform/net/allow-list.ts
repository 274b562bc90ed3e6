import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { read, readSetting, write, writeSetting } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { isAllowListEntry } from "./addresses";

const entries = z.array(z.string().trim().toLowerCase().max(300)).max(1000).default([]);
const network = z.object({ allow: z.array(z.string()).describe("Fetched from although they are not public") });

export const showNetwork = read({
  summary: "Show the private hosts that URLs may be fetched from",
  route: "GET /network",
  access: ["install"],
  input: z.strictObject({}),
  output: network,
  run: async (ctx) => ({ allow: await readSetting(ctx, "fetch_allow") }),
});

export const updateNetwork = write({
  summary: "Change the private hosts that URLs may be fetched from",
  route: "PATCH /network",
  access: ["install"],
  input: z.strictObject({
    add: entries.describe("Host names or addresses, with or without a port, or ranges such as 10.1.0.0/16"),
    remove: entries,
  }),
  output: network,
  async run(ctx, { add, remove }) {
    const current = await readSetting(ctx, "fetch_allow");
    const malformed = add.find((entry) => !isAllowListEntry(entry));
    if (malformed !== undefined) {
      const forms = "a host such as files.internal or 10.1.2.3:8080, nor a range such as 10.1.0.0/16";
      throw new Refusal("invalid", `"${malformed}" is not ${forms}.`, { field: "add" });
    }
    const absent = remove.find((entry) => !current.includes(entry));
    if (absent !== undefined) throw new Refusal("not_found", `"${absent}" is not on the list.`, { field: "remove" });
    const allow = [...new Set([...current, ...add])].filter((entry) => !remove.includes(entry));
    await writeSetting(ctx, "fetch_allow", allow);
    await appendEvent(ctx, { kind: "network_updated", payload: { add, remove } });
    return { allow };
  },
});
