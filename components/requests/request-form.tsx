"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerform, useSeeded } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { Outlook } from "@/components/shared/outlook";
import { TextArea, TextField } from "@/components/ui/fields";
import { SubmitButton } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { Page } from "@/components/ui/layout";
import { DONE_WHEN, type FormView } from "@/lib/model/forms";
import type { BoardView } from "@/lib/model/views/fleet";
import { CannotFile, FilingForm } from "./filing-form";
import { MyRequestsLink, OtherForms } from "./other-forms";
import { answersOf, QuestionField } from "./question-field";
import { SimilarCards } from "./similar";

export function TemplateForm({ name, board }: { name: string; board: BoardView }): ReactNode {
  return <RequestForm board={board} form={useSeeded("forms.show", { name })} />;
}

/** A teammate's form: a template's questions, or with none the default's two. */
export function RequestForm({ board, form }: { board: BoardView; form?: FormView }): ReactNode {
  const router = useRouter();
  const perform = usePerform();
  const [wanted, setWanted] = useState("");
  if (!useCan("create") || board.archived) return <CannotFile board={board} />;

  async function file(values: FormValues, uploads: number[], key: string): Promise<void> {
    const request = { what: values.text("what"), uploads };
    await (form
      ? perform("forms.submit", { ...request, name: form.name, answers: answersOf(form.fields, values) }, key)
      : perform("requests.create", { ...request, board: board.slug, done_when: values.optional("done_when") }, key));
    toast.success("Your request was sent");
    router.push("/requests");
  }

  const what = { name: "what", label: "What do you want done?", required: true, autoFocus: true };
  const lane = form?.lane ?? null;
  return (
    <Page title={form?.title ?? "New request"} narrow actions={<MyRequestsLink board={board} />}>
      {form?.description && (
        <p dir="auto" className="wrap-anywhere -mt-2 whitespace-pre-wrap text-muted">
          {form.description}
        </p>
      )}
      <FilingForm
        name={form ? `form:${form.name}` : `request:${board.slug}`}
        onValues={(values) => setWanted(values.text("what"))}
        file={file}
        footer={
          <>
            <Outlook draft={{ assignee: lane, triage: lane === null }} board={board} />
            <SubmitButton>Send request</SubmitButton>
          </>
        }
      >
        {form ? (
          <TextField {...what} placeholder="In a few words" />
        ) : (
          <TextArea {...what} placeholder="Say it in a line, then add any background or links." rows={5} markdown />
        )}
        <SimilarCards board={board.slug} text={wanted} />
        {form ? (
          form.fields.map((question) => <QuestionField key={question.key} question={question} />)
        ) : (
          <TextArea name={DONE_WHEN.key} label={DONE_WHEN.label} hint={DONE_WHEN.help} rows={3} markdown />
        )}
      </FilingForm>
      {!form && <OtherForms board={board.slug} />}
    </Page>
  );
}
