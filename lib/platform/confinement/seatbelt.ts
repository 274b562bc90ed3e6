import type { Access, Plan } from "./rules";

const CLAUSES: Record<Access, string[]> = {
  hidden: ["deny file-read-data file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  write: ["allow file-read-data file-write*"],
};

/** The arguments of macOS's `sandbox-exec` for a plan. Later clauses win, and paths travel as parameters. */
export function seatbeltArguments({ rules }: Plan): string[] {
  const clauses = rules.flatMap(({ access }, at) =>
    CLAUSES[access].map((clause) => `(${clause} (subpath (param "PATH_${at}")))`),
  );
  const devices = '(allow file-write* (regex #"^/dev/(null|zero|tty.*|ptmx|fd/.*|dtracehelper)$"))';
  const profile = ["(version 1)", "(allow default)", ...clauses, devices].join("\n");
  return ["-p", profile, ...rules.flatMap(({ path }, at) => ["-D", `PATH_${at}=${path}`])];
}
