import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { Row } from "@/components/shared/settings-row";
import { Age } from "@/components/ui/age";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, FieldRow, TextField } from "@/components/ui/fields";
import { Command, Rows, Section } from "@/components/ui/layout";
import { Badge, Notice, type Tone } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { describeLostBackup } from "@/lib/model/backup-alarm";
import type { BackupCondition, BackupSettings, BackupsView, BackupView } from "@/lib/model/backups";
import { formatBytes, plural } from "@/lib/model/format";

/** The end of a backup is an event, but its start and the release of its lock are not. */
const REFETCH_MS = 3000;

const CONDITIONS: Record<BackupCondition, { tone: Tone; text: string }> = {
  ok: { tone: "ok", text: "Backups are up to date." },
  pending: { tone: "neutral", text: "The first backup has yet to be taken." },
  late: { tone: "danger", text: "The daily backup is late. It is taken only while the workers process runs." },
  failed: { tone: "danger", text: "The last backup failed. Muster tries again every hour." },
  off: { tone: "warn", text: "The daily backup is off." },
};

const KINDS: Record<BackupView["kind"], string> = { daily: "Daily", manual: "By hand", upgrade: "Before an upgrade" };

export function Backups(): ReactNode {
  const query = useOperation("backups.show", {}, { refetchInterval: REFETCH_MS });
  const perform = usePerform();
  const view = query.data;
  const actions = view && (
    <div className="flex gap-2">
      <ChangeSettings settings={view.settings} />
      <ActionButton action={() => perform("backups.request", {})} disabled={view.running}>
        {view.running ? "Backing up…" : "Back up now"}
      </ActionButton>
    </div>
  );
  return (
    <Section title="Backups" actions={actions}>
      {view ? <State view={view} /> : <Pending query={query} />}
      {view && view.backups.length > 0 && (
        <>
          <Rows>
            {view.backups.map((backup) => (
              <BackupRow key={backup.path} backup={backup} />
            ))}
          </Rows>
          <p className="text-muted">
            To go back to one, run <Command>muster restore NAME</Command> on the server. It keeps what it replaces.
          </p>
        </>
      )}
    </Section>
  );
}

function State({ view }: { view: BackupsView }): ReactNode {
  const { condition, failure, settings, folder } = view;
  const lost = condition === "ok" && describeLostBackup(view);
  const { tone, text } = lost ? { tone: "danger" as const, text: lost } : CONDITIONS[condition];
  const kept = `${plural(settings.keep_days, "day")} and ${plural(settings.keep_weeks, "week")}`;
  return (
    <>
      <Notice tone={failure ? "danger" : tone}>
        {text} {failure?.error}
      </Notice>
      <p className="wrap-anywhere text-muted">
        A backup holds the database and stored files, and counts once it has passed a trial restore. They go to{" "}
        <Command>{folder}</Command>.
        {settings.daily &&
          ` One is taken every day at ${String(settings.hour).padStart(2, "0")}:00 UTC, and one is kept for each of the last ${kept}.`}
      </p>
    </>
  );
}

function BackupRow({ backup }: { backup: BackupView }): ReactNode {
  const { name, kind, created_at, bytes, cards, files, missing_files: missing } = backup;
  const contents = files === null ? "The database alone" : `${plural(cards ?? 0, "card")} · ${plural(files, "file")}`;
  const badges = (
    <>
      <Badge>{KINDS[kind]}</Badge>
      {missing ? <Badge tone="warn">Lacks {plural(missing, "lost attachment")}</Badge> : null}
    </>
  );
  return (
    <Row name={name} badges={badges} detail={`${contents} · ${formatBytes(bytes)}`}>
      <Age of={created_at} />
    </Row>
  );
}

function ChangeSettings({ settings }: { settings: BackupSettings }): ReactNode {
  const perform = usePerform();
  return (
    <FormButton
      button={{ look: "quiet", children: "Change" }}
      title="Change the daily backup"
      description="Older daily backups are removed after the next one succeeds. Those taken by hand stay."
      verb="Save"
      draft="backups"
      seen={settings}
      submit={(values) =>
        perform(
          "backups.update",
          values.edits({
            daily: values.checked("daily"),
            hour: values.number("hour"),
            keep_days: values.number("keep_days"),
            keep_weeks: values.number("keep_weeks"),
            folder: values.optional("folder")?.trim() ?? null,
          }),
        )
      }
    >
      <Checkbox name="daily" label="Back up every day" defaultChecked={settings.daily} />
      <TextField name="hour" label="Hour, in UTC" type="number" defaultValue={settings.hour} required />
      <FieldRow>
        <TextField name="keep_days" label="Days to keep" type="number" defaultValue={settings.keep_days} required />
        <TextField name="keep_weeks" label="Weeks to keep" type="number" defaultValue={settings.keep_weeks} required />
      </FieldRow>
      <TextField
        name="folder"
        label="Folder"
        hint="On the server, best on another disk. Backups hold your boards' secrets."
        placeholder="backups/ in the data folder"
        defaultValue={settings.folder ?? ""}
      />
    </FormButton>
  );
}
