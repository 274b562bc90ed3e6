import { clip } from "@/lib/model/format";
import type { Berth } from "./child";
import type { DriverSetting } from "./driver";
import type { RunLink } from "./run-link";
import type { Workplace } from "./workplace";

export function driverSettingFor(link: RunLink, place: Workplace, takeBerth: () => Berth): DriverSetting {
  const { host, ref, assignment, output, tree } = link;
  return {
    assignment,
    workspace: place.workspace,
    runFolder: place.ownFolder,
    pluginsFolder: host.home.path("plugins"),
    env: place.env,
    confinement: place.sandbox.inForce,
    output,
    tree,
    async spawn(program, args, env) {
      const { watch } = link;
      // A driver that was slow to start may get here after the sweep.
      if (!watch.isOpen || watch.swept) throw new Error("the run has ended");
      const child = await takeBerth().start(program, args, env);
      // The sweep may have come and gone while the sandbox started.
      if (watch.swept) await link.sweep();
      host.client
        .call("runner.spawned", { ...ref, ...child.identity })
        .catch(link.warn("could not record a worker's pid"));
      return child;
    },
    askPermission: (action) => askPermission(link, output.redactor.value(action)),
    async reportUsage(usage) {
      await host.client.call("runner.usage", { ...ref, ...usage }).catch(link.warn("could not record a run's usage"));
    },
  };
}

async function askPermission(link: RunLink, action: { title: string; detail: string }): Promise<boolean> {
  const { host, ref, output, watch } = link;
  const title = clip(action.title, 1000);
  const policy = link.assignment.lane.config.permissions;
  if (policy !== "ask") {
    await output.note(`${policy === "allow" ? "Allowed" : "Denied"} by the lane's policy: ${title}`);
    return policy === "allow";
  }
  try {
    await output.note(`Waiting for a person to allow: ${title}`);
    // An action too large to show whole is refused by the board, and so denied.
    const { ask_id: id } = await host.client.call("runner.ask", { ...ref, title, detail: action.detail });
    const allowed = await watch.answerTo(id);
    await output.note(`${allowed ? "Allowed" : "Not allowed"}: ${title}`);
    return allowed;
  } catch (error) {
    link.warn("could not ask for permission, so it was denied")(error);
    return false;
  }
}
