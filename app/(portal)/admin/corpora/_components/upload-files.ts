import { sendFiles } from "@/lib/core/corpus/send-files";
import { offerFiles } from "../actions";

const HIDDEN = /(?:^|\/)(?:\.|~\$|__MACOSX\/)/;

export interface ChosenFile {
  path: string;
  file: File;
}

async function filesUnder(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: ChosenFile[] = [];
  // A folder's entries come a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return found;
    for (const inner of entries) found.push(...(await filesUnder(inner)));
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** Sends what the corpus lacks of these files, and gives the number that it had already. */
export async function uploadFiles(
  id: string,
  chosen: ChosenFile[],
  onProgress: (done: number, total: number) => void,
) {
  const files = chosen
    .filter(({ path }) => !HIDDEN.test(path))
    .map(({ path, file }) => ({ path, file, size: file.size, stamp: `modified ${file.lastModified}` }));
  const { changed } = await sendFiles(files, {
    onProgress,
    async offer(files) {
      const { data, error } = await offerFiles({ id, files });
      if (error) throw new Error(error.message);
      return data;
    },
    async send({ file }, { source, offset }) {
      const reply = await fetch(`/api/v1/corpora/${id}/files?source=${source}&offset=${offset}`, {
        method: "POST",
        headers: { "content-type": "application/octet-stream" },
        body: file.slice(offset),
      });
      const answer = await reply.json();
      if (!reply.ok) throw new Error(answer.message);
      return answer;
    },
  });
  return files.length - changed;
}
