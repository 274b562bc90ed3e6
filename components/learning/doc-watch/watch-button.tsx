import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { BoardField } from "@/components/shared/board-field";
import { LaneField } from "@/components/shared/lane-field";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, FieldRow, MoreOptions, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { DOC_LIMITS } from "@/lib/model/doc-watch";

export function WatchButton(): ReactNode {
  const perform = usePerform();
  const submit: Submit = (values, key) => {
    const input = {
      board: values.text("board"),
      url: values.text("url"),
      prefix: values.optional("prefix"),
      assignee: values.optional("assignee"),
      max_pages: values.number("max_pages"),
      max_seconds: values.optional("max_seconds"),
      baseline: values.checked("baseline"),
    };
    return perform("docs.scan", input, key);
  };
  return (
    <FormButton
      button={{ look: "primary", children: "Watch a site" }}
      title="Watch a documentation site"
      description="Muster reads it now. No worker sees a page until a reviewer releases its card."
      verb="Read it"
      draft="watch-site"
      submit={submit}
    >
      <TextField name="url" label="URL" inputMode="url" hint="The landing page, a sitemap or a feed." required />
      <BoardField />
      <LaneField name="assignee" label="Lane for released cards" none="Choose when releasing" />
      <Checkbox name="baseline" label="Only later changes" hint="Stores the pages as they are, and makes no cards." />
      <MoreOptions>
        <TextField name="prefix" label="Prefix" hint="Only pages under it are read. Left blank, the URL's folder." />
        <FieldRow>
          <TextField name="max_pages" label="Most pages" type="number" min={1} placeholder={`${DOC_LIMITS.pages}`} />
          <TextField name="max_seconds" label="Longest scan" placeholder="15m" />
        </FieldRow>
      </MoreOptions>
    </FormButton>
  );
}
