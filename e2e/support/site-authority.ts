import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { pipeline } from "node:stream";
import tls from "node:tls";
import { onTestFinished } from "vitest";
import { emptyPlace, newFolder, onDatabase } from "@/e2e/releases/stored";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";

/** A certificate authority that nothing trusts, and servers on loopback that it vouches for. */
export function siteAuthority() {
  const cwd = newFolder();
  const make = (name, more) =>
    execFileSync(
      "openssl",
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.crt ${more}`.split(
        " ",
      ),
      { cwd, stdio: "pipe" },
    );
  make("authority", "-days 1");
  make("server", "-CA authority.crt -CAkey authority.key -addext subjectAltName=IP:127.0.0.1,DNS:localhost");
  const [key, cert] = ["key", "crt"].map((ending) => fs.readFileSync(path.join(cwd, `server.${ending}`)));

  /** Puts TLS before a server, and gives the new address. */
  async function front(url) {
    const server = tls.createServer({ key, cert }, (socket) =>
      pipeline(socket, net.connect(Number(new URL(url).port), "127.0.0.1"), socket, () => {}),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    onTestFinished(() => void server.close());
    return `https://127.0.0.1:${server.address().port}`;
  }

  async function database() {
    const home = newFolder();
    const server = await openPrivateServer(home);
    onTestFinished(server.release);
    const data = path.join(home, "postgres/data");
    const { uid, gid } = fs.statSync(data);
    for (const [name, content] of Object.entries({ "server.key": key, "server.crt": cert })) {
      fs.writeFileSync(path.join(data, name), content, { mode: 0o600 });
      fs.chownSync(path.join(data, name), uid, gid);
    }
    await onDatabase(server.url, (sql) =>
      sql`alter system set ssl = on`.then(() => sql`select pg_reload_conf()`),
    );
    return (await emptyPlace(server.url)).DATABASE_URL.replace("127.0.0.1", "localhost");
  }

  return { bundle: path.join(cwd, "authority.crt"), front, database };
}
