import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { CardLink } from "@/components/shared/card-link";
import { ActionButton, showWarnings } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { FormButton } from "@/components/ui/dialog";
import { Options, SelectField, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { Steady } from "@/components/ui/steady";
import { clip } from "@/lib/model/format";
import { graphPath } from "@/lib/model/paths";

const RELATIONS = { parent: "Waits for", child: "Holds up", related: "Related to" };
const SUGGESTIONS_PER_COLUMN = 100;

export function Links({ card }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const { id, board } = card.task;
  return (
    <Section
      title="Links"
      actions={
        <div className="flex">
          <Link href={graphPath(board, id)} className={buttonClass("quiet")}>
            Graph
          </Link>
          <AddLinkButton id={id} board={board} offered={card.moves.includes("link")} />
        </div>
      }
    >
      {card.links.length === 0 && <p className="text-muted">No linked cards.</p>}
      {Object.entries(RELATIONS).map(([relation, label]) => {
        const links = card.links.filter((link) => (link.kind === "related" ? link.kind : link.side) === relation);
        if (links.length === 0) return null;
        return (
          <div key={relation}>
            <h3 className="text-muted text-xs">{label}</h3>
            <ul>
              {links.map((link) => (
                <li key={link.side + link.id} className="flex min-h-7 items-center gap-2">
                  <StatusIcon status={link.status} />
                  <CardLink
                    card={{ board, id: link.id }}
                    dir="auto"
                    title={link.title}
                    className="min-w-0 flex-1 truncate hover:underline"
                  >
                    {link.title}
                  </CardLink>
                  <span className="sr-only">{STATUS_LOOKS[link.status].label}</span>
                  {link.cancelled && <Badge tone="danger">Cancelled</Badge>}
                  {card.moves.includes("unlink") && (
                    <Steady identity={link.id}>
                      <ActionButton
                        look="quiet"
                        aria-label={`Unlink ${link.id}`}
                        action={() => perform("cards.unlink", pairOf(id, link.id, link.side))}
                      >
                        <X />
                      </ActionButton>
                    </Steady>
                  )}
                </li>
              ))}
            </ul>
          </div>
        );
      })}
    </Section>
  );
}

function pairOf(id: string, other: string, othersSide: string): { id: string; parent: string } {
  return othersSide === "child" ? { id: other, parent: id } : { id, parent: other };
}

function AddLinkButton({ id, board, offered }: { id: string; board: string; offered: boolean }): ReactNode {
  const perform = usePerform();
  const submit: Submit = async (values, key) => {
    const relation = values.text("relation");
    const kind = relation === "related" ? "related" : "gates";
    showWarnings((await perform("cards.link", { ...pairOf(id, values.text("parent"), relation), kind }, key)).warnings);
  };
  return (
    <FormButton
      button={{ look: "quiet", children: "Add link" }}
      title="Link a card"
      description="A card that waits starts only when the other is done. A related card holds nothing up."
      verb="Link"
      offered={offered}
      draft={`link:${id}`}
      submit={submit}
    >
      <SelectField name="relation" label="This card">
        <Options of={RELATIONS} />
      </SelectField>
      <OtherCardField id={id} board={board} />
    </FormButton>
  );
}

function OtherCardField({ id, board }: { id: string; board: string }): ReactNode {
  const list = useId();
  const cards =
    useOperation("boards.snapshot", { board, limit: SUGGESTIONS_PER_COLUMN }, { gcTime: 0 }).data?.cards ?? [];
  return (
    <>
      <TextField
        name="parent"
        label="The other card"
        placeholder="t_1a2b3c4d"
        hint="Type its title to pick it, or paste its id."
        list={list}
        required
      />
      <datalist id={list}>
        {cards
          .filter((other) => other.id !== id)
          .map((other) => (
            <option key={other.id} value={other.id} label={clip(other.title, 80)} />
          ))}
      </datalist>
    </>
  );
}
