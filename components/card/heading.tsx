import { Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import { Markdown } from "@/components/ui/markdown";
import { Editable } from "./editable";
import { useEdit } from "./use-edit";

/** The title and the details, each edited in place. */
export function Heading({ card }: { card: CardDetails }): ReactNode {
  const { id, title, body, status } = card.task;
  const edits = card.moves.includes("edit");
  const edit = useEdit(id);
  const hint = status === "running" ? "A worker that has started does not see the change. Steer it with a note." : "";
  return (
    <>
      <Editable
        seen={{ title }}
        draft={`title:${id}`}
        submit={edit((values) => ({ title: values.text("title") }))}
        shown={(opener) => (
          <div className="flex items-start gap-3">
            <h1
              dir="auto"
              className="wrap-anywhere min-w-0 flex-1 font-semibold text-xl tracking-tight"
              onDoubleClick={edits ? opener.onClick : undefined}
            >
              {title}
            </h1>
            {edits && (
              <Button look="quiet" aria-label="Edit the title" data-card-key="e" {...opener}>
                <Pencil />
              </Button>
            )}
          </div>
        )}
      >
        <TextField
          name="title"
          label="Title"
          hideLabel
          hint={hint}
          className="control font-semibold text-xl"
          defaultValue={title.replace(/[\r\n]+/g, " ")}
          required
        />
      </Editable>
      <Editable
        seen={{ body }}
        draft={`body:${id}`}
        submit={edit((values) => ({ body: values.optional("body") ?? null }))}
        shown={(opener) =>
          body ? (
            <div className="flex items-start gap-3">
              <div className="min-w-0 flex-1">
                <Markdown text={body} />
              </div>
              {edits && (
                <Button look="quiet" aria-label="Edit the details" data-card-key="d" {...opener}>
                  <Pencil />
                </Button>
              )}
            </div>
          ) : (
            edits && (
              <Button look="quiet" className="-ms-2 self-start font-normal" data-card-key="d" {...opener}>
                <Plus /> Add details
              </Button>
            )
          )
        }
      >
        <TextArea
          name="body"
          markdown
          label="Details"
          hideLabel
          hint={hint}
          className="field-sizing-content max-h-[60vh] min-h-32"
          defaultValue={body ?? ""}
        />
      </Editable>
    </>
  );
}
