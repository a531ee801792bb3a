import Image from "next/image";

export function Logo() {
  return (
    <span className="inline-flex items-center gap-2.5 font-semibold text-base text-strong tracking-tight">
      <Image src="/icon.svg" alt="" width={28} height={28} unoptimized />
      MilBench
    </span>
  );
}
