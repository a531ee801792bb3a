import { setTimeout as sleep } from "node:timers/promises";

export async function until(read, isReady) {
  for (;;) {
    const value = await read();
    if (isReady(value)) return value;
    await sleep(100);
  }
}

/** What takes more than one call of a REST client. */
export function stepsOf(rest) {
  const { sendBytes, finished } = rest;
  async function imported(route, name, file, text, more = {}) {
    await finished(await rest.startImport(route, file, text, { name, ...more }));
    return (await rest.get(`/datasets?name=${name}`))[0].id;
  }
  async function corpusOf(name, text) {
    const corpus = `/corpora/${(await rest.post("/corpora", { name })).id}`;
    const files = [{ path: `${name}.txt`, size: text.length, stamp: "1" }];
    const [wanted] = (await rest.post(`${corpus}/offers`, { files })).wanted;
    await sendBytes(`${corpus}/files?source=${wanted.source}&offset=0`, text);
    await finished((await rest.post(`${corpus}/readings`, {})).jobId);
    return corpus;
  }
  return { imported, corpusOf };
}
