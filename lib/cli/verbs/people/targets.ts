import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import type { Input, Output } from "@/lib/api/operations/types";
import type { TargetView } from "@/lib/model/views/notifications";
import { nullIfNone } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

type TargetOptions = { path?: string; url?: string; secretEnv?: string; shared?: boolean };

const ADDRESS = "file:NAME, webhook:NAME, slack:NAME for an incoming webhook, or slack or telegram for the bot";

export function targetVerbs(program: Command, session: Session): void {
  const targets = verb(program, "targets", "Set up the places that notices can be sent to");
  const settings = (address: string, { path, url, secretEnv, shared }: TargetOptions): Input<"targets.add"> => ({
    address,
    location: path === undefined ? nullIfNone(url) : resolve(session.io.cwd(), path),
    variable: nullIfNone(secretEnv),
    shared,
  });
  const show = (target: Output<"targets.add">): Promise<void> =>
    session.report(target, () => [
      ...formatTargets([target]),
      ...(target.secret ? ["", `Its signing secret, shown only now: ${target.secret}`] : []),
    ]);

  verb(targets, "list", "List targets", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("targets.list", {}), formatTargets));

  withTargetOptions(writeVerb(targets, "add", "Add a target"))
    .argument("<address>", ADDRESS)
    .action(async (address, options) => show(await session.write("targets.add", settings(address, options))));

  withTargetOptions(writeVerb(targets, "update", "Change a target"))
    .alias("set")
    .argument("<address>", ADDRESS)
    .action(async (address, options) => show(await session.write("targets.update", settings(address, options))));

  writeVerb(targets, "remove", "Remove a target, with its subscriptions")
    .alias("rm")
    .argument("<address>")
    .action(async (address) =>
      session.report(await session.write("targets.remove", { address }), () => `Removed ${address}.`),
    );
}

function withTargetOptions(command: Command): Command<[], TargetOptions> {
  return command
    .option("--path <file>", "the file on the server that notices are added to")
    .option("--url <url>", "a webhook's URL, or another address for a bot's API; none for the service's own")
    .option(
      "--secret-env <name>",
      "the server's variable with the bot's token, the Slack webhook's URL, or the signing secret",
    )
    .option("--shared", "anyone may send to it")
    .option("--no-shared", "only orchestrators and admins may, which is the default");
}

function formatTargets(targets: TargetView[]): string[] {
  const rows = targets.map(({ address, location, variable, variable_set, shared }) => [
    address,
    location,
    variable && `${variable}${variable_set ? "" : " (not set)"}`,
    shared ? "anyone" : "orchestrators",
  ]);
  return table(["TARGET", "WHERE", "VARIABLE", "FOR"], rows, "No targets.");
}
