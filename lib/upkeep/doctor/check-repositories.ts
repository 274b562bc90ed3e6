import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { LOCAL_HOST } from "@/lib/model/access";
import { firstLine, formatBytes } from "@/lib/model/format";
import { isUrl } from "@/lib/model/repositories";
import type { Context } from "@/lib/platform/context";
import { findPrograms } from "@/lib/platform/system/programs";
import { Git } from "@/lib/platform/workspaces";
import { freeBytes, type Site } from "@/lib/upkeep/backups";
import { isUsable, LEAST_FREE_BYTES } from "./check-machine";
import { type Finding, ok, problem, warning } from "./finding";

/** A board can do without git, so these are warnings. */
export async function checkGit({ env }: Site): Promise<Finding[]> {
  const fix = "Install git 2.38 or later, if any card is to work in a repository.";
  if (findPrograms("git", env).length === 0) return [warning("There is no git on the PATH.", fix)];
  const answer = await new Git("/", { env: { PATH: env.PATH } }).answer("--version");
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(answer ?? "") ?? [];
  if (!version) return [warning("The git on the PATH does not say its version.", fix)];
  const isOld = Number(major) < 2 || (Number(major) === 2 && Number(minor) < 38);
  return [isOld ? warning(`git is ${version}, which is too old to land work.`, fix) : ok(`git is ${version}.`)];
}

export function checkCheckouts({ home }: Site): Finding[] {
  const isRunner = existsSync(home.runnerSettings) && !existsSync(home.database);
  const { checkouts, checks, stores, workspaces } = isRunner ? home.forRunner() : home;
  const folder = dirname(checkouts);
  const move = "set MUSTER_WORK_ROOT to a lasting folder outside the data folder";
  const closed = [checkouts, checks, stores, workspaces].map(nearestPresent).find((path) => !isUsable(path));
  if (closed) {
    const message = `Workspaces go in ${folder}, but this user cannot write to ${closed}.`;
    return [warning(message, `Give that folder to this user, or ${move}.`)];
  }
  const free = freeBytes(nearestPresent(folder));
  const message = `Workspaces go in ${folder}, whose disk has ${formatBytes(free)} free.`;
  return [free < LEAST_FREE_BYTES ? problem(message, `Make room, or ${move}.`) : ok(message)];
}

/** Goes by what each host last found, and looks again only for the server's own folders. */
export async function checkPlaces({ db }: Context): Promise<Finding[]> {
  const places = await db.place.findMany({ orderBy: [{ repoName: "asc" }, { host: "asc" }] });
  const findings = places.flatMap(({ repoName: name, host, location, problem: found }) => {
    const isGone = host === LOCAL_HOST && !isUrl(location) && !existsSync(location);
    const fault = isGone ? `${location} is not there.` : found && firstLine(found);
    const fix = `Name its place again: muster repos set ${name} --location PATH --host ${host}. Or remove it: muster repos remove ${name}`;
    return fault ? warning(`The repository ${name} cannot be used on ${host}. ${fault}`, fix) : [];
  });
  return findings.length > 0 || places.length === 0 ? findings : [ok("No host has a problem with a repository.")];
}

function nearestPresent(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestPresent(dirname(path));
}
