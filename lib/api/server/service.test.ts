import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { FakeClock } from "@/lib/testing/clock";
import { Service } from "./service";

function serviceOf(code: string) {
  const clock = new FakeClock();
  const warnings: string[] = [];
  const start = () => spawn(process.execPath, ["-e", code]);
  const service = new Service({ name: "child", graceMs: 1000, start, clock, warn: (line) => warnings.push(line) });
  onTestFinished(() => void service.child.kill("SIGKILL"));
  const delays = () => warnings.map((line) => Number(/again in ([\d.]+) s/.exec(line)?.[1]));
  return { clock, service, warnings, delays };
}

test("a process that keeps crashing waits longer each time, until it has run steadily", async () => {
  const { clock, service, delays } = serviceOf("process.exit(3)");
  service.keepAlive();
  for (const seconds of [0.25, 0.5, 1]) {
    await once(service.child, "close");
    clock.advance(seconds);
  }
  clock.advance(60);
  await once(service.child, "close");
  expect(delays()).toEqual([0.25, 0.5, 1, 0.25]);

  const last = service.child;
  await service.stop();
  clock.advance(60);
  expect(service.child).toBe(last);
});

test("setting the date back does not make a steady process look as if it kept crashing", async () => {
  const { clock, service, delays } = serviceOf("process.exit(3)");
  service.keepAlive();
  await once(service.child, "close");
  clock.advance(0.25);
  clock.advance(60);
  clock.jump(-3600);
  await once(service.child, "close");
  expect(delays()).toEqual([0.25, 0.25]);
});

test("a process that fails its first start is not started again", async () => {
  const { clock, service } = serviceOf("process.exit(3)");
  const first = service.child;
  await once(first, "close");
  clock.advance(60);
  expect(service.child).toBe(first);
});

test("a process that ignores SIGTERM is killed when its grace is over", async () => {
  const { clock, service, warnings } = serviceOf(
    "process.on('SIGTERM', () => {}); process.stdin.resume(); console.log()",
  );
  await once(service.child.stdout, "data");
  const stopped = service.stop();
  clock.advance(1);
  await stopped;
  expect(service.child.signalCode).toBe("SIGKILL");
  expect(warnings).toEqual(["The child did not stop in 1 s. Killing it."]);
});
