export const FIXTURES = "e2e/fixtures/installations";

/** What a stored installation holds in place of the addresses that it was made with. */
export const STAND_INS = {
  server: "model-server.invalid",
  provider: "localhost/provider",
  portal: "http://localhost:3000",
};

/** A reply as it is recorded: JSON or JSON Lines parsed, anything else as text. */
export async function bodyOf(response) {
  const [type, text] = [response.headers.get("content-type"), await response.text()];
  if (!response.ok) throw new Error(`${response.url}: ${response.status} ${text}`);
  if (!/jsonl|ndjson/.test(type)) return /json/.test(type) ? JSON.parse(text) : text;
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
