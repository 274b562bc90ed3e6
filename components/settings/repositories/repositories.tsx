import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Command, Empty, Section } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { firstLine } from "@/lib/model/format";
import type { LandMethod } from "@/lib/model/repositories";
import type { RepositoryView } from "@/lib/model/views/repositories";
import { HostField, LocationField, SettingFields, useLiveHosts } from "./fields";
import { AddPlaceButton, PlaceRow } from "./places";
import { repositoryEdits, repositorySeen, settingsOf } from "./values";

const LANDS: Record<LandMethod, string> = {
  merge: "Merges into",
  push: "Pushes to",
  "pull-request": "Opens a pull request for",
};

const NONE: RepositoryView[] = [];

export function Repositories(): ReactNode {
  const query = useOperation("repos.list", {});
  const repositories = query.data;
  const { props, rows } = useSteadyList(repositories ?? NONE, ({ name }) => name);
  return (
    <Section title="Repositories" actions={<AddButton />}>
      {!repositories && <Pending query={query} />}
      {repositories && rows.length === 0 && (
        <Empty icon={FolderGit2} title="No repositories yet">
          Add a git repository, and cards can name it. Each worker gets a private checkout, and your branch changes only
          when approved work lands.
        </Empty>
      )}
      <div className="flex flex-col gap-2" {...props}>
        {rows.map(({ key, entry, gone }) => (
          <Steady key={key} identity={[key, entry.named, entry.home, entry.places.length].join()} gone={gone}>
            <RepositoryPanel repository={entry} />
          </Steady>
        ))}
      </div>
    </Section>
  );
}

/** With `met`, it names a repository that Muster knows only through a card's path. */
function AddButton({ met }: { met?: RepositoryView }): ReactNode {
  const perform = usePerform();
  const hosts = useLiveHosts();
  const submit: Submit = (values, key) => {
    const place = { location: values.text("location"), host: values.optional("host") ?? met?.home };
    return perform("repos.add", { name: values.text("name"), ...place, ...settingsOf(values) }, key);
  };
  return (
    <FormButton
      button={{ children: met ? "Name it" : "Add a repository" }}
      title="Add a repository"
      description="Anyone who creates a card can pick it. Its host checks it before it is saved."
      verb="Add"
      draft={met ? `name-repository:${met.name}` : "new-repository"}
      submit={submit}
    >
      <TextField name="name" label="Name" placeholder="app" autoCapitalize="none" defaultValue={met?.name} required />
      {hosts.length > 1 && !met && <HostField hosts={hosts} hint="Its home, where work from every host lands." />}
      <LocationField current={met?.places[0]?.location} />
      <SettingFields />
    </FormButton>
  );
}

function RepositoryPanel({ repository }: { repository: RepositoryView }): ReactNode {
  const perform = usePerform();
  const { name, named, places } = repository;
  return (
    <ul aria-label={name} className="panel divide-y overflow-hidden [&>li+li]:bg-sunken">
      <Row name={name} badges={!named && <Badge>Met through a card’s path</Badge>} detail={<Facts {...repository} />}>
        <AddPlaceButton repository={repository} />
        {named ? (
          <FormButton
            button={{ children: "Edit" }}
            title={`Edit ${name}`}
            description="Cards that have started keep their target. New gates apply to new cards, and to every landing."
            verb="Save"
            draft={`repository:${name}`}
            seen={repositorySeen(repository)}
            submit={(values, key) => perform("repos.update", { name, ...repositoryEdits(values) }, key)}
          >
            <SettingFields repository={repository} />
          </FormButton>
        ) : (
          <AddButton met={repository} />
        )}
        <RemoveButton
          subject={{ kind: "repo", name }}
          title={`Remove ${name}`}
          description="Muster forgets it. No file is touched."
          onlyUnused
          seen={{ named, home: repository.home }}
          remove={({ seen }, key) => perform("repos.remove", { name, seen }, key)}
        />
      </Row>
      {places.map((place) => (
        <PlaceRow key={place.host} repository={repository} place={place} />
      ))}
    </ul>
  );
}

function Facts({ name, branch, land, method, setup, copy, gates }: RepositoryView): ReactNode {
  const boards = useBoards().filter((board) => board.default_repo === name && !board.archived);
  const lists = {
    "Set-up": setup ? [setup] : [],
    Copies: copy,
    Gates: gates.map((gate) => gate.name ?? gate.command),
  };
  return (
    <>
      <p>
        {LANDS[method]} {branch ? <Command>{branch}</Command> : "whichever branch is checked out,"} on{" "}
        {land ? "approval" : "request"}
        {boards.length > 0 && ` · the default of ${boards.map((board) => board.name).join(", ")}`}
      </p>
      {Object.entries(lists).map(
        ([label, items]) =>
          items.length > 0 && (
            <p key={label} className="[&>code]:ms-1">
              {label}:
              {items.map((item) => (
                <Command key={item}>{firstLine(item, 80)}</Command>
              ))}
            </p>
          ),
      )}
    </>
  );
}
