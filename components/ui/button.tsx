"use client";

import { Button as TremorButton } from "@tremor/react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-transparent bg-brand text-on-brand hover:bg-brand-strong",
  secondary: "border-control/60 bg-surface text-strong hover:bg-subtle",
  ghost: "border-transparent bg-transparent text-brand hover:bg-brand-soft",
  danger: "border-transparent bg-bad text-on-brand hover:bg-bad/90",
};

const SIZES = { md: "h-9 px-3.5 py-0", sm: "h-7.5 px-2.5 py-0" };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** An element, such as `<Plus />`. */
  icon?: ReactNode;
  className?: string;
}

function classesOf({ variant = "primary", size = "md", className = "" }: ButtonLook) {
  return `inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg border font-medium text-sm transition print:hidden ${VARIANTS[variant]} ${SIZES[size]} ${className}`;
}

export type ButtonProps = ButtonLook &
  Omit<ComponentProps<"button">, "color" | "ref"> & { loading?: boolean };

export function Button({ variant, size, className, icon, children, type = "button", ...props }: ButtonProps) {
  return (
    <TremorButton type={type} className={classesOf({ variant, size, className })} {...props}>
      <span className="flex items-center gap-1.5">
        {!props.loading && icon}
        {children}
      </span>
    </TremorButton>
  );
}

type ButtonLinkProps = ButtonLook & Omit<ComponentProps<"a">, "ref"> & { href: string };

/** With `download` it is a plain link, for files that a route serves. */
export function ButtonLink({ variant, size, className, icon, children, ...props }: ButtonLinkProps) {
  const anchor = {
    className: classesOf({ variant, size, className }),
    ...props,
    children: (
      <>
        {icon}
        {children}
      </>
    ),
  };
  return props.download ? <a {...anchor} /> : <Link prefetch={false} {...anchor} />;
}
