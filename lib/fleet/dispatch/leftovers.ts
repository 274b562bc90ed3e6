import { z } from "zod";
import * as field from "@/lib/model/fields";
import { choreJson } from "@/lib/model/json-columns";
import { read } from "@/lib/platform/context";

const owners = z.strictObject({
  cards: z.array(field.label),
  stores: z.array(field.label).describe("The keys of repositories"),
});

export const findUnused = read({
  summary: "Say which of these cards nothing works on, and which of these stores belong to no repository",
  route: "POST /runners/leftovers",
  access: ["supervise"],
  input: owners,
  output: owners,
  async run({ db }, { cards, stores }) {
    const runs = await db.direct.all("Run", { releasedAt: null }, ["cardId"]);
    const landing = await db.direct.all("Card", { landing: "queued" }, ["id"]);
    const busy = new Set([...runs.map(({ cardId }) => cardId), ...landing.map(({ id }) => id)]);
    const known = new Set((await db.direct.all("Repository", {}, ["key"])).map(({ key }) => key));
    // A repository that is being added has only its chore so far.
    for (const chore of await db.direct.all("Chore", { doneAt: null })) {
      const request = choreJson.request.read(chore);
      if (request.kind === "check_out") busy.add(request.card);
      else known.add(request.repository.key);
    }
    return { cards: cards.filter((id) => !busy.has(id)), stores: stores.filter((key) => !known.has(key)) };
  },
});
