import type { NextConfig } from "next";

// Whatever a model writes, the page can load nothing from another host and cannot be framed by one.
const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  // Next would copy each page that it serves into .next, and serve that copy even after the next build.
  experimental: { isrFlushToDisk: false },
  images: { unoptimized: true },
  // `npm run typecheck` covers the whole project, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  headers: async () => [{ source: "/:path*", headers: [{ key: "Content-Security-Policy", value: CONTENT_POLICY }] }],
};

export default config;
