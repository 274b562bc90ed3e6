import { Command, type CommandUnknownOpts, Help } from "@commander-js/extra-typings";
import { pathOf } from "@/lib/cli/embedded-verbs";
import { processIo } from "@/lib/cli/io";
import { writeVerb } from "@/lib/cli/program";
import { programWithVerbs } from "@/lib/cli/run";
import { Session } from "@/lib/cli/session";
import { code, type Entry, Lists, links, page, prose, sentence, table } from "./markdown";

const INTRODUCTION = `\`muster VERB --help\` prints the same for one verb. [CLI conventions](cli-conventions.md) covers who you act as, which
board is meant, reading text from files, JSON output and exit codes.`;

const help = new Help();
const SHARED = flagsOf(writeVerb(new Command(), "any", ""));

export function cliPage(): string {
  const program = programWithVerbs(new Session(processIo()));
  const groups = new Map<string, CommandUnknownOpts[]>();
  for (const verb of verbsOf(program)) {
    const heading = verb.helpGroup().replace(/:$/, "");
    groups.set(heading, [...(groups.get(heading) ?? []), verb]);
  }
  const lists = new Lists();
  const index = [...groups].map(([heading, verbs]) => [heading, links(verbs.map((verb) => `muster ${verb.name()}`))]);
  return page(
    "CLI reference",
    "the verbs' declarations",
    [INTRODUCTION, table(["About", "Verbs"], index).replaceAll("[muster ", "[")],
    "## Shared flags",
    "Every verb takes the first two, and a verb that is marked † takes the third.",
    lists.write("muster", SHARED),
    [...groups].map(([heading, verbs]) => [
      `## ${heading}`,
      verbs.map((verb) => [`### muster ${verb.name()}`, ...describe(verb, lists)]),
    ]),
  );
}

function describe(verb: CommandUnknownOpts, lists: Lists): string[] {
  const flags = flagsOf(verb);
  const own = flags.filter((flag) => !SHARED.some(({ text }) => text === flag.text));
  const children = verbsOf(verb);
  const described = verb.registeredArguments.filter((argument) => help.argumentDescription(argument));
  const entries = [...described.map((argument) => entry(argument.name(), help.argumentDescription(argument))), ...own];
  const usage = ["muster", pathOf(verb), ...verb.registeredArguments.map(usageOf)].join(" ");
  const summary = [
    `**${code(usage)}**${flags.length - own.length === SHARED.length ? " †" : ""}:`,
    sentence(verb.description()),
    ...(verb.aliases().length > 0 ? [`Also ${verb.aliases().map(code).join(", ")}.`] : []),
    ...(defaultOf(verb) ? [`Alone, it means ${code(`${pathOf(verb)} ${defaultOf(verb)}`)}.`] : []),
  ];
  return [
    summary.join(" "),
    lists.write(code(pathOf(verb)), entries),
    ...children.flatMap((one) => describe(one, lists)),
  ];
}

function verbsOf(command: CommandUnknownOpts): CommandUnknownOpts[] {
  return help.visibleCommands(command).filter((verb) => verb.name() !== "help");
}

function flagsOf(command: CommandUnknownOpts): Entry[] {
  const options = help.visibleOptions(command).filter((option) => option.long !== "--help");
  return options.map((option) => entry(option.flags, help.optionDescription(option), option.mandatory));
}

function entry(name: string, description: string, required = false): Entry {
  const text = description.replace(/\(choices: [^)]+\)/, (choices) => choices.replaceAll('"', "`"));
  return { name, text: `${required ? " (required)" : ""}${text && `: ${prose(text)}`}` };
}

function usageOf(argument: CommandUnknownOpts["registeredArguments"][number]): string {
  const name = argument.name() + (argument.variadic ? "..." : "");
  return argument.required ? `<${name}>` : `[${name}]`;
}

/** Commander has no public way to ask for the default subcommand. */
function defaultOf(command: CommandUnknownOpts): string | null {
  return (command as unknown as { _defaultCommandName: string | null })._defaultCommandName;
}
