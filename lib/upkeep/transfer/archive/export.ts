import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { read } from "@/lib/platform/context";
import { entriesOf } from "./entries";
import { packArchive } from "./pack";

const selection = z.strictObject({
  board: field.boardSlug,
  attachments: z.boolean().default(true).describe("If false, the bytes of attachments and diffs are left out"),
  logs: z.boolean().default(true),
});

export const exportBoard = read({
  summary: "Export a board as one archive, without the values of its variables",
  route: "GET /boards/{board}/export",
  access: ["administer"],
  input: selection,
  output: selection,
  async run(ctx, input) {
    await loadBoard(ctx, input.board);
    return input;
  },
  download: (app, chosen) => ({
    filename: `${chosen.board}.tar.gz`,
    contentType: "application/gzip",
    size: null,
    content: packArchive(entriesOf(app, chosen), app.clock.now()),
  }),
});
