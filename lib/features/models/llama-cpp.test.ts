import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { operator } from "@/e2e/support/evaluating";
import { withInstallation } from "@/e2e/support/installation";
import { refusalOf, serve } from "@/e2e/support/registry";

withInstallation();

const apiKey = "right";

/** As the real server does, it lists its model without a key, and with the size of its weights. */
async function llamaServer(size) {
  const { url } = await serve({ dialect: "llama.cpp", models: ["smol"], apiKey });
  const list = { data: [{ id: "smol", owned_by: "llamacpp", meta: { n_params: 134_515_008, size } }] };
  const front = http.createServer((request, response) => {
    if (request.url === "/v1/models") return response.end(JSON.stringify(list));
    const { method, headers } = request;
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(http.request(url + request.url, { method, headers }, relay));
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => front.close().closeAllConnections());
  return `http://127.0.0.1:${front.address().port}`;
}

test("refuses a wrong key although the list of models needs none", async () => {
  const refusal = await refusalOf(operator.servers.add({ url: await llamaServer(538e6), apiKey: "wrong" }));
  expect(refusal.data.field).toBe("apiKey");
});

test("refuses another quantization as a replica, however alike it answers", async () => {
  const [full, copy, quantized] = await Promise.all(
    [538e6, 538e6, 143e6].map(async (size) => {
      const { id } = await operator.servers.add({ url: await llamaServer(size), apiKey });
      return { serverId: id, servedName: "smol" };
    }),
  );
  const { id } = await operator.models.add({ replicas: [full, copy] });
  expect((await refusalOf(operator.models.addReplica({ id, ...quantized }))).message).toMatch(
    /differ in size/,
  );
});
