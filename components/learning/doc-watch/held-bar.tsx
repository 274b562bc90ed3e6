import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerform } from "@/components/data/operations";
import { useFleet } from "@/components/data/session";
import { Button, showRefusal } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Key, useKey } from "@/components/ui/keys";
import { useSettling } from "@/components/ui/steady";
import { plural } from "@/lib/model/format";
import type { ChangeView } from "@/lib/model/views/doc-watch";

type Decision = "release" | "dismiss";

/** Decides on the selected pages, or with none selected on the open one. */
export function HeldBar({ pages, ticked }: { pages: ChangeView[]; ticked: boolean }): ReactNode {
  const perform = usePerform();
  const { lanes } = useFleet();
  const [lane, setLane] = useState("");
  const [busy, setBusy] = useState(false);
  const [asked, setAsked] = useState<{ decision: Decision; pages: ChangeView[] }>();
  const settling = useSettling();

  async function decide(decision: Decision, shown: ChangeView[], key?: string): Promise<void> {
    const ids = shown.map(({ id }) => id);
    const assignee = (decision === "release" && lane) || undefined;
    // Whom a card is for matters only when it is released to them.
    const toOwn = decision === "release" && !lane ? shown : [];
    const assignees = Object.fromEntries(toOwn.map((page) => [page.id, page.assignee]));
    await perform("docs.decide", { ids, decision, assignee, seen: { assignees } }, key);
    toast.success(`${decision === "release" ? "Released" : "Dismissed"} ${plural(ids.length, "card")}`, { id: "docs" });
  }
  function press(decision: Decision): void {
    if (busy || settling) return;
    if (pages.length > 1) {
      setAsked({ decision, pages });
      return;
    }
    setBusy(true);
    decide(decision, pages)
      .catch(showRefusal)
      .finally(() => setBusy(false));
  }
  useKey("r", () => press("release"));
  useKey("d", () => press("dismiss"));

  const assignees = new Set(pages.map(({ assignee }) => assignee));
  const own = assignees.has(null) ? "Choose a lane" : `To ${[...assignees].join(", ")}`;
  const releasing = asked?.decision === "release";
  return (
    <div className="panel sticky bottom-0 flex flex-wrap items-center gap-2 p-2 shadow-lg">
      <p role="status" className="min-w-0 flex-1 truncate ps-1 font-medium max-md:basis-full">
        {ticked ? `${pages.length} selected` : <bdi>{pages[0]?.title}</bdi>}
      </p>
      <div className="min-w-0 max-md:flex-1 md:w-44">
        <select aria-label="Lane" className="control" value={lane} onChange={(event) => setLane(event.target.value)}>
          <option value="">{own}</option>
          {lanes.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <Button busy={busy} onClick={() => press("dismiss")}>
        Dismiss <Key>d</Key>
      </Button>
      <Button look="primary" busy={busy} onClick={() => press("release")}>
        Release <Key>r</Key>
      </Button>
      {asked && (
        <FormDialog
          title={`${releasing ? "Release" : "Dismiss"} ${plural(asked.pages.length, "card")}`}
          description={
            releasing
              ? `Each starts a run on ${lane || "its lane"}. What a worker proposes still needs approval.`
              : "They are archived. A page gets a new card only if it changes again."
          }
          verb={releasing ? "Release" : "Dismiss"}
          danger={!releasing}
          submit={(_values, key) => decide(asked.decision, asked.pages, key)}
          onClose={() => setAsked(undefined)}
          draft={false}
        >
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and a keyboard must be able to do that. */}
          <ul aria-label="Pages" tabIndex={0} className="max-h-48 overflow-y-auto rounded-md bg-sunken px-3 py-2">
            {asked.pages.map(({ id, title, url }) => (
              <li key={id} className="truncate">
                <bdi>{title}</bdi> <span className="text-muted text-xs">{new URL(url).pathname}</span>
              </li>
            ))}
          </ul>
        </FormDialog>
      )}
    </div>
  );
}
