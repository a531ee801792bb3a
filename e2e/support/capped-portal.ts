import fs from "node:fs";
import { expect } from "vitest";
import { ROLES } from "@/lib/core/access/permissions";
import { startPortal } from "./portal-process";
import { preloading, SET_COUNTS, setRequestCount } from "./request-counts";

const HEAP_MB = 384;
const RESIDENT_MB = 768;
const CAP = `--max-old-space-size=${HEAP_MB}`;
const PRINT_STATUS = `process.on("exit", () => console.error(process.getBuiltinModule("fs").readFileSync("/proc/self/status", "utf8")))`;
const cappedWith = (script) => `${CAP} ${preloading(script)}`;

const read = (file) => fs.readFileSync(file, "utf8");
const peakOf = (status) => Number(/^VmHWM:\s+(\d+)/m.exec(status)[1]) / 1024;

/** The built product, each of whose processes has a small heap and may never hold much more. Linux only. */
export async function startCappedPortal() {
  const portal = await startPortal({ NODE_OPTIONS: cappedWith(SET_COUNTS) });
  const { token } = await portal.addHostUser(ROLES, "all@example.test");
  const children = read(`/proc/${portal.pid}/task/${portal.pid}/children`).trim().split(" ");
  const processes = [portal.pid, ...children];
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const send = (route, body, method = "POST") =>
    fetch(`${portal.url}/api/v1${route}`, { method, headers, body, duplex: "half" });
  const post = async (route, body) => (await send(route, JSON.stringify(body))).json();
  const get = async (route) => (await send(route, undefined, "GET")).json();
  return {
    ...{ ...portal, headers, send, post, get },
    finished: async (id) => (await send(`/jobs/${id}/events`, undefined, "GET")).text(),
    setRequestCount: (userId, count) => setRequestCount(portal.url, userId, count),
    /** What a command says in refusing. */
    async refusedCommand(args, settings = {}) {
      const NODE_OPTIONS = cappedWith(PRINT_STATUS);
      const { code, stderr } = await portal.run(args, { NODE_OPTIONS, ...settings });
      expect(code, stderr).toBe(2);
      expect(peakOf(stderr)).toBeLessThan(RESIDENT_MB);
      return stderr;
    },
    /** A process that ran out of memory would have been replaced, and its status would be gone. */
    async expectUnharmed() {
      expect((await fetch(`${portal.url}/api/health`)).status).toBe(200);
      for (const pid of processes) {
        expect(peakOf(read(`/proc/${pid}/status`))).toBeLessThan(RESIDENT_MB);
        // Starts the peak afresh, so that one failure does not fail every later test.
        fs.writeFileSync(`/proc/${pid}/clear_refs`, "5");
      }
    },
  };
}
