import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface StandInRepository {
  files: Record<string, Buffer | string>;
  cardData?: Record<string, unknown>;
  /** Without the token, a gated repository lists its files but withholds them; a private one is not found. */
  access?: "gated" | "private";
}

export interface HubServerOptions {
  /** By "datasets/owner/name" or "models/owner/name". Read on every request, so a test may change them. */
  repositories: Record<string, StandInRepository>;
  token?: string;
  pageSize?: number;
}

export interface HubFaults {
  /** The next download from storage drops its connection after this many bytes. */
  cutAfter?: number;
  corrupt?: boolean;
  ignoreRange?: boolean;
  /** Paging links name the storage host, as a mirror's may name another. */
  pageFromStorage?: boolean;
}

const LARGE_FILE = /\.(parquet|arrow|safetensors|gguf|bin|gz)$/;
const API_ROUTE = /^\/api\/((?:datasets|models)\/.+?)\/(revision|tree)\/([^/]+)\/?(.*)$/;
const FILE_ROUTE = /^\/(.+?)\/(resolve)\/([^/]+)\/(.+)$/;

/** A stand-in for the Hugging Face Hub, with a second server as its large-file storage. Set HF_ENDPOINT to `url`. */
export async function startHubServer({ repositories, token, pageSize = 1000 }: HubServerOptions) {
  const requests: { host: "hub" | "storage"; path: string; authorization?: string; range?: string }[] = [];
  const faults: HubFaults = {};

  const answerAs = (host: "hub" | "storage") => (request: IncomingMessage, response: ServerResponse) => {
    const url = new URL(request.url!, `http://${request.headers.host}`);
    const { authorization, range } = request.headers;
    requests.push({ host, path: url.pathname, authorization, range });
    const fail = (status: number, code: string) =>
      response.writeHead(status, { "x-error-code": code }).end(JSON.stringify({ error: code }));

    const route = API_ROUTE.exec(url.pathname) ?? FILE_ROUTE.exec(url.pathname) ?? [];
    const [, name = "", action, revision, path = ""] = route.map(decodeURIComponent);
    const repository = repositories[name] ?? repositories[`models/${name}`];
    const isAllowed = host === "storage" || (token !== undefined && authorization === `Bearer ${token}`);
    if (!repository || (repository.access === "private" && !isAllowed)) return fail(401, "RepoNotFound");
    const entries = entriesOf(repository);
    const sha = digest("sha1", JSON.stringify(entries));
    if (revision !== "main" && revision !== sha) return fail(404, "RevisionNotFound");

    if (action === "revision") {
      const siblings = Object.keys(repository.files).map((rfilename) => ({ rfilename }));
      const access = {
        private: repository.access === "private",
        gated: repository.access === "gated" && "auto",
      };
      return response.end(JSON.stringify({ sha, siblings, cardData: repository.cardData, ...access }));
    }
    if (action === "tree") {
      const prefix = path && `${path}/`;
      const isRecursive = url.searchParams.get("recursive") === "true";
      const listed = entries.filter(
        (entry) => entry.path.startsWith(prefix) && (isRecursive || !entry.path.includes("/", prefix.length)),
      );
      if (path && listed.length === 0) return fail(404, "EntryNotFound");
      const start = Number(url.searchParams.get("cursor"));
      url.searchParams.set("cursor", String(start + pageSize));
      const next = `${faults.pageFromStorage ? storage.url : hub.url}${url.pathname}${url.search}`;
      if (start + pageSize < listed.length) response.setHeader("link", `<${next}>; rel="next"`);
      return response.end(JSON.stringify(listed.slice(start, start + pageSize)));
    }
    if (repository.access === "gated" && !isAllowed) return fail(authorization ? 403 : 401, "GatedRepo");
    const content = repository.files[path];
    if (content === undefined) return fail(404, "EntryNotFound");
    if (host === "storage") return sendContent(response, Buffer.from(content), range, faults);
    response.setHeader("x-repo-commit", sha);
    if (LARGE_FILE.test(path)) return response.writeHead(302, { location: storage.url + url.pathname }).end();
    if (!url.search) return response.writeHead(307, { location: `${url.pathname}?cached` }).end();
    return sendContent(response, Buffer.from(content), range, {});
  };

  const hub = await listen(answerAs("hub"));
  const storage = await listen(answerAs("storage"));
  return {
    url: hub.url,
    requests,
    faults,
    async close() {
      await Promise.all([hub.close(), storage.close()]);
    },
  };
}

function entriesOf({ files }: StandInRepository) {
  const folders = Object.keys(files).flatMap((path) =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)),
  );
  return [
    ...[...new Set(folders)].map((path) => ({ type: "directory", path, size: 0, oid: digest("sha1", path) })),
    ...Object.entries(files).map(([path, content]) => {
      const size = Buffer.byteLength(content);
      const lfs = LARGE_FILE.test(path) ? { oid: digest("sha256", content), size } : undefined;
      const oid = digest("sha1", `blob ${size}\0`, lfs?.oid ?? content);
      return { type: "file", path, size, oid, lfs };
    }),
  ];
}

function sendContent(
  response: ServerResponse,
  content: Buffer,
  range: string | undefined,
  faults: HubFaults,
) {
  const start = faults.ignoreRange ? 0 : Number(/^bytes=(\d+)-$/.exec(range ?? "")?.[1] ?? 0);
  const body = content.subarray(start).map((byte) => (faults.corrupt ? byte ^ 1 : byte));
  if (start > 0)
    response.setHeader("content-range", `bytes ${start}-${content.length - 1}/${content.length}`);
  response.writeHead(start > 0 ? 206 : 200, { "content-length": body.length });
  if (faults.cutAfter === undefined) return response.end(body);
  response.write(body.subarray(0, faults.cutAfter), () => setTimeout(() => response.destroy(), 100));
  faults.cutAfter = undefined;
}

function digest(algorithm: string, ...parts: (Buffer | string)[]) {
  return parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest("hex");
}

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
