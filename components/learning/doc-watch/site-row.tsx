import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { blueprintPath } from "@/components/shared/job-address";
import { Age } from "@/components/ui/age";
import { ActionButton } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { FormButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Message } from "@/components/ui/message";
import { Badge } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { describeScan, docSitePath, siteName } from "@/lib/model/doc-watch";
import { plural } from "@/lib/model/format";
import type { ScanView, SiteView } from "@/lib/model/views/doc-watch";

export function SiteRow({ site }: { site: SiteView }): ReactNode {
  const perform = usePerform();
  const [mayScan, mayForget, mayReview] = [useCan("create"), useCan("route"), useCan("review")];
  const { id, board, url, prefix, scan } = site;
  const scanning = scan?.ended_at === null;
  const seen = { scan: scan && { id: scan.id } };
  const preset = { board, "values.url": url, "values.assignee": site.assignee ?? "" };
  const several = useBoards().length > 1;
  return (
    <li className="flex flex-col gap-1 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={docSitePath(id)} className="wrap-anywhere font-medium hover:underline">
          {siteName(prefix)}
        </Link>
        {site.held > 0 && <Badge tone="warn">{site.held} held</Badge>}
        <span className="flex-1 whitespace-nowrap text-muted text-xs">
          {plural(site.pages, "page")}
          {several && ` · ${board}`}
          {scan?.ended_at && (
            <>
              {" · "}
              <Age of={scan.ended_at} />
            </>
          )}
        </span>
        <div className="flex gap-1">
          <Steady identity={`${id} ${scanning}`}>
            {scanning && (mayScan || mayReview) && (
              <ActionButton action={() => perform("docs.stop", { site: id, seen })}>Stop</ActionButton>
            )}
            {!scanning && mayScan && (
              <>
                <ActionButton action={() => perform("docs.scan", { board, url, prefix })}>Scan now</ActionButton>
                <Link href={blueprintPath("learn-docs", preset)} className={buttonClass("quiet")}>
                  Schedule
                </Link>
              </>
            )}
            {!scanning && mayForget && (
              <FormButton
                button={{ look: "quiet", children: "Forget" }}
                title={`Forget ${siteName(prefix)}`}
                description="Its cards stay. If it is read again, by a job too, every page is new."
                verb="Forget"
                danger
                draft={false}
                seen={seen}
                submit={(values, key) => perform("docs.forget", { site: id, seen: values.seen }, key)}
              />
            )}
          </Steady>
        </div>
      </div>
      {scan && <ScanReport scan={scan} />}
    </li>
  );
}

function ScanReport({ scan }: { scan: ScanView }): ReactNode {
  const { state, problems, failed, checked, found } = scan;
  const tone = state === "failed" ? "text-danger" : scan.bound || failed > 0 ? "text-warn" : "text-muted";
  return (
    <>
      <p className={`wrap-anywhere ${tone}`}>
        <Message>{describeScan(scan)}</Message>
      </p>
      {scan.ended_at === null && (
        <progress aria-label="Pages checked" className="h-1.5 w-full accent-action" max={found || 1} value={checked} />
      )}
      {problems.length > 0 && (
        <details className="text-xs">
          <summary className="w-fit rounded py-1 text-muted hover:text-ink">What could not be read</summary>
          <ul className="flex flex-col gap-1">
            {problems.map(({ url, message }) => (
              <li key={url + message} className="wrap-anywhere">
                {url}{" "}
                <span className="text-muted">
                  <Message>{message}</Message>
                </span>
              </li>
            ))}
            {failed > problems.length && <li className="text-muted">and {failed - problems.length} more</li>}
          </ul>
        </details>
      )}
    </>
  );
}
