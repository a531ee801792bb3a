"use server";

import { enterWithLink, enterWithPassword, enterWithProvider, leave } from "@/lib/web/sign-in";

// The only actions that need no sign-in.
export const signInWithPassword = enterWithPassword;
export const signInWithLink = enterWithLink;
export const signInWithProvider = enterWithProvider;
export const signOut = leave;
