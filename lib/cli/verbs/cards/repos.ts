import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { LOCAL_HOST } from "@/lib/model/access";
import type { RepositoryView } from "@/lib/model/views/repositories";
import { formatGate } from "../../evidence";
import { usageError } from "../../options";
import { group, plain, type Spellings } from "../../plain";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { facts, oneLine, section, tableOf } from "../../text";

/** As git reads it: a colon before the first slash makes a URL. */
const URL_OR_ABSOLUTE = /^(?:\/|[^/]*:)/;

const fields: Spellings<"repos.add"> = {
  host: "--host <name>",
  branch: "--branch <name>",
  setup: "--setup <command>",
  copy: "--copy <file>",
  gates: "--gate <gate>",
  forge_url: "--forge-url <url>",
  token_variable: "--token-env <name>",
};

const formatRepositories = tableOf<RepositoryView>("No repositories. `muster repos add NAME PATH` adds one.", {
  NAME: ({ name, named }) => (named ? name : `${name} (unnamed)`),
  BRANCH: "branch",
  LANDS: describeLanding,
  HOME: "home",
  PLACES: ({ places }) => places.map(({ host, location, problem }) => `${host}:${location}${problem ? " (!)" : ""}`),
});

export const repoVerbs = group("repos", "Name the git repositories that cards work in, and say how work lands", [
  plain("list|ls", "repos.list", formatRepositories, {
    isDefault: true,
    warnings: (all) => all.flatMap(problemsOf),
  }),
  plain("show <name>", "repos.show", formatRepository),
  plain("add <name> <path-or-url:location>", "repos.add", formatRepository, {
    fields,
    adjust: ({ location, host }, session) => locate(location, host, session),
    warnings: problemsOf,
  }),
  plain("set|update <name>", "repos.update", formatRepository, {
    needsFlag: true,
    fields: { ...fields, home: "--home <host>", location: "--location <path-or-url>" },
    adjust: ({ location, host }, session) => (location === undefined ? {} : locate(location, host, session)),
    warnings: problemsOf,
  }),
  removeVerb,
]);

function removeVerb(repos: Command, session: Session): void {
  guardedVerb(repos, "remove", "Forget a repository that nothing uses any more. No file is touched")
    .alias("rm")
    .argument("<name>")
    .option("--host <name>", "forget only its place on this host, which then gets its commits from the home")
    .action(async (name, { host }) => {
      const left = await (host === undefined
        ? session.write("repos.remove", { name })
        : session.write("repos.removePlace", { name, host }));
      const what = host === undefined ? `the repository ${left.name}` : `the place of ${left.name} on ${host}`;
      await session.report(left, () => `Removed ${what}. No file was touched.`);
    });
}

/** A relative path can only mean a folder on this machine. */
function locate(location: string, host: string | undefined, { io }: Session): { location?: string; host?: string } {
  if (location.trim() === "" || URL_OR_ABSOLUTE.test(location)) return {};
  if (host !== undefined && host.toLowerCase() !== LOCAL_HOST)
    throw usageError(`A place on ${host} needs an absolute path, or a URL.`);
  return { location: resolve(io.cwd(), location.replace(/^~(?=\/|$)/, io.env.HOME ?? homedir())), host: LOCAL_HOST };
}

function describeLanding({ land, method }: RepositoryView): string {
  return `${method}, on ${land ? "approval" : "request"}`;
}

function problemsOf({ name, places }: RepositoryView): string[] {
  return places.flatMap(({ host, problem }) => (problem ? oneLine(`${name} on ${host}: ${problem}`) : []));
}

function formatRepository(repository: RepositoryView): string[] {
  const { name, named, home, places } = repository;
  const lines = places.map(({ host, location, problem, checked_at }) => {
    const state = problem ?? (checked_at === null && "the host has not looked at it yet");
    return oneLine(`${host}${host === home ? " (home)" : ""}: ${location}${state ? `  (${state})` : ""}`);
  });
  return [
    `Repository ${name}${named ? "" : ", which Muster met through a card's path"}`,
    ...facts({
      branch: repository.branch ?? "whichever is checked out",
      "lands by": describeLanding(repository),
      remote: repository.remote,
      "set-up": repository.setup,
      copies: repository.copy.join(", "),
      forge: [repository.forge, repository.forge_url].filter(Boolean).join(" at "),
      "token from": repository.token_variable,
    }),
    ...section("Places", lines),
    ...section("Gates", repository.gates.map(formatGate)),
  ];
}
