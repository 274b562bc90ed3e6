import type { Command, CommandUnknownOpts } from "@commander-js/extra-typings";
import { notFromChat } from "./io";

const under = (group: string, names: string): string[] => names.split(" ").map((name) => `${group} ${name}`);

/** What a slash command may run. A new verb is refused until it is named here. */
export const EMBEDDED_VERBS: ReadonlySet<string> = new Set([
  ...["create", "list", "search", "show", "runs", "why", "context", "edit", "set-model", "comment", "attachments"],
  ...["assign", "reassign", "reclaim", "link", "unlink", "archive", "move", "reopen", "shelve", "route", "dismiss"],
  ...["block", "schedule", "unblock", "promote", "swarm", "specify", "decompose", "complete", "request-review"],
  ...["approve", "request-changes", "reject", "reviews", "decide", "reopen-review", "asks", "allow", "deny"],
  ...["land", "landings", "revert", "comment-edit", "comment-rm"],
  ...["checks", "override", "grant", "usage", "pause", "resume", "blueprint", "whoami", "follow", "log"],
  ...["status", "inbox", "stats", "assignees", "fleet", "diagnostics", "insights", "manifest", "place"],
  ...["notify-subscribe", "notify-unsubscribe", "notify-list", "notify-dismiss"],
  ...under("boards", "list"),
  ...under("hosts", "list"),
  ...under("repos", "list show"),
  ...under("learn", "sites held release dismiss stop"),
  ...under("gates", "list"),
  ...under("goal", "show add remove pause resume"),
  ...under("proposals", "list accept decline"),
  ...under("patches", "list show"),
  ...under("skills", "list show"),
  ...under("memory", "list show"),
  ...under("requests", "list add"),
  ...under("forms", "list show submit"),
  ...under("cron", "list show status preview runs output create edit confirm pause resume run stop remove"),
]);

/** Such as `cron list`, whichever alias was typed. */
export function pathOf(command: CommandUnknownOpts): string {
  return command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function offered(command: CommandUnknownOpts): boolean {
  return EMBEDDED_VERBS.has(pathOf(command)) || command.commands.some(offered);
}

/** Refuses every other verb, and leaves it out of the help. */
export function restrictVerbs(program: Command): void {
  const refuse = (command: CommandUnknownOpts): never => {
    throw notFromChat(`run \`${pathOf(command)}\``);
  };
  const restrict = (command: CommandUnknownOpts): void => {
    command.configureHelp({ visibleCommands: ({ commands }) => commands.filter(offered) });
    command.hook("preSubcommand", (_parent, next) => void (offered(next) || refuse(next)));
    command.commands.forEach(restrict);
  };
  restrict(program.name("/kanban"));
  program.hook("preAction", (_program, action) => void (EMBEDDED_VERBS.has(pathOf(action)) || refuse(action)));
}
