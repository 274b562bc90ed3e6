import { useMe } from "@/components/data/session";
import type { JobView } from "@/lib/model/views/jobs";

export function useMayAuthor(): boolean {
  return useMe().permissions.some((permission) => permission === "create" || permission === "route");
}

/** Whoever asked for a job may change it until it is confirmed. */
export function useMayEdit(job: JobView): boolean {
  const { name, permissions } = useMe();
  if (job.state === "removed") return false;
  return permissions.includes("route") || (job.state === "pending" && job.created_by === name);
}
