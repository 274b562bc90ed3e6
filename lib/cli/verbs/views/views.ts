import type { Output } from "@/lib/api/operations/types";
import { group, plain } from "../../plain";
import { tableOf } from "../../text";

const formatViews = tableOf<Output<"views.save">>("No saved views.", { NAME: "name", PAGE: "path" });

export const viewVerbs = group("views", "Keep a board's filters and layout by name", [
  plain("list|ls", "views.list", formatViews, { isDefault: true }),
  plain("save <name>", "views.save", formatViews, {
    fields: { q: "--text <words>", view: { flag: "--list", help: "as a list, not columns", sets: "list" } },
  }),
  plain("remove|rm <name>", "views.remove", (view) => `Removed the view ${view.name}.`),
]);
