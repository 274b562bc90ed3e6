import { type ChildProcess, spawn } from "node:child_process";
import { createServer as createHttpServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import type { Tools } from "./probe";
import type { User } from "./rules";

/** Listens inside the new network, and hands each listener to the runner, which is outside it. */
const LISTEN = `(async () => {
  for (const port of process.argv.slice(1)) {
    const server = require("node:net").createServer();
    await require("node:events").once(server.listen(Number(port), "127.0.0.1"), "listening");
    await new Promise((sent) => process.send({ holder: process.ppid }, server, sent));
    server.close();
  }
  process.once("message", () => process.exit());
})()`;
/** Keeps the network in being until the runner closes its input, or dies. */
const HOLD = '"$@" </dev/null && read -r nothing';
const LOOPBACK = /^(localhost|127\.0\.0\.1):(\d+)$/;

export interface GatewayRequest {
  tools: Tools;
  user: User | undefined;
  boardUrl: string;
  hosts: string[];
  onRefusal(host: string): void;
}

/** A network of a run's own, shared by its turns and gates. The only ways out are the board's port and a proxy. */
export class Gateway {
  private readonly sockets = new Set<Duplex>();
  private readonly servers: Server[] = [];
  private holder: ProcessIdentity = { pid: 0, birth: null };

  private constructor(
    private readonly given: GatewayRequest,
    private readonly child: ChildProcess,
  ) {}

  static async open(given: GatewayRequest): Promise<Gateway> {
    const local = given.hosts.flatMap((host) => (LOOPBACK.test(host) ? host : []));
    const targets = [...new Map([new URL(given.boardUrl).host, ...local].map((host) => [portOf(host), host])).values()];
    const listen = [process.execPath, "-e", LISTEN, ...targets.map((host) => String(portOf(host))), "0"];
    const args = ["--dev-bind", "/", "/", "--unshare-net", "/bin/sh", "-c", HOLD, "sh", ...listen];
    const child = spawn(given.tools.bwrap ?? "bwrap", args, {
      ...{ ...given.user, cwd: "/", env: {} as NodeJS.ProcessEnv, detached: true },
      stdio: ["pipe", "ignore", "pipe", "ipc"],
    });
    const gateway = new Gateway(given, child);
    await gateway.takeListeners(targets).catch((error: unknown) => {
      gateway.close();
      throw error;
    });
    return gateway;
  }

  get env(): Record<string, string> {
    const proxy = `http://127.0.0.1:${(this.servers.at(-1)?.address() as AddressInfo | undefined)?.port}`;
    const upper = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "localhost,127.0.0.1,::1" };
    const lower = Object.entries(upper).map(([name, value]) => [name.toLowerCase(), value]);
    return { ...upper, ...Object.fromEntries(lower), NODE_USE_ENV_PROXY: "1" };
  }

  /** The start of a command line that runs the rest of it in this network. */
  get prefix(): string[] {
    if (!isAlive(this.holder)) throw new Error("the process that kept the run's network has been killed");
    const { nsenter = "nsenter", as_root: asRoot } = this.given.tools;
    const asUser = asRoot ? [] : ["--user", "--preserve-credentials"];
    return [nsenter, "--target", String(this.holder.pid), ...asUser, "--net", "--"];
  }

  close(): void {
    this.child.stdin?.destroy();
    if (this.child.connected) this.child.disconnect();
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private takeListeners(targets: string[]): Promise<void> {
    const { child, servers } = this;
    const proxy = createHttpServer({ requestTimeout: 0 }, (...exchange) => this.forward(...exchange));
    proxy.on("connect", ({ url = "" }: IncomingMessage, socket: Duplex, head: Buffer) =>
      this.tunnel(url, socket, head),
    );
    let complaint = "";
    child.stderr?.on("data", (text: Buffer) => {
      complaint += text;
    });
    return new Promise((resolve, reject) => {
      child.on("error", reject);
      child.once("close", () => reject(new Error(`the run's network could not be made: ${complaint.trim()}`)));
      child.on("message", ({ holder }: { holder: number }, server: Server) => {
        const target = targets[servers.length];
        servers.push(server);
        server.on("connection", (socket: Socket) => {
          this.keep(socket);
          if (target) this.join(socket, target);
          else proxy.emit("connection", socket);
        });
        if (target) return;
        this.holder = identify(holder);
        child.send("taken", () => resolve());
      });
    });
  }

  private admits(host: string, port: number): boolean {
    const isNamed = this.given.hosts.some((named) => {
      const [name = "", only = port] = named.split(":");
      return Number(only) === port && (name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name);
    });
    if (!isNamed) this.given.onRefusal(`${host}:${port}`);
    return isNamed;
  }

  private tunnel(authority: string, socket: Duplex, head: Buffer): void {
    const url = URL.parse(`http://${authority}`);
    const port = Number(url?.port || 80);
    if (!url || !this.admits(url.hostname, port)) return void socket.end("HTTP/1.1 403 Not a named host\r\n\r\n");
    const far = this.join(socket, `${url.hostname}:${port}`);
    far.write(head);
    far.once("connect", () => socket.write("HTTP/1.1 200 Connected\r\n\r\n"));
  }

  private forward(incoming: IncomingMessage, response: ServerResponse): void {
    const url = URL.parse(incoming.url ?? "");
    if (url?.protocol !== "http:" || !this.admits(url.hostname, Number(url.port || 80)))
      return void response.writeHead(403).end("That is not among the hosts that this lane may reach.\n");
    const outgoing = request(url, { method: incoming.method, headers: { ...incoming.headers, host: url.host } });
    outgoing.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders)));
    outgoing.on("error", () => response.destroy());
    response.once("close", () => outgoing.destroy());
    incoming.pipe(outgoing);
  }

  private join(near: Duplex, target: string): Socket {
    const far = connect(portOf(target), target.slice(0, target.lastIndexOf(":")));
    this.keep(far);
    far.once("error", () => near.destroy());
    near.once("close", () => far.end());
    near.pipe(far).pipe(near);
    return far;
  }

  private keep(socket: Duplex): void {
    this.sockets.add(socket);
    socket.on("error", () => socket.destroy()).once("close", () => this.sockets.delete(socket));
  }
}

function portOf(host: string): number {
  return Number(host.slice(host.lastIndexOf(":") + 1));
}
