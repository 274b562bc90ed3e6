import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

type Answer = string | Buffer | { status?: number; headers?: Record<string, string>; body?: string | Buffer };

/** A page with no <main>, as older sites have them. */
export function page(body: string, boilerplate = "2024"): string {
  return `<!doctype html><title>A guide</title><div class="menu"><a href="/">Home ${boilerplate}</a></div>
<script>var built = "${boilerplate}"</script>${body}<p><i>This page last modified on 1 May ${boilerplate}</i></p>
<div id="footer">Made in ${boilerplate}</div>`;
}

export function sitemap(...urls: string[]): string {
  return `<?xml version="1.0"?><urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join("")}</urlset>`;
}

/** A site on loopback, whose files a test changes as it goes. */
export async function serveSite(files: Record<string, Answer> = {}) {
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    const file = files[url] ?? { status: 404 };
    const answer = typeof file === "string" || Buffer.isBuffer(file) ? { body: file } : file;
    response.writeHead(answer.status ?? 200, { "content-type": "text/html", ...answer.headers }).end(answer.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { files, asked, host, origin: `http://${host}`, close: () => void server.close() };
}
