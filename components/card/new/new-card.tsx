"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { PriorityAndTenant } from "@/components/card/edit";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { CannotFile, FilingForm } from "@/components/requests/filing-form";
import { MyRequestsLink, OtherForms } from "@/components/requests/other-forms";
import { SimilarCards } from "@/components/requests/similar";
import { AssigneeField } from "@/components/shared/assignee-field";
import { type Draft, draftOf } from "@/components/shared/card-input";
import { HostLabelsField, useHasHostChoice } from "@/components/shared/labels-field";
import { Outlook } from "@/components/shared/outlook";
import { useNamedRepositories } from "@/components/shared/repository-field";
import { showWarnings } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Checkbox, MoreOptions, TextArea, TextField } from "@/components/ui/fields";
import { SubmitButton } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { boardPath, cardPath } from "@/lib/model/paths";
import type { BoardView } from "@/lib/model/views/fleet";
import { ProofFields } from "./proof-fields";
import { PathField, RepositoryChoice } from "./workspace-fields";

export function NewCard({ board }: { board: BoardView }): ReactNode {
  const router = useRouter();
  const perform = usePerform();
  const [draft, setDraft] = useState<Draft>({ board: board.slug, title: "" });
  const hasHosts = useHasHostChoice();
  const hasRepositories = useNamedRepositories().length > 0;
  const alwaysReviewed = board.policy.review === "always";
  if (!useCan("create") || board.archived) return <CannotFile board={board} />;

  async function file(values: FormValues, uploads: number[], key: string): Promise<void> {
    const card = await perform("cards.createWithFiles", { ...draftOf(board.slug, values), uploads }, key);
    showWarnings(card.warnings);
    router.push(cardPath(card));
  }
  const footer = (
    <>
      <Outlook draft={draft} board={board} />
      <Link href={boardPath(board.slug)} className={buttonClass()}>
        Cancel
      </Link>
      <SubmitButton>Create card</SubmitButton>
    </>
  );
  return (
    <Page title="New card" narrow actions={<MyRequestsLink board={board} />}>
      <FilingForm
        name={`card:${board.slug}`}
        onValues={(values) => setDraft(draftOf(board.slug, values))}
        file={file}
        footer={footer}
      >
        <TextField name="title" label="What do you want done?" placeholder="A short title" required autoFocus />
        <SimilarCards board={board.slug} text={draft.title} />
        <TextArea
          name="body"
          label="Details"
          rows={6}
          markdown
          placeholder="Background, links, and how to tell that it is done. Markdown works."
        />
        <AssigneeField
          name="assignee"
          label="Who should do it?"
          nobody={
            board.policy.default_assignee ? `The usual: ${board.policy.default_assignee}` : "Let someone else decide"
          }
        />
        {hasRepositories && <RepositoryChoice board={board} byPath={draft.workspace_kind === "worktree"} />}
        <Checkbox
          name="review"
          label="A reviewer must approve the result"
          hint={alwaysReviewed && "This board asks that of every card."}
          defaultChecked={alwaysReviewed}
          disabled={alwaysReviewed}
        />
        <ProofFields board={board} goalMode={draft.goal_mode} />
        <MoreOptions>
          <PriorityAndTenant />
          <TextField
            name="parents"
            label="Cards to wait for"
            placeholder="t_1a2b3c4d, t_5e6f7a8b"
            hint="Their ids. This card starts when they are done, with their results in hand."
          />
          {!hasRepositories && <PathField board={board} />}
          {hasHosts && <HostLabelsField />}
          <Checkbox name="triage" label="Hold it in triage" hint="Nothing starts until an orchestrator releases it." />
        </MoreOptions>
      </FilingForm>
      <OtherForms board={board.slug} />
    </Page>
  );
}
