import { parse } from "yaml";
import { LIMITS, readWholeText } from "@/lib/adapters/dataset-files/parts";
import { messageOf, Refusal } from "@/lib/core/errors";

/** A file of settings, such as a recipe. The operation that gets it checks its shape. */
export async function readYamlFile<Content>(file: string): Promise<Content> {
  try {
    return parse(
      await readWholeText({ path: file, name: file }, LIMITS.yaml, "Check that it is the right file."),
    );
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("invalid", `${file} cannot be read: ${messageOf(error)}`);
  }
}
