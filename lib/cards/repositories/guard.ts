import { quoted } from "@/lib/model/seen";
import type { RepositoryView } from "@/lib/model/views/repositories";
import type { SeenGuard } from "@/lib/platform/context";
import { toRepositoryView } from "./list";
import { loadRepository } from "./store";

function gateNames(gates: unknown): string {
  const named = Array.isArray(gates) ? (gates as Partial<RepositoryView["gates"][number]>[]) : [];
  return quoted(named.map((gate) => gate?.name ?? `${gate?.command} (${gate?.timeout_seconds}s)`).join(", "));
}

/** `locations` has the places by host, and without what a host's next look at one changes. */
export const repositoryGuard: SeenGuard<{ name: string }> = {
  async look(ctx, { name }) {
    const view = await toRepositoryView(ctx, await loadRepository(ctx, name));
    const locations = Object.fromEntries(view.places.map(({ host, location }) => [host, location]));
    return { subject: `The repository "${name}"`, facts: { ...view, locations } };
  },
  says: {
    gates: ({ saw, now }) =>
      gateNames(saw) === gateNames(now)
        ? "one of its gates has been edited"
        : `its gates were ${gateNames(saw)}, and are now ${gateNames(now)}`,
    locations: ({ now }) =>
      Object.entries(now ?? {})
        .map(([host, location]) =>
          location ? `its place on ${host} is now ${location}` : `it has no place on ${host}`,
        )
        .join("; "),
  },
};
