import { expect, test } from "vitest";
import { apiAs, attend } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { manual } from "@/e2e/support/manual";

withInstallation();

test("any trainer cancels a reading, and its files wait for the next", async () => {
  const [{ corpora }, colleague] = [apiAs(await addUser("trainer")), apiAs(await addUser("trainer"))];
  const { id } = await corpora.create({ name: "sites" });
  expect(await corpora.cancel({ id })).toEqual({ cancelled: false });
  const text = new Blob([manual(10)]);
  const { wanted } = await corpora.offer({ id, files: [{ path: "sites.txt", size: text.size, stamp: "1" }] });
  await corpora.upload({
    id,
    source: wanted[0].source,
    offset: 0,
    content: { size: null, bytes: text.stream() },
  });
  await corpora.read({ id });

  expect(await colleague.corpora.cancel({ id })).toEqual({ cancelled: true });
  expect(await corpora.get({ id })).toMatchObject({ reading: false, unread: 1, failure: null });
  await attend((await corpora.read({ id })).jobId);
  expect(await corpora.get({ id })).toMatchObject({ unread: 0, documents: { ready: 1 } });
});
