import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execute, type Install } from "./install";

/** A real git repository in the scratch folder, with one commit on main. */
export async function makeRepository(muster: Install, name: string, files: Record<string, string>) {
  const path = muster.makeFolder(name);
  async function git(...args: string[]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
    const { code, stdout, stderr } = await execute("git", [...identity, ...args], { cwd: path, env: muster.env });
    if (code !== 0) throw new Error(`git ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }
  function put(file: string, content: string) {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
  }
  for (const [file, content] of Object.entries(files)) put(file, content);
  await git("init", "-b", "main");
  await git("add", ".");
  await git("commit", "-m", "Begin");
  return { path, git, put };
}
