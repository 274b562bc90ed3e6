import { isSameProject } from "@/lib/model/repositories";
import { factsOf, RepositoryProblem, type Store } from "@/lib/platform/workspaces";

/**
 * After an import or a restore, another project may lie at a place's path. A place that has been confirmed may since
 * have changed its remote, or have another history checked out, so there the first commit is proof enough.
 */
export async function requireOwnProject({ place, brief }: Store): Promise<void> {
  const { identity, remote, name, host } = brief;
  if (!place || !identity) return;
  const [root] = await place.git.having([identity.root_commit]);
  if (identity.confirmed && root) return;
  // The HEAD of a bare repository may name a branch that is not there.
  const found = await factsOf(place.git, place, root ?? "HEAD", await place.currentBranch());
  const expected = { rootCommit: identity.root_commit, remote };
  if (isSameProject(expected, { rootCommit: found.root_commit, remote: found.remote })) return;
  throw new RepositoryProblem(
    `${brief.location} is another project than ${name}. Say where that is, with \`muster repos set ${name} --location PATH --host ${host}\`.`,
  );
}
