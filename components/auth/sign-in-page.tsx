"use client";

import type { ReactNode } from "react";
import { t } from "@/components/text";
import { Field } from "@/components/ui/field";
import { AuthForm } from "./auth-form";

export function SignInPage(): ReactNode {
  return (
    <AuthForm
      needsSetup={false}
      title={t.auth.signInTitle}
      body={t.auth.signInBody}
      endpoint="/api/auth/sign-in/email"
      submit={t.auth.signIn}
    >
      <Field label={t.auth.email} name="email" type="email" autoComplete="username" required autoFocus />
      <Field label={t.auth.password} name="password" type="password" autoComplete="current-password" required />
    </AuthForm>
  );
}
