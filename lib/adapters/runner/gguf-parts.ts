import path from "node:path";

const PART = /-\d{5}-of-(\d{5})\.gguf$/;

/** A large model is split into `name-00001-of-00003.gguf` and so on. These are all its files, in order. */
export function ggufParts(file: string): [string, ...string[]] {
  const count = PART.exec(file)?.[1];
  if (!count) return [file];
  const part = (number: number) => file.replace(PART, `-${String(number).padStart(5, "0")}-of-${count}.gguf`);
  return [part(1), ...Array.from({ length: Number(count) - 1 }, (_, index) => part(index + 2))];
}

export function ggufName(file: string): string {
  return path.basename(file.replace(PART, ""), ".gguf");
}
