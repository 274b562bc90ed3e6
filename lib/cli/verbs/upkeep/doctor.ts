import type { Command } from "@commander-js/extra-typings";
import type { DoctorReport, Fault, RepairReport } from "@/lib/api/operations";
import { plural } from "@/lib/model/format";
import { openSite } from "../../maintenance";
import { verb } from "../../program";
import type { Session } from "../../session";
import { oneLine, section } from "../../text";

const MOST_LISTED = 10;

export function doctorVerbs(program: Command, session: Session): void {
  verb(program, "repair", "Check the database and stored files, and fix what is safe to").action(async () => {
    const { site, repair } = await openSite(session.io, "repair");
    const report = await repair(site);
    if (report.remedy) session.exitCode = 1;
    await session.report(report, formatRepair);
  });

  verb(program, "doctor", "Check this install, and say what to do about each finding").action(async () => {
    const { site, doctor } = await openSite(session.io, "doctor");
    const report = await doctor(site);
    if (!report.ok) session.exitCode = 1;
    await session.report(report, formatDoctor);
  });
}

function some(items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED).map(oneLine), ...more];
}

function formatFaults(faults: readonly Fault[]): string[] {
  return faults.map(({ rule, culprits }) => `"${rule}": ${some(culprits).join(", ")}`);
}

function formatRepair(report: RepairReport): string[] {
  const { status, db_path: path, messages, post_repair_messages: after, remedy } = report;
  if (status === "missing") return [`There is no database at ${path}.`, remedy ?? "There is nothing to repair."];
  const damage = (after.length > 0 ? after : messages).filter((message) => message !== "ok");
  const headline = { ok: "nothing is wrong.", repaired: "repaired.", corrupt: "not all of it could be fixed safely." };
  return [
    `${path}: ${headline[status]}`,
    ...(report.backup_path ? [`A copy from before is kept: ${report.backup_path}`] : []),
    ...section("Indexes rebuilt", report.reindexed),
    ...section("Rules that hold again", formatFaults(report.mended)),
    ...section("Damage that was left alone", some(damage)),
    ...section("Rules that are still broken", formatFaults(report.unmended)),
    ...(remedy ? ["", remedy] : []),
    ...(status !== "corrupt" && !report.rules_checked
      ? ["It is in an older format, so its rules were not checked. Start Muster, which upgrades it, and repair again."]
      : []),
  ];
}

function formatDoctor({ findings, skipped }: DoctorReport): string[] {
  const count = (level: string): string => plural(findings.filter((finding) => finding.level === level).length, level);
  return [
    ...findings.flatMap(({ check, level, message, fix }) => [
      `${(level === "problem" ? "PROBLEM" : level).padEnd(8)} ${check.padEnd(9)} ${oneLine(message)}`,
      ...(fix ? [`${" ".repeat(19)}${oneLine(fix)}`] : []),
    ]),
    "",
    `${count("problem")}, ${count("warning")}.${skipped.length > 0 ? ` Not checked: ${skipped.join(", ")}.` : ""}`,
  ];
}
