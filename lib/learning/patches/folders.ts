import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type NamedFolder, namedFolder } from "@/lib/model/views/patches";
import {
  type Context,
  read,
  readSetting,
  requireConsent,
  type SeenGuard,
  write,
  writeSetting,
} from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { isWithin } from "@/lib/platform/system/paths";
import { realFolder } from "./files";

export const listFolders = read({
  summary: "List the folders whose files may be patched",
  route: "GET /patch-folders",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(namedFolder),
  run: (ctx) => readSetting(ctx, "patch_folders"),
});

export const addFolder = write({
  summary: "Name a folder on the server whose files workers may read and propose patches to",
  route: "POST /patch-folders",
  access: ["install"],
  input: z.strictObject({
    name: field.boardSlug,
    path: field.absolutePath,
    boards: z.array(field.boardSlug).min(1).max(100).nullish().describe("Every board, unless given"),
  }),
  output: namedFolder,
  async run(ctx, { name, path: given, boards = null }) {
    const folders = await readSetting(ctx, "patch_folders");
    if (folders.some((folder) => folder.name === name)) {
      throw new Refusal("conflict", `A folder is already named "${name}".`, { field: "name" });
    }
    const path = realFolder(given);
    if (path === null) throw new Refusal("invalid", `There is no folder ${given} on the server.`, { field: "path" });
    const data = realFolder(ctx.app.home.root) ?? ctx.app.home.root;
    if (isWithin(data, path) || isWithin(path, data)) {
      const message = `${given} overlaps Muster's data folder, which holds keys and every tenant's memory. Its skills and memory can be patched already.`;
      throw new Refusal("invalid", message, { field: "path" });
    }
    for (const slug of boards ?? []) await loadBoard(ctx, slug);
    const folder = { name, path, boards };
    await writeSetting(ctx, "patch_folders", [...folders, folder]);
    await appendEvent(ctx, { kind: "patch_folder_added", payload: { name, boards } });
    return folder;
  },
});

const folderGuard: SeenGuard<{ name: string }> = {
  look: async (ctx, { name }) => ({ subject: `The folder "${name}"`, facts: await loadFolder(ctx, name) }),
};

export const removeFolder = write({
  summary: "Stop patches to a folder. Its files stay as they are",
  route: "DELETE /patch-folders/{name}",
  access: ["install"],
  guard: folderGuard,
  input: z.strictObject({ name: field.boardSlug, ...consent }),
  output: namedFolder.extend(affected),
  async run(ctx, { name, ...sent }) {
    const folder = await loadFolder(ctx, name);
    const dependents = await requireConsent(ctx, { kind: "folder", name }, sent);
    const others = (await readSetting(ctx, "patch_folders")).filter((one) => one.name !== name);
    await writeSetting(ctx, "patch_folders", others);
    await appendEvent(ctx, { kind: "patch_folder_removed", payload: { name } });
    return { ...folder, dependents };
  },
});

async function loadFolder(ctx: Context, name: string): Promise<NamedFolder> {
  const folder = (await readSetting(ctx, "patch_folders")).find((one) => one.name === name);
  if (!folder) throw new Refusal("not_found", `No folder is named "${name}".`);
  return folder;
}
