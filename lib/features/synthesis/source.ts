import type { Chunk } from "@/lib/features/corpus";

/** Such as "AR 350-1, Army Training: Chapter 2 > Duties". Models see it, so that a question can name its subject. */
export function originOf({ type, number, title, heading }: Chunk): string {
  const publication = type && number ? `${type} ${number}, ${title}` : title;
  return heading ? `${publication}: ${heading}` : publication;
}
