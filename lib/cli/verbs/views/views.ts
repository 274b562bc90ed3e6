import { type Command, Option } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { NOBODY } from "@/lib/model/board-view";
import { integer } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

export function viewVerbs(program: Command, session: Session): void {
  const views = verb(program, "views", "Keep a board's filters and layout by name");

  verb(views, "list", "List your saved views of the board", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("views.list", { board: session.board }), formatViews));

  writeVerb(views, "save", "Save a view, replacing yours of that name")
    .argument("<name>")
    .option("--assignee <name>", `a lane or a person, or ${NOBODY} for unassigned cards`)
    .option("--tenant <name>")
    .option("--priority <number>", "this priority or a larger one", integer)
    .option("--text <words>", "in the card, its comments or its hand-offs")
    .option("--problems", "only cards that are blocked, failing or cannot start")
    .option("--list", "as a list, not columns")
    .addOption(new Option("--group <by>").choices(["lane"] as const))
    .action(async (name, { assignee, tenant, priority, text, problems, list, group }) => {
      const settings = { assignee, tenant, priority, q: text, problems, group, view: list && ("list" as const) };
      const view = await session.write("views.save", { board: session.board, name, ...settings });
      await session.report(view, () => formatViews([view]));
    });

  writeVerb(views, "remove", "Remove a saved view")
    .alias("rm")
    .argument("<name>")
    .action(async (name) => {
      const view = await session.write("views.remove", { board: session.board, name });
      await session.report(view, () => `Removed the view ${view.name}.`);
    });
}

function formatViews(views: Output<"views.list">): string[] {
  const rows = views.map((view) => [view.name, view.path]);
  return table(["NAME", "PAGE"], rows, "No saved views.");
}
