import { existsSync } from "node:fs";
import { OWNER } from "@/lib/model/access";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { type Context, inReadTransaction } from "@/lib/platform/context";
import { type Site, withApp } from "@/lib/upkeep/backups";
import { checkConfinement, checkMechanism } from "./check-confinement";
import { checkBackups, checkDatabase, checkRules } from "./check-data";
import { checkDisk, checkFolder, checkProgram } from "./check-machine";
import { checkCheckouts, checkGit, checkPlaces } from "./check-repositories";
import { checkSetup, checkWeb, checkWorkers } from "./check-service";
import { type Finding, ok, problem } from "./finding";

export interface DoctorReport {
  /** False if any finding is a problem. */
  ok: boolean;
  home: string;
  findings: { check: string; level: Finding["level"]; message: string; fix: string | null }[];
  /** The checks that an earlier finding made impossible. */
  skipped: string[];
}

/** Fixes nothing. A check that cannot run is a finding of its own, and the others go on. */
export async function doctor(site: Site): Promise<DoctorReport> {
  const { home } = site;
  const report: DoctorReport = { ok: true, home: home.root, findings: [], skipped: [] };
  async function run(
    check: string,
    possible: boolean,
    look: (site: Site) => Finding[] | Promise<Finding[]>,
  ): Promise<Finding[]> {
    if (!possible) report.skipped.push(check);
    const findings = possible ? await attempt(() => look(site)) : [];
    report.findings.push(...findings.map((finding) => ({ check, ...finding, fix: finding.fix ?? null })));
    return findings;
  }
  const passed = (findings: Finding[]): boolean => findings.some(({ level }) => level === "ok");
  const inDatabase = (look: (ctx: Context) => Promise<Finding[]>) => (): Promise<Finding[]> =>
    withApp(site, home, (app) => inReadTransaction({ app, actor: OWNER }, look));

  const hasSqlite = passed(await run("program", true, checkProgram));
  const hasFolder = passed(await run("folder", true, checkFolder));
  await run("disk", hasFolder, checkDisk);
  await run("git", true, checkGit);
  await run("checkouts", hasFolder, checkCheckouts);
  if (existsSync(home.runnerSettings) && !existsSync(home.database)) {
    await run("database", true, () => [ok("This is a runner's folder, with no board. See `muster runner status`.")]);
    await run("confine", true, ({ env }) => checkMechanism(env));
  } else {
    const opens = passed(await run("database", hasFolder && hasSqlite, checkDatabase));
    await run("rules", opens, checkRules);
    await run("backups", hasFolder, checkBackups);
    await run("web", hasFolder, checkWeb);
    await run("workers", opens, inDatabase(checkWorkers));
    await run(
      "confine",
      opens,
      inDatabase((ctx) => checkConfinement(ctx, site.env)),
    );
    await run("setup", opens, inDatabase(checkSetup));
    await run("repositories", opens, inDatabase(checkPlaces));
  }
  return { ...report, ok: report.findings.every(({ level }) => level !== "problem") };
}

async function attempt(look: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await look();
  } catch (error) {
    const message = isRefusal(error) ? error.message : `It could not be checked: ${messageOf(error)}`;
    return [problem(message, "Fix that, and run `muster doctor` again.")];
  }
}
