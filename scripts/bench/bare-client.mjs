import fs from "node:fs";

const [url, model, file = ""] = process.argv.slice(2);
const groups = JSON.parse(fs.readFileSync(file, "utf8"));
let answered = 0;

async function lane() {
  for (let group = groups.shift(); group; group = groups.shift()) {
    for (const prompt of group) {
      const body = JSON.stringify({ model, prompt, max_tokens: 1, temperature: 0, logprobs: 5 });
      const reply = await fetch(`${url}/v1/completions`, { method: "POST", body });
      if ((await reply.json()).choices) answered++;
    }
  }
}

await Promise.all([lane(), lane(), lane(), lane()]);
console.log(answered);
