import { FolderGit2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { Row } from "@/components/shared/settings-row";
import { DialogButton, FormButton, FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Command, Empty, Section } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { firstLine } from "@/lib/model/format";
import type { LandMethod } from "@/lib/model/repositories";
import type { RepositoryView } from "@/lib/model/views/repositories";
import { HostField, LocationField, SettingFields, useLiveHosts } from "./fields";
import { AddPlaceButton, PlaceRow } from "./places";
import { changedSettings, settingsOf } from "./values";

const LANDS: Record<LandMethod, string> = {
  merge: "Merges into",
  push: "Pushes to",
  "pull-request": "Opens a pull request for",
};

export function Repositories(): ReactNode {
  const query = useOperation("repos.list", {});
  const repositories = query.data;
  return (
    <Section title="Repositories" actions={Boolean(repositories?.length) && <AddButton />}>
      {!repositories && <Pending query={query} />}
      {repositories?.length === 0 && (
        <Empty icon={FolderGit2} title="No repositories yet" actions={<AddButton />}>
          Add a git repository, and cards can name it. Each worker gets a private checkout, and your branch changes only
          when approved work lands.
        </Empty>
      )}
      {repositories?.map((repository) => (
        <RepositoryPanel key={repository.name} repository={repository} />
      ))}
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
          <DialogButton dialog={(onClose) => <EditDialog current={repository} onClose={onClose} />}>Edit</DialogButton>
        ) : (
          <AddButton met={repository} />
        )}
        <FormButton
          button={{ look: "quiet", children: "Remove" }}
          title={`Remove ${name}`}
          description="Muster forgets it, if no card, board, form or job still uses it. No file is touched."
          verb="Remove"
          danger
          submit={(_values, key) => perform("repos.remove", { name }, key)}
        />
      </Row>
      {places.map((place) => (
        <PlaceRow key={place.host} repository={repository} place={place} />
      ))}
    </ul>
  );
}

function EditDialog({ current, onClose }: { current: RepositoryView; onClose: () => void }): ReactNode {
  const perform = usePerform();
  const [repository] = useState(current);
  const { name } = repository;
  return (
    <FormDialog
      title={`Edit ${name}`}
      description="Cards that have started keep their target. New gates apply to new cards, and to every landing."
      verb="Save"
      submit={(values, key) => perform("repos.update", { name, ...changedSettings(values, repository) }, key)}
      onClose={onClose}
    >
      <SettingFields repository={repository} />
    </FormDialog>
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
