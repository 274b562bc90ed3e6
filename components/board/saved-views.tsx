import { Bookmark, Check, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { Button, showRefusal } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { type ViewSettings, viewQuery } from "@/lib/model/board-view";
import { showView } from "./use-view";

export function SavedViews({ board, view }: { board: string; view: ViewSettings }): ReactNode {
  const perform = usePerform();
  const views = useOperation("views.list", { board }).data ?? [];
  const [naming, setNaming] = useState(false);
  const current = views.find((saved) => viewQuery(saved.settings) === viewQuery(view));
  const trigger = (
    <Button look="quiet" aria-label={current ? `Views: ${current.name}` : "Views"}>
      <Bookmark className={current && "fill-current text-accent"} />
      <bdi className="max-w-32 truncate">{current?.name ?? "Views"}</bdi>
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        {views.map((saved) => (
          <MenuItem key={saved.name} onSelect={() => showView(saved.settings)}>
            <bdi className="flex-1 truncate">{saved.name}</bdi>
            {saved === current && <Check />}
          </MenuItem>
        ))}
        {views.length > 0 && <MenuSeparator />}
        <MenuItem onSelect={() => setNaming(true)}>
          <Plus /> Save this view…
        </MenuItem>
        {current && (
          <MenuItem onSelect={() => perform("views.remove", { board, name: current.name }).catch(showRefusal)}>
            <Trash2 /> Remove this view
          </MenuItem>
        )}
      </Menu>
      {naming && (
        <FormDialog
          title="Save this view"
          description="Its filters and layout are kept for you alone. A name that you have used replaces that view."
          verb="Save"
          draft={`board:view:${board}`}
          onClose={() => setNaming(false)}
          submit={(values, key) => perform("views.save", { board, name: values.text("name"), ...view }, key)}
        >
          <TextField name="name" label="Name" required autoFocus />
        </FormDialog>
      )}
    </>
  );
}
