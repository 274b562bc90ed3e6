// `npm start`: brings the install and the build up to date, then runs `muster up` with the same arguments.
import { inRoot, run } from "./lib/project.mjs";
import { build, install } from "./lib/steps.mjs";

await install();
await build();
process.exitCode = await run(process.execPath, [inRoot("dist/muster.mjs"), "up", ...process.argv.slice(2)]);
