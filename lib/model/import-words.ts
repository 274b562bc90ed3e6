import type { ImportReport, NoteKind } from "./views/import";

export const NOTE_HEADINGS: Record<NoteKind, string> = {
  left_out: "Not carried",
  changed: "Changed on the way",
  check: "To check",
};

export function describeImport({ dry_run, complete }: ImportReport): string {
  const verdict = complete ? "The counts match the source." : `Some of it is missing: see “${NOTE_HEADINGS.left_out}”.`;
  return `${dry_run ? "Dry run: nothing was written." : "Imported."} ${verdict}`;
}

export function describeImportedJob({ dry_run }: ImportReport, state: ImportReport["jobs"][number]["state"]): string {
  if (state === "added") return dry_run ? "would wait for confirmation" : "waits for confirmation";
  return state === "already" ? "imported before" : "not carried";
}
