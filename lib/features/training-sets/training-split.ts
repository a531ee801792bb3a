/** The split of imported data that is trained on: the one so named, or else the first. */
export function trainingSplit<Split extends { name: string }>(splits: Split[]): Split | undefined {
  return (
    splits.find(({ name }) => name === "train") ?? splits.find(({ name }) => /^train/.test(name)) ?? splits[0]
  );
}
