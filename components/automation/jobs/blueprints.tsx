"use client";

import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSeeded } from "@/components/data/operations";
import { blueprintPath } from "@/components/shared/job-address";
import { useInteractive } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { SelectField, TextField } from "@/components/ui/fields";
import { Command, Empty, Page, Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Notice } from "@/components/ui/notice";
import type { BlueprintProblem, BlueprintView } from "@/lib/model/views/blueprints";
import { BlueprintForm } from "./blueprint-form";

export function Blueprints({ picked }: { picked?: string }): ReactNode {
  const { blueprints, problems } = useSeeded("blueprints.list", {});
  const blueprint = blueprints.find(({ key }) => key === picked);
  if (blueprint) return <BlueprintForm key={blueprint.key} blueprint={blueprint} />;
  const back = (
    <Link href="/cron" className={buttonClass()}>
      All jobs
    </Link>
  );
  return (
    <Page title="Blueprints" actions={back}>
      {picked && <Notice tone="warn">No blueprint is named “{picked}”. Pick one of these.</Notice>}
      <Catalogue blueprints={blueprints} />
      {problems.length > 0 && <Problems problems={problems} />}
    </Page>
  );
}

const heading = (category: string): string => category.charAt(0).toUpperCase() + category.slice(1);

function Catalogue({ blueprints }: { blueprints: BlueprintView[] }): ReactNode {
  const [query, setQuery] = useState("");
  const [only, setOnly] = useState("");
  const disabled = !useInteractive();
  const words = query.toLowerCase().split(/\s+/);
  const matches = blueprints.filter(({ key, title, description, category }) => {
    const text = `${key} ${title} ${description}`.toLowerCase();
    return (!only || category === only) && words.every((word) => text.includes(word));
  });
  const categoriesOf = (some: BlueprintView[]): string[] => [...new Set(some.map(({ category }) => category))];
  return (
    <>
      <div className="grid grid-cols-[1fr_auto] gap-2">
        <TextField
          name="query"
          label="Search blueprints"
          hideLabel
          type="search"
          placeholder="Search"
          disabled={disabled}
          onChange={({ target }) => setQuery(target.value)}
        />
        <SelectField
          name="category"
          label="Category"
          hideLabel
          disabled={disabled}
          onChange={({ target }) => setOnly(target.value)}
        >
          <option value="">All categories</option>
          {categoriesOf(blueprints).map((category) => (
            <option key={category} value={category}>
              {heading(category)}
            </option>
          ))}
        </SelectField>
      </div>
      {matches.length === 0 && (
        <Empty icon={SearchX} title="No blueprint matches">
          Try another word or category.
        </Empty>
      )}
      {categoriesOf(matches).map((category) => (
        <Section key={category} title={heading(category)}>
          <ul className="grid gap-2 sm:grid-cols-2 lg:grid-cols-3">
            {matches
              .filter((blueprint) => blueprint.category === category)
              .map((blueprint) => (
                <Tile key={blueprint.key} blueprint={blueprint} />
              ))}
          </ul>
        </Section>
      ))}
    </>
  );
}

function Tile({ blueprint: { key, title, description, needs, source } }: { blueprint: BlueprintView }): ReactNode {
  return (
    <li className="min-w-0">
      <Link href={blueprintPath(key)} className="panel wrap-anywhere flex h-full flex-col gap-1 p-3.5 hover:bg-sunken">
        <span className="flex items-start gap-1.5">
          <bdi className="flex-1 font-medium">{title}</bdi>
          {source !== "built-in" && <Badge>{heading(source)}</Badge>}
          {needs === null && <Badge>No model</Badge>}
        </span>
        <bdi className="line-clamp-3 text-muted text-xs">{description}</bdi>
      </Link>
    </li>
  );
}

function Problems({ problems }: { problems: BlueprintProblem[] }): ReactNode {
  return (
    <Section title="Files that could not be read">
      <Rows>
        {problems.map(({ file, cause }) => (
          <li key={file + cause} className="wrap-anywhere px-3.5 py-2.5">
            <Command>{file}</Command>
            <p dir="auto" className="mt-1 text-muted">
              {cause}
            </p>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
