"use client";

import clsx from "clsx";
import { type ComponentProps, lazy, type ReactNode, Suspense, useId } from "react";
import { useFieldAtFault } from "./form";
import { useInteractive } from "./use-armed";

const MarkdownPreview = lazy(() => import("./markdown-preview"));

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
  hideLabel?: boolean;
}

interface Worded extends Labelled {
  /** The text will be shown as Markdown, so the field previews it. */
  markdown?: boolean;
}

interface ControlProps {
  id: string;
  name: string;
  "aria-invalid"?: true;
  "aria-describedby"?: string;
}

function Field({
  name,
  label,
  hint,
  hideLabel,
  markdown,
  control,
}: Worded & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const interactive = useInteractive();
  const invalid = useFieldAtFault() === name;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium"}>
        {label}
      </label>
      {control({ id, name, "aria-invalid": invalid || undefined, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
      <Suspense>{markdown && interactive && <MarkdownPreview of={id} />}</Suspense>
    </div>
  );
}

export function TextField({
  name,
  label,
  hint,
  hideLabel,
  markdown,
  ...input
}: Worded & ComponentProps<"input">): ReactNode {
  return (
    <Field
      {...{ name, label, hint, hideLabel, markdown }}
      control={(props) => <input dir="auto" autoComplete="off" className="control" {...props} {...input} />}
    />
  );
}

export function TextArea({
  name,
  label,
  hint,
  hideLabel,
  markdown,
  className,
  ...area
}: Worded & ComponentProps<"textarea">): ReactNode {
  return (
    <Field
      {...{ name, label, hint, hideLabel, markdown }}
      control={(props) => <textarea dir="auto" rows={4} className={clsx("control", className)} {...props} {...area} />}
    />
  );
}

export function SelectField({
  name,
  label,
  hint,
  hideLabel,
  ...select
}: Labelled & ComponentProps<"select">): ReactNode {
  return (
    <Field
      {...{ name, label, hint, hideLabel }}
      control={(props) => <select className="control" {...props} {...select} />}
    />
  );
}

/** The options of a select, from their values to their labels. */
export function Options({ of }: { of: Record<string, string> }): ReactNode {
  return Object.entries(of).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Checkbox({ label, hint, ...input }: Omit<Labelled, "hideLabel"> & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className="flex items-start gap-2">
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 size-4 shrink-0 accent-action"
        {...input}
      />
      <div className="min-w-0">
        <label htmlFor={id} dir="auto" className="wrap-anywhere">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-muted text-xs">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

export function FieldGroup({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      {children}
    </fieldset>
  );
}

export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-4 sm:grid-cols-2">{children}</div>;
}

export function MoreOptions({ children }: { children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit rounded text-muted hover:text-ink">More options</summary>
      <div className="mt-4 flex flex-col gap-4">{children}</div>
    </details>
  );
}
