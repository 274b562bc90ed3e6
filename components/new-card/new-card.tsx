"use client";

import { Lock, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { PriorityAndTenant } from "@/components/card/edit";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { AssigneeField } from "@/components/fleet/assignee-field";
import { boardPath, cardPath } from "@/components/shell/paths";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Checkbox, MoreOptions, TextArea, TextField } from "@/components/ui/fields";
import { FileButton } from "@/components/ui/file-button";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { FormValues } from "@/components/ui/form-values";
import { Empty, Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { formatBytes } from "@/lib/model/format";
import type { BoardView } from "@/lib/model/views/fleet";
import { type Draft, draftOf, fileCard } from "./file-card";
import { Outlook } from "./outlook";
import { ProofFields } from "./proof-fields";

export function NewCard({ board }: { board: BoardView }): ReactNode {
  const router = useRouter();
  const perform = usePerform();
  const [files, setFiles] = useState<File[]>([]);
  const [draft, setDraft] = useState<Draft>({ board: board.slug, title: "" });
  const alwaysReviewed = board.policy.review === "always";
  if (!useCan("create") || board.archived) {
    return (
      <Empty icon={Lock} title="You cannot add cards here">
        {board.archived
          ? "This board is archived. An admin can restore it."
          : "That takes the role member. Ask an admin for it."}
      </Empty>
    );
  }
  const submit: Submit = async (values, key) =>
    router.push(cardPath(await fileCard(perform, draftOf(board.slug, values), files, key)));
  return (
    <Page title="New card" narrow actions={<bdi className="text-muted">{board.name}</bdi>}>
      <Form
        submit={submit}
        after="leave"
        onChange={(event) => setDraft(draftOf(board.slug, new FormValues(event.currentTarget)))}
        className="panel flex flex-col gap-4 p-4 md:p-5"
      >
        <TextField name="title" label="What do you want done?" placeholder="A short title" required autoFocus />
        <TextArea
          name="body"
          label="Details"
          rows={6}
          placeholder="Background, links, and how to tell that it is done. Markdown works."
        />
        <AssigneeField
          name="assignee"
          label="Who should do it?"
          nobody={
            board.policy.default_assignee ? `The usual: ${board.policy.default_assignee}` : "Let someone else decide"
          }
        />
        <Checkbox
          name="review"
          label="A reviewer must approve the result"
          hint={alwaysReviewed && "This board asks that of every card."}
          defaultChecked={alwaysReviewed}
          disabled={alwaysReviewed}
        />
        <div className="flex flex-wrap items-center gap-2">
          <FileButton
            onFiles={(added) =>
              setFiles([...files.filter((file) => !added.some(({ name }) => name === file.name)), ...added])
            }
          >
            Attach files
          </FileButton>
          {files.map((file) => (
            <Button
              key={file.name}
              look="quiet"
              aria-label={`Remove ${file.name}`}
              className="max-w-full"
              onClick={() => setFiles(files.filter((other) => other !== file))}
            >
              <bdi className="truncate text-ink">{file.name}</bdi> {formatBytes(file.size)} <X />
            </Button>
          ))}
        </div>
        <ProofFields board={board} goalMode={draft.goal_mode} />
        <MoreOptions>
          <PriorityAndTenant />
          <TextField
            name="parents"
            label="Cards to wait for"
            placeholder="t_1a2b3c4d, t_5e6f7a8b"
            hint="Their ids. This card starts when they are done, with their results in hand."
          />
          <TextField
            name="repository"
            label="Git repository"
            placeholder={board.default_workdir ?? "/path/on/the/server"}
            hint="The work is done on a branch of its own, in a worktree of this repository."
          />
          <Checkbox name="triage" label="Hold it in triage" hint="Nothing starts until an orchestrator releases it." />
        </MoreOptions>
        <FormError />
        <div className="flex flex-wrap items-center justify-end gap-2 border-t pt-4">
          <Outlook draft={draft} board={board} />
          <Link href={boardPath(board.slug)} className={buttonClass()}>
            Cancel
          </Link>
          <SubmitButton>Create card</SubmitButton>
        </div>
      </Form>
    </Page>
  );
}
