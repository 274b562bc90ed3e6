import { z } from "zod";
import { similarCards } from "@/lib/cards/search";
import * as field from "@/lib/model/fields";
import { cardBrief } from "@/lib/model/views/card";
import { read } from "@/lib/platform/context";

export const listSimilar = read({
  summary: "Find cards that may already ask for the same thing",
  route: "GET /boards/{board}/similar",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug, title: field.title }),
  output: z.array(cardBrief),
  run: (ctx, input) => similarCards(ctx, { ...input, limit: 3 }),
});
