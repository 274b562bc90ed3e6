import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { downloadText } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

async function site(listener: RequestListener = (_request, response) => response.end("hello")) {
  const server = createServer(listener);
  const seen = { connections: 0 };
  server.on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, seen, port, host: `127.0.0.1:${port}` };
}

async function allowing(listener?: RequestListener) {
  const world = createWorld();
  const { id } = await world.card();
  const served = await site(listener);
  await world.owner.call("network.update", { add: [served.host] });
  const attach = (path = "/") => world.owner.call("attachments.addUrl", { id, url: `http://${served.host}${path}` });
  return { ...served, world, id, attach };
}

test("never connects to a private address, however it is spelt", async () => {
  const { world, id } = await allowing();
  const { port, seen } = await site();
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    await refused(
      world.owner.call("attachments.addUrl", { id, url: `http://${host}:${port}` }),
      "forbidden",
      "not a public",
    );
  }
  await refused(world.owner.call("attachments.addUrl", { id, url: "data:,hello" }), "invalid", "http or https");
  expect(seen.connections).toBe(0);
});

test("checks again at a redirect", async () => {
  const hidden = await site();
  const { attach } = await allowing((_request, response) =>
    response.writeHead(302, { location: `http://${hidden.host}` }).end(),
  );
  await refused(attach(), "forbidden", hidden.host);
  expect(hidden.seen.connections).toBe(0);
});

test("follows five redirects and no more, and names the file after where they end", async () => {
  const { world, attach } = await allowing(({ url = "" }, response) => {
    const left = Number(url.slice(1));
    if (left) response.writeHead(302, { location: left > 1 ? `/${left - 1}` : "/my%20data.csv" }).end();
    else response.writeHead(200, { "content-type": "text/x-rows" }).end("a,b");
  });
  const added = await attach("/5");
  expect(added).toMatchObject({ filename: "my data.csv", content_type: "text/x-rows" });
  expect(await downloadText(world.owner, added.id)).toBe("a,b");
  await refused(attach("/6"), "invalid", "limit of 5");
});

test("keeps nothing of an error page, a body that is cut off, or one without end", async () => {
  const { world, id, attach } = await allowing(({ url }, response) => {
    if (url === "/missing") response.writeHead(404).end("No");
    else if (url === "/cut") response.writeHead(200, { "content-length": 9 }).write("half", () => response.destroy());
    else Readable.from(Array(101).fill(Buffer.alloc(1024 * 1024))).pipe(response);
  });
  await refused(attach("/missing"), "invalid", "answered 404");
  await refused(attach("/cut"), "unavailable", "Could not fetch");
  await refused(attach("/endless"), "too_large", "100 MiB");
  expect((await world.show(id)).attachments).toEqual([]);
  expect(readdirSync(world.app.home.path("tmp"))).toEqual([]);
});

test("a server that stalls holds up no write, and is given up on", async () => {
  const { world, server, attach } = await allowing((_request, response) => response.write("half"));
  const attempt = refused(attach(), "unavailable", "limit of 120 seconds");
  await once(server, "request");
  await world.card();
  world.clock.advance(120);
  await attempt;
});

test("only an admin allows a host, and the command then attaches from it", async () => {
  const cli = await createCli();
  const { id } = await cli.card();
  const { port } = await site();
  const host = `localhost:${port}`;
  await refused((await cli.person("lead", "orchestrator")).call("network.update", { add: [host] }), "forbidden");
  expect((await cli.muster(["network", "allow", `http://${host}`])).code).toBe(2);
  expect(await cli.json(["network", "allow", host])).toEqual({ allow: [host] });
  expect(await cli.json(["attach", id, "--url", `http://${host}`])).toMatchObject({ filename: "download", size: 5 });
  await cli.json(["network", "remove", host]);
  expect((await cli.muster(["attach", id, "--url", `http://${host}`])).stderr).toContain("not a public address");
});
