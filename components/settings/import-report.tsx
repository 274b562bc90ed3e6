import type { ReactNode } from "react";
import { Row } from "@/components/shared/settings-row";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Notice } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import { describeImport, describeImportedJob, NOTE_HEADINGS } from "@/lib/model/import-words";
import { jobPath } from "@/lib/model/job-words";
import type { BoardReport, ImportReport } from "@/lib/model/views/import";
import { DiscoverButton } from "./lane-discovery";

export function Report({ report, children }: { report: ImportReport; children: ReactNode }): ReactNode {
  const { dry_run: dryRun, complete, boards, lanes, jobs, notes, more_notes: more } = report;
  return (
    <>
      <Section title="Report" actions={children}>
        <Notice tone={complete ? (dryRun ? "neutral" : "ok") : "warn"}>{describeImport(report)}</Notice>
        {boards.length > 0 && (
          <Rows>
            {boards.map((board) => (
              <BoardRow key={board.board} board={board} dryRun={dryRun} />
            ))}
          </Rows>
        )}
      </Section>
      {Object.entries(NOTE_HEADINGS).map(([kind, heading]) => {
        const lines = notes.flatMap((note, key) => (note.kind === kind ? [{ ...note, key }] : []));
        return (
          lines.length > 0 && (
            <Section key={kind} title={heading}>
              <Rows>
                {lines.map(({ key, board, task_id: id, message }) => (
                  <li key={key} className="wrap-anywhere px-3.5 py-2">
                    {board && <span className="mr-2 font-mono text-muted text-xs">{id ?? board}</span>}
                    <bdi>{message}</bdi>
                  </li>
                ))}
              </Rows>
            </Section>
          )
        );
      })}
      {more > 0 && <p className="text-muted">And {plural(more, "more note")}.</p>}
      {lanes.length > 0 && (
        <Section title="Lanes" actions={!dryRun && <DiscoverButton />}>
          <p className="text-muted">Each profile is offered under Find agents, and starts nothing until you add it.</p>
          <p className="flex flex-wrap gap-1.5">
            {lanes.map(({ name, state }) => (
              <Badge key={name}>{state === "exists" ? `${name} (a lane already)` : name}</Badge>
            ))}
          </p>
        </Section>
      )}
      {jobs.length > 0 && (
        <Section title="Jobs">
          <Rows>
            {[...jobs.entries()].map(([key, { name, id, state }]) => (
              <Row key={key} name={id ? <Link href={jobPath(id)}>{name}</Link> : name}>
                <Badge tone={state === "left_out" ? "warn" : "neutral"}>{describeImportedJob(report, state)}</Badge>
              </Row>
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

function BoardRow({ board, dryRun }: { board: BoardReport; dryRun: boolean }): ReactNode {
  const { board: slug, paused, archived, counts } = board;
  const detail = (
    <dl className="mt-1.5 grid grid-cols-3 gap-x-4 gap-y-2 sm:grid-cols-7">
      {Object.entries(counts).map(([thing, { source, added, missing }]) => (
        <div key={thing}>
          <dt className="capitalize">{thing}</dt>
          <dd className="text-ink text-sm tabular-nums">{source.toLocaleString("en")}</dd>
          {added !== source && <dd>{added.toLocaleString("en")} new</dd>}
          {missing > 0 && <dd className="text-warn">{missing.toLocaleString("en")} missing</dd>}
        </div>
      ))}
    </dl>
  );
  const badge = (archived || paused) && <Badge>{archived ? "Archived" : dryRun ? "Arrives paused" : "Paused"}</Badge>;
  return <Row name={dryRun ? slug : <Link href={`/boards/${slug}`}>{slug}</Link>} badges={badge} detail={detail} />;
}
