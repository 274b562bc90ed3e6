import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useFleet } from "@/components/data/session";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { Command } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { LOCAL_HOST } from "@/lib/model/access";
import type { RepositoryView } from "@/lib/model/views/repositories";
import { HostField, hostLabel, LocationField, useLiveHosts } from "./fields";

interface PlaceProps {
  repository: RepositoryView;
  place: RepositoryView["places"][number];
}

export function PlaceRow({ repository, place }: PlaceProps): ReactNode {
  const { host, location, problem, checked_at } = place;
  const state = useFleet().hosts.find(({ name }) => name === host)?.state;
  const badges = (
    <>
      {host === repository.home && <Badge tone="accent">Home</Badge>}
      {state === "absent" && <Badge tone="warn">Absent</Badge>}
      {state === "revoked" && <Badge tone="danger">Revoked</Badge>}
      {checked_at === null && <Badge tone="warn">Not checked yet</Badge>}
    </>
  );
  const detail = (
    <>
      <Command>{location}</Command>
      {problem && <p className="text-danger">{problem}</p>}
    </>
  );
  return (
    <Row name={host === LOCAL_HOST ? "The server" : host} badges={badges} detail={detail}>
      <PlaceActions repository={repository} place={place} isRevoked={state === "revoked"} />
    </Row>
  );
}

function PlaceActions({ repository, place, isRevoked }: PlaceProps & { isRevoked: boolean }): ReactNode {
  const perform = usePerform();
  const { name, home, method } = repository;
  const { host, location, problem } = place;
  const locations = { [host]: location };
  const where = `${name} on ${hostLabel(host)}`;
  const unmoved = method === "merge" ? ` What was merged on ${hostLabel(home)} is not copied: pull it first.` : "";
  return (
    <>
      {!isRevoked && (
        <FormButton
          button={{
            look: problem ? "plain" : "quiet",
            children: "Change",
            "aria-label": `Change the place of ${where}`,
          }}
          title={`Where is ${where}?`}
          description="The host looks there again, even if you change nothing. No file is moved."
          verb="Save"
          draft={`place:${name}:${host}`}
          seen={{ locations }}
          submit={(values, key) =>
            perform("repos.update", { name, host, location: values.text("location"), seen: values.seen }, key)
          }
        >
          <LocationField current={location} />
        </FormButton>
      )}
      {host !== home && !isRevoked && (
        <FormButton
          button={{ look: "quiet", children: "Make home", "aria-label": `Make home: ${where}` }}
          title={`Make ${hostLabel(host)} the home of ${name}`}
          description={`Work from every host then lands through ${location}.${unmoved}`}
          verb="Make home"
          draft={false}
          seen={{ home, locations }}
          submit={({ seen }, key) => perform("repos.update", { name, home: host, seen }, key)}
        />
      )}
      {host !== home && (
        <FormButton
          button={{ look: "quiet", children: "Remove", "aria-label": `Remove the place of ${where}` }}
          title={`Remove the place of ${where}`}
          description="That host then gets its commits from the home. No file is touched."
          verb="Remove"
          danger
          draft={false}
          seen={{ locations }}
          submit={({ seen }, key) => perform("repos.removePlace", { name, host, seen }, key)}
        />
      )}
    </>
  );
}

export function AddPlaceButton({ repository: { name, named, places } }: { repository: RepositoryView }): ReactNode {
  const perform = usePerform();
  const hosts = useLiveHosts().filter((host) => !places.some((place) => place.host === host));
  return (
    <FormButton
      button={{ look: "quiet", children: "Add a place" }}
      offered={hosts.length > 0 && named}
      title={`Add a place for ${name}`}
      description="A host needs none to work on it: without one, it gets the commits from the home."
      verb="Add"
      draft={`new-place:${name}`}
      submit={(values, key) =>
        perform("repos.add", { name, host: values.text("host"), location: values.text("location") }, key)
      }
    >
      <HostField hosts={hosts} />
      <LocationField />
    </FormButton>
  );
}
